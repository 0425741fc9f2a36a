// Picks a file's reader, and holds what the readers share. Formats that could pass for an edge list
// are refused by name.
#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "host/input/graph_sources.hpp"
#include "host/input/matrix_market.hpp"

namespace taumix {
namespace {

struct ForeignFormat {
  std::string_view name;
  std::string_view extensions;  // each between spaces
  std::array<std::string_view, 4> beginnings;
  std::string_view networkx_reader;
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"GEXF", " gexf ", {"<gexf"}, "read_gexf"},
    {"GraphML", " graphml xml ", {"<?xml", "<graphml", "<!"}, "read_graphml"},
    {"GML", " gml ", {"graph [", "graph[", "graph\n", "Creator \""}, "read_gml"},
    {"DOT", " dot gv ", {"graph {", "graph G {", "digraph ", "strict graph"}, "nx_pydot.read_dot"},
    {"Pajek", " net paj ", {"*Vertices", "*vertices", "*Network", "*network"}, "read_pajek"},
    {"JSON", " json ", {"{\"", "{\n", "[{", "[\n"}, "node_link_graph"},
    {"LEDA", " gw lgr ", {"LEDA.GRAPH"}, "read_leda"},
    {"sparse6", " s6 ", {">>sparse6<<"}, "read_sparse6"},
    {"an adjacency list", " adjlist ", {}, "read_adjlist"},
});

void refuse_foreign(LineReader lines, const std::string& extension) {
  const std::string first_line = std::string(lines.next().value_or("").substr(0, 20)) + "\n";
  const auto by_beginning = [&](const ForeignFormat& format) {
    return std::ranges::any_of(format.beginnings, [&](std::string_view beginning) {
      return !beginning.empty() && first_line.starts_with(beginning);
    });
  };
  const auto* found = std::ranges::find_if(foreign_formats, [&](const ForeignFormat& format) {
    return format.extensions.contains(" " + extension + " ");
  });
  if (found == foreign_formats.end()) found = std::ranges::find_if(foreign_formats, by_beginning);
  if (found == foreign_formats.end()) return;
  throw InputError(
      fmt::format("{} looks like {}, which taumix does not read; in Python, use taumix.run(..., "
                  "graph=networkx.{}(...))",
                  lines.path(), found->name, found->networkx_reader));
}

/// What a file says of itself counts for more than its extension, and that for more than its shape.
std::string_view detect_format(const LineReader& lines) {
  const std::string extension = folded(std::filesystem::path(lines.path()).extension().string());
  if (is_matrix_market(lines)) return "matrix-market";
  if (is_dimacs(lines)) return "dimacs";
  if (extension == "g6" || is_graph6(lines)) return "graph6";
  refuse_foreign(lines, extension);
  if (extension == "mtx") return "matrix-market";
  if (extension == "graph" || extension == "metis") return "metis";
  const Likeness metis = metis_likeness(lines);
  if (metis == Likeness::Maybe) {
    throw lines.file_error("this may be METIS or an edge list; say which with --graph-format");
  }
  return metis == Likeness::Yes ? "metis" : "edge-list";
}

}  // namespace

std::vector<Edge> room_for_declared(const LineReader& lines, u64 vertices, u64 edges) {
  try {
    check_graph_size(static_cast<double>(vertices), static_cast<double>(edges));
  } catch (const InputError& error) {
    throw lines.error(error.what());
  }
  return room_for_edges(1, static_cast<double>(std::min<u64>(edges, lines.text().size())));
}

Graph read_graph(LineReader lines, std::string_view format) {
  const bool certain = format != "auto";
  if (!certain) format = detect_format(lines);
  if (format == "dimacs") return read_dimacs(std::move(lines));
  if (format == "edge-list") return read_edge_list(std::move(lines), certain);
  if (format == "matrix-market") return read_matrix_market_graph(std::move(lines));
  if (format == "metis") return read_metis(std::move(lines));
  if (format == "graph6") return read_graph6(std::move(lines));
  throw InputError(fmt::format(
      "--graph-format must be auto, dimacs, edge-list, matrix-market, metis or graph6, not {}",
      in_quotes(format)));
}

}  // namespace taumix
