// Edge lists: a table with two vertices in each row, and perhaps a weight.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/input/edge_comments.hpp"
#include "host/input/edge_layout.hpp"
#include "host/input/graph_sources.hpp"
#include "host/input/vertex_names.hpp"

namespace taumix {
namespace {

/// Such as "(0", "1]", "2:", "{}" or "--", which belong to some other notation.
bool is_notation(std::string_view name) {
  const auto count = [&](char c) { return std::ranges::count(name, c); };
  return name.find_first_not_of("-<>=:|{") == std::string_view::npos || name.ends_with(':') ||
         name == "{}" || name.starts_with("{'") || count('(') != count(')') ||
         count('[') != count(']');
}

bool is_fraction(std::string_view field) {
  const auto value = to_real(field);
  return value && *value != std::floor(*value);
}

constexpr std::string_view weight_key = "'weight':";

std::optional<double> weight_in(std::string_view field) {
  if (!field.starts_with(attributes_begin)) return weight_of(field);
  const std::size_t at = field.find(weight_key);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = field.substr(at + weight_key.size());
  return weight_of(trimmed(rest.substr(0, rest.find_first_of(",}"))));
}

/// Whether networkx's attributes have a number, as {'J': 2} does, but no clear weight.
bool has_unnamed_attribute(std::string_view field) {
  if (!field.starts_with(attributes_begin)) return false;
  const auto has = [&](std::string_view key) { return field.contains(key); };
  if (has(weight_key)) return has("'sign':") || has("'J':") || has("'coupling':");
  Fields parts;
  split_at(':', field, parts);
  return std::any_of(parts.begin() + 1, parts.end(), [](std::string_view part) {
    return std::ranges::any_of(part.substr(0, part.find_first_of(",}'\"")), is_digit);
  });
}

bool says_directed(std::string_view field, bool is_flag) {
  if (!is_flag) return field.size() == 8 && lower_case(field) == "directed";
  const std::string word = lower_case(field);
  return word != "false" && word != "no" && word != "0";
}

/// The second column of a two-sided list is numbered from here, past any number of the first.
constexpr u64 second_side = u64{1} << 40;

void name_sides(Graph& graph) {
  std::vector<std::string> labels = graph.origin().labels;
  for (std::string& label : labels) {
    const u64 number = to_integer(label).value_or(0);
    label = fmt::format("{}:{}", number < second_side ? "left" : "right", number % second_side);
  }
  graph.origin().labels = std::move(labels);
}

class EdgeListReader {
 public:
  EdgeListReader(LineReader& lines, bool certain)
      : lines_(lines),
        certain_(certain),
        comments_(read_edge_comments(lines)),
        layout_(find_edge_layout(lines, certain)),
        rows_(lines, attributes_begin),
        names_(lines.text().size()) {
    if (comments_.is_directed) data_.direction = EdgeData::Direction::Directed;
    data_.weight_has_other_name = layout_.weight_has_other_name;
    data_.repeats_add_up = comments_.is_multigraph;
  }

  Graph read() {
    std::vector<Edge> edges =
        room_for_edges(1, static_cast<double>(std::ranges::count(lines_.text(), '\n') + 1));
    for (std::size_t row = 0; row < layout_.skipped_rows; ++row) rows_.next();
    for (const Fields* fields = &rows_.next(); !fields->empty(); fields = &rows_.next()) {
      edges.push_back(edge_in(*fields));
      data_.add(edges.back(), fields->size() > 2 ? read_other_columns(*fields) : std::nullopt);
    }
    if (edges.empty()) throw InputError(fmt::format("{} holds no edges", lines_.path()));
    if (!certain_) refuse_stray_names(edges.size());
    Graph graph = names_.to_graph(edges, data_);
    if (comments_.is_two_sided) name_sides(graph);
    for (const std::string& label : graph.origin().labels) require_utf8(lines_, label);
    if (certain_) return graph;
    refuse_if_cut_short(edges.size(), graph);
    if (!comments_.is_konect) refuse_look_alikes(lines_, layout_, edges.size(), graph);
    return graph;
  }

 private:
  InputError not_an_edge() const {
    return lines_.error(fmt::format("expected two vertices, not {}", in_quotes(rows_.line())));
  }

  Edge edge_in(const Fields& fields) {
    if (fields.size() <= layout_.v) throw not_an_edge();
    // Under a header, the last cells of a row may be empty.
    if (fields.size() != layout_.columns &&
        (!layout_.has_header || fields.size() > layout_.columns)) {
      throw lines_.error(
          fmt::format("{} columns, but the first row has {}; begin a title with #, and see "
                      "--graph-format for other formats",
                      fields.size(), layout_.columns));
    }
    const auto u = to_integer(fields[layout_.u]);
    const auto v = to_integer(fields[layout_.v]);
    if (comments_.is_two_sided) {
      if (!u || !v || std::max(*u, *v) >= second_side) throw not_an_edge();
      return {names_.key_of_number(*u), names_.key_of_number(second_side + *v)};
    }
    if (u && v) return {names_.key_of_number(*u), names_.key_of_number(*v)};
    check_names(fields[layout_.u], fields[layout_.v]);
    return {names_.key_of(fields[layout_.u]), names_.key_of(fields[layout_.v])};
  }

  /// Returns the edge's weight, and notes whatever else could change a chain.
  std::optional<double> read_other_columns(const Fields& fields) {
    std::optional<double> weight;
    for (std::size_t column = 0; column < fields.size(); ++column) {
      const std::string_view field = fields[column];
      if (column == layout_.u || column == layout_.v) continue;
      if (says_directed(field, column == layout_.directed))
        data_.direction = EdgeData::Direction::Directed;
      if (column == layout_.weight) {
        weight = weight_in(field);
        data_.has_unnamed_numbers |= has_unnamed_attribute(field);
      } else if (!layout_.weight_is_named && !comments_.is_konect && column != layout_.index) {
        data_.has_unnamed_numbers |= is_number(field.substr(0, field.find(',')));
      }
    }
    return weight;
  }

  /// A comment may count each edge once where the rows list both directions.
  void refuse_if_cut_short(u64 rows, const Graph& graph) const {
    const auto refuse_if = [&](bool is_short, std::string_view what, u64 declared, u64 found) {
      if (!is_short) return;
      throw lines_.file_error(
          fmt::format("a comment declares {} {} but {} follow; is it cut short? {}", declared, what,
                      found, if_edge_list));
    };
    const u64 edges = comments_.edges.value_or(0);
    const u64 distinct = graph.edge_count() + graph.origin().dropped.loops;
    refuse_if(rows != edges && distinct < edges, "edges", edges, std::min(rows, distinct));
    const u64 vertices = comments_.vertices.value_or(0);
    refuse_if(graph.vertex_count() < vertices, "vertices", vertices, graph.vertex_count());
  }

  void check_names(std::string_view u, std::string_view v) {
    if (u.empty() || v.empty()) throw not_an_edge();
    if ((v.starts_with('#') || v.starts_with('%')) && !is_missing(v) &&
        !rows_.line().contains('"')) {
      throw lines_.error(fmt::format(
          "{} would begin a comment in the first column; put such names in double quotes",
          in_quotes(v)));
    }
    if (certain_) return;
    if (is_notation(u) || is_notation(v)) throw not_an_edge();
    const auto doubt = [&](std::string_view what) {
      return lines_.error(fmt::format("{} {}; {}", in_quotes(rows_.line()), what, if_edge_list));
    };
    if (is_missing(u) || is_missing(v)) throw doubt("has a missing value");
    // Single letters are too common as names.
    if (u.size() > 1 && is_column_name(u) && is_column_name(v))
      throw doubt("looks like a header, but is not at the top");
    if (is_number(u) && is_number(v)) {
      if (is_fraction(u) || is_fraction(v)) throw doubt("has a vertex that is not a whole number");
    } else if (named_rows_++ == 0) {
      stray_name_ = doubt("has a name, but most edges have numbers").what();
    }
  }

  void refuse_stray_names(u64 rows) const {
    if (named_rows_ > 0 && 2 * named_rows_ < rows) throw InputError(stray_name_);
    for (const std::string& heading : layout_.first_ends) {
      if (layout_.has_header && names_.has_name(heading)) {
        throw lines_.file_error(
            fmt::format("{} is both a heading and a vertex; put a header source,target above a "
                        "first row that is an edge; {}",
                        in_quotes(heading), if_edge_list));
      }
    }
  }

  LineReader& lines_;
  bool certain_;
  EdgeComments comments_;
  EdgeLayout layout_;
  FieldReader rows_;
  VertexNames names_;
  EdgeData data_;
  u64 named_rows_ = 0;
  std::string stray_name_;  // the error for the first of them
};

}  // namespace

Graph read_edge_list(LineReader lines, bool certain) {
  return EdgeListReader(lines, certain).read();
}

}  // namespace taumix
