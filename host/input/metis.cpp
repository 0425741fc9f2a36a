// METIS graphs: "VERTICES EDGES [FORMAT [VERTEX_WEIGHTS]]", then a line of neighbors for each
// vertex.
#include <fmt/format.h>

#include <array>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

struct Header {
  u64 vertices, edges;
  u64 leading;  // a line's numbers that describe the vertex itself
  u64 stride;   // 2 where a weight follows each neighbor
};

/// An empty line is a vertex without neighbors.
std::optional<std::string_view> next_line(LineReader& lines) {
  while (const auto line = lines.next_untrimmed()) {
    if (!trimmed(*line).starts_with('%')) return trimmed(*line);
  }
  return std::nullopt;
}

std::optional<Header> read_header(LineReader& lines, Fields& fields) {
  auto line = next_line(lines);
  while (line && line->empty()) line = next_line(lines);
  split_at_spaces(line.value_or(""), fields);
  std::array<u64, 4> numbers{0, 0, 0, 1};
  if (fields.size() < 2 || fields.size() > numbers.size()) return std::nullopt;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto number = to_integer(fields[i]);
    if (!number) return std::nullopt;
    numbers[i] = *number;
  }
  // The format's three digits stand for vertex sizes, vertex weights and edge weights.
  const auto [vertices, edges, format, vertex_weights] = numbers;
  if (format > 111 || format % 100 > 11 || format % 10 > 1 || vertex_weights > max_vertices)
    return std::nullopt;
  // As in METIS itself, a count of 0 stands for the default of 1.
  const u64 leading = format / 100 + format / 10 % 10 * std::max<u64>(vertex_weights, 1);
  return Header{vertices, edges, leading, 1 + format % 10};
}

void require_reverse_edges(const LineReader& lines, const Graph& upward, const Graph& downward) {
  for (u32 u = 0; u < upward.vertex_count(); ++u) {
    const auto up = upward.neighbors(u);
    const auto down = downward.neighbors(u);
    const auto [in_up, in_down] = std::ranges::mismatch(up, down);
    if (in_up == up.end() && in_down == down.end()) continue;
    const bool u_lists_it = in_down == down.end() || (in_up != up.end() && *in_up < *in_down);
    const auto [from, to] = u_lists_it ? Edge{u, *in_up} : Edge{*in_down, u};
    throw lines.file_error(fmt::format(
        "vertex {0} lists {1}, but {1} does not list {0}, as METIS requires", from + 1, to + 1));
  }
}

}  // namespace

Likeness metis_likeness(LineReader lines) {
  Fields fields;
  const auto header = read_header(lines, fields);
  if (!header || header->vertices == 0 || header->edges / header->vertices >= header->vertices)
    return Likeness::No;
  LineReader ahead = lines;
  u64 rows = 0;
  for (; const auto line = next_line(ahead); ++rows) {
    if (rows >= header->vertices && !line->empty()) return Likeness::No;
  }
  if (rows < header->vertices) return Likeness::No;

  const std::size_t width = fields.size();
  u64 total = 0;
  while (const auto line = next_line(lines)) {
    if (line->find_first_not_of("0123456789. \t") != std::string_view::npos) return Likeness::No;
    split_at_spaces(*line, fields);
    if (!fields.empty() && fields.size() != width) return Likeness::Yes;
    total += fields.size();
  }
  const u64 expected = header->vertices * header->leading + 2 * header->edges * header->stride;
  return total == expected ? Likeness::Maybe : Likeness::No;
}

Graph read_metis(LineReader lines) {
  Fields fields;
  const auto header = read_header(lines, fields);
  if (!header)
    throw lines.error(
        "expected a METIS header, such as '11 20'; for other formats, see --graph-format");
  const auto [vertices, declared, leading, stride] = *header;

  std::vector<Edge> upward = room_for_declared(lines, vertices, declared);
  std::vector<Edge> downward = room_for_declared(lines, vertices, declared);
  EdgeData data;
  data.has_vertex_values = leading > 0;
  for (u64 u = 0; const auto line = next_line(lines); ++u) {
    split_at_spaces(*line, fields);
    if (u >= vertices && fields.empty()) continue;
    if (u >= vertices)
      throw lines.error(fmt::format(
          "the METIS header declares only {} vertices, and an empty line is one", vertices));
    if (fields.size() < leading || (fields.size() - leading) % stride != 0) {
      throw lines.error("a weight that the METIS header announces is missing");
    }
    for (std::size_t i = leading; i < fields.size(); i += stride) {
      const Edge edge{static_cast<u32>(u),
                      read_index(lines, "METIS vertex", fields[i], 1, vertices)};
      (edge.u <= edge.v ? upward : downward).push_back(edge);
      const auto weight = stride == 2 ? weight_of(fields[i + 1]) : std::nullopt;
      edge.u <= edge.v ? data.add(edge, weight) : data.compare(edge, weight);
    }
  }

  Graph graph = data.to_graph(vertices, upward);
  require_reverse_edges(lines, graph, Graph(vertices, downward));
  if (declared != upward.size() && declared != downward.size()) {
    throw lines.file_error(
        fmt::format("the METIS header declares {} edges but {} follow", declared, upward.size()));
  }
  return graph;
}

}  // namespace taumix
