// What the comments above an edge list declare, in the conventions of SNAP and KONECT.
#pragma once

#include <optional>

#include "host/input/lines.hpp"

namespace taumix {

struct EdgeComments {
  bool is_konect = false;
  bool is_directed = false;
  bool is_two_sided = false;  // each column numbers its own vertices
  bool is_multigraph = false;
  std::optional<u64> vertices, edges;
};

/// Whether a comment says what "# Directed graph" does.
bool declares_direction(std::string_view comment);

EdgeComments read_edge_comments(LineReader lines);

}  // namespace taumix
