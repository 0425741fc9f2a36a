// DIMACS graphs: "p FORMAT VERTICES EDGES", then "e U V [WEIGHT]" with vertices from 1.
#include <fmt/format.h>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

struct Header {
  u64 vertices, edges;
};

Header read_header(const Fields& fields, const LineReader& lines) {
  const auto vertices = to_integer(fields[2]);
  const auto edges = to_integer(fields[3]);
  if (!vertices || !edges || fields[1].ends_with("cnf")) {
    throw lines.error("expected the header of a graph, such as 'p edge 11 20'");
  }
  try {
    check_graph_size(static_cast<double>(*vertices), static_cast<double>(*edges));
  } catch (const InputError& error) {
    throw lines.error(error.what());
  }
  return {*vertices, *edges};
}

void read_edge(std::span<const std::string_view> fields, u64 vertices, const LineReader& lines,
               EdgeCollector& collector) {
  if (fields.size() < 2) throw lines.error("an edge needs two vertices");
  const auto vertex = [&](std::string_view text) {
    const auto number = to_integer(text);
    if (!number || *number < 1 || *number > vertices) {
      throw lines.error(fmt::format("vertex {} is not from 1 to {}", in_quotes(text), vertices));
    }
    return static_cast<u32>(*number - 1);
  };
  collector.add({vertex(fields[0]), vertex(fields[1])},
                fields.size() > 2 ? to_real(fields[2]).value_or(1) : 1);
}

}  // namespace

Graph read_dimacs(LineReader& lines) {
  std::optional<Header> header;
  EdgeCollector collector;
  Fields fields;
  while (const auto line = lines.next()) {
    if (line->find_first_of("c#%") == 0) continue;
    split_at_spaces(*line, fields);
    const std::string_view tag = fields[0];
    if (!header) {
      header = read_header(fields, lines);
    } else if (tag == "e" || tag == "a") {
      read_edge(std::span(fields).subspan(1), header->vertices, lines, collector);
    } else if (to_integer(tag)) {  // the PACE challenges leave the tag out
      read_edge(fields, header->vertices, lines, collector);
    } else if (tag.size() != 1 || tag.find_first_of("nvdx") != 0) {  // data on vertices and origin
      throw lines.error(fmt::format("expected an edge such as 'e 1 2', not {}", in_quotes(*line)));
    }
  }

  // Some files count each edge in both directions and list it once.
  const auto [vertices, declared] = header.value_or(Header{});
  const u64 listed = collector.edges.size();
  if (listed < declared && 2 * listed != declared) {
    throw InputError(fmt::format("{}: the header declares {} edges but {} follow; is it cut short?",
                                 lines.path(), declared, listed));
  }
  return {vertices, collector.edges, collector.weights};
}

}  // namespace taumix
