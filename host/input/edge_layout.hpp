// Which part of a table is an edge list, and whether it is one at all.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "host/input/lines.hpp"
#include "taumix/detail/graph.hpp"

namespace taumix {

/// networkx ends a line with the edge's attributes, in braces.
inline constexpr std::string_view attributes_begin = "{";

inline constexpr std::string_view if_edge_list =
    "--graph-format edge-list reads it as it stands, which gives another graph unless each row is "
    "an edge";

struct EdgeLayout {
  std::size_t skipped_rows = 0;  // titles and the header
  bool has_header = false;
  bool ends_are_named = false;   // as source and target, or the like
  bool weight_is_named = false;  // so clearly that no other column could be meant
  bool weight_has_other_name = false;
  std::size_t columns = 0;
  std::size_t u = 0, v = 1, weight = 2;
  std::optional<std::size_t> index;       // a column that only numbers the rows
  std::optional<std::size_t> directed;    // a column that says of each edge whether it is
  std::array<std::string, 2> first_ends;  // what the header, or else the first edge, has at u and v
};

/// Integers come first, since they are the rule and much quicker to parse.
inline bool is_number(std::string_view field) { return to_integer(field) || to_real(field); }

/// Unless the file is `certain` to be an edge list, throws where the columns are in doubt.
EdgeLayout find_edge_layout(LineReader lines, bool certain);

/// Throws if a file that was read as `graph`, from that many rows, could as well mean another.
void refuse_look_alikes(LineReader lines, const EdgeLayout& layout, u64 rows, const Graph& graph);

}  // namespace taumix
