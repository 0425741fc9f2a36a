// Picks a file's reader. Formats that could pass for an edge list are refused by name.
#include <fmt/format.h>

#include <filesystem>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

std::string_view foreign_format(const std::filesystem::path& path, std::string_view first_line) {
  const auto extension = path.extension();
  if (first_line.starts_with("%%MatrixMarket") || extension == ".mtx") return "Matrix Market";
  if (first_line.starts_with('<')) return "GraphML or other XML";
  if (extension == ".graph" || extension == ".metis") return "METIS";
  if (extension == ".g6" || extension == ".s6") return "graph6";
  if (extension == ".gml") return "GML";
  if (extension == ".dot" || extension == ".gv") return "DOT";
  return {};
}

/// The first line that is not a DIMACS comment is a problem line, such as "p edge 11 20".
bool is_dimacs(LineReader& lines) {
  Fields fields;
  while (const auto line = lines.next()) {
    if (line->find_first_of("c#%") == 0) continue;
    split_at_spaces(*line, fields);
    return fields.size() >= 4 && fields[0] == "p";
  }
  return false;
}

}  // namespace

Graph read_graph_file(const std::string& path) {
  LineReader lines(path);
  const bool dimacs = is_dimacs(lines);
  lines.rewind();
  if (dimacs) return read_dimacs(lines);

  if (const auto format = foreign_format(path, lines.next().value_or("")); !format.empty()) {
    throw InputError(
        fmt::format("{} looks like {}; taumix reads DIMACS files and edge lists", path, format));
  }
  lines.rewind();
  return read_edge_list(lines);
}

}  // namespace taumix
