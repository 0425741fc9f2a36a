// DIMACS graphs: "p FORMAT VERTICES EDGES", then "e U V [WEIGHT]" with vertices from 1.
#include <fmt/format.h>

#include "host/input/edge_comments.hpp"
#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

/// False at the end.
bool next_fields(LineReader& lines, Fields& fields) {
  while (const auto line = lines.next()) {
    if (line->starts_with('c') || line->starts_with('#') || line->starts_with('%')) continue;
    split_at_spaces(*line, fields);
    return true;
  }
  return false;
}

bool read_problem_line(LineReader& lines, Fields& fields) {
  return next_fields(lines, fields) && fields.size() >= 4 && fields[0] == "p";
}

/// Looks at the comments before the header.
bool says_directed(LineReader lines) {
  for (auto line = lines.next(); line && !line->starts_with('p'); line = lines.next()) {
    if (declares_direction(*line)) return true;
  }
  return false;
}

/// The fields of an edge. The PACE challenges leave the tag out.
std::span<const std::string_view> after_tag(const LineReader& lines, const Fields& fields) {
  const std::string_view tag = fields[0];
  const bool is_tagged = tag == "e" || tag == "a";
  if (!is_tagged && !to_integer(tag)) {
    throw lines.error(fmt::format("expected an edge such as 'e 1 2', not {}", in_quotes(tag)));
  }
  const auto ends = std::span(fields).subspan(is_tagged ? 1 : 0);
  if (ends.size() < 2) throw lines.error("an edge needs two vertices");
  return ends;
}

/// A header may count each edge once or in both directions, however the file lists them.
bool is_complete(const Graph& graph, u64 listed, u64 declared) {
  const Dropped& dropped = graph.origin().dropped;
  if (listed < declared) return 2 * listed == declared && dropped.repeats == 0;
  return listed == declared || listed == 2 * declared ||
         graph.edge_count() + dropped.loops >= declared;
}

}  // namespace

bool is_dimacs(LineReader lines) {
  Fields fields;
  return read_problem_line(lines, fields);
}

Graph read_dimacs(LineReader lines) {
  EdgeData data;
  if (says_directed(lines)) data.direction = EdgeData::Direction::Directed;
  Fields fields;
  const bool has_header =
      read_problem_line(lines, fields) && !fields[1].ends_with("cnf") && fields[1] != "hs";
  const auto vertices = has_header ? to_integer(fields[2]) : std::nullopt;
  const auto declared = has_header ? to_integer(fields[3]) : std::nullopt;
  if (!vertices || !declared)
    throw lines.error("expected the header of a graph, such as 'p edge 11 20'");

  std::vector<Edge> edges = room_for_declared(lines, *vertices, *declared);
  while (next_fields(lines, fields)) {
    const std::string_view tag = fields[0];
    if (tag == "n") data.has_vertex_values = true;
    if (tag == "n" || tag == "v" || tag == "d" || tag == "x") continue;  // on vertices and origin
    if (tag == "a") data.direction = EdgeData::Direction::Directed;
    const auto ends = after_tag(lines, fields);
    edges.push_back({read_index(lines, "vertex", ends[0], 1, *vertices),
                     read_index(lines, "vertex", ends[1], 1, *vertices)});
    data.add(edges.back(), ends.size() > 2 ? weight_of(ends[2]) : std::nullopt);
    data.has_unnamed_numbers |= ends.size() > 3 && to_real(ends[3]);
  }

  Graph graph = data.to_graph(*vertices, edges);
  if (!is_complete(graph, edges.size(), *declared)) {
    throw lines.file_error(
        fmt::format("the header declares {} edges but {} follow; is it cut short?", *declared,
                    graph.edge_count() + graph.origin().dropped.loops));
  }
  return graph;
}

}  // namespace taumix
