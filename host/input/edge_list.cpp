// Edge lists: two vertices a line, then perhaps a weight. Numbered vertices keep their order, and
// named ones are numbered as they appear.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

struct Row {
  std::string_view u, v;
  double weight;
};

/// networkx ends a line with the edge's attributes, in braces.
constexpr std::string_view attributes_begin = "{";

/// Integers come first, since they are the rule and much quicker to parse.
bool is_number(std::string_view field) { return to_integer(field) || to_real(field); }

/// Such as "(0", "1]", "2:" or "--", which belong to some other notation.
bool is_notation(std::string_view name) {
  constexpr std::string_view brackets = "()[]";
  const auto count = [&](char c) { return std::ranges::count(name, c); };
  return name.find_first_not_of("-<>=:|") == std::string_view::npos || name.ends_with(':') ||
         (name.find_first_of(brackets) != std::string_view::npos &&
          (count('(') != count(')') || count('[') != count(']')));
}

std::optional<double> weight_in_attributes(std::string_view line) {
  constexpr std::string_view key = "'weight':";
  const std::size_t at = line.find(key);
  if (at == std::string_view::npos) return 1;
  const std::string_view rest = line.substr(at + key.size());
  return to_real(trimmed(rest.substr(0, rest.find_first_of(",}"))));
}

Row to_row(const Fields& fields, std::string_view line, const LineReader& lines) {
  const auto weight = fields.size() == 3 ? to_real(fields[2]) : weight_in_attributes(line);
  if (fields.size() < 2 || fields.size() > 3 || !weight || is_notation(fields[0]) ||
      is_notation(fields[1])) {
    throw lines.error(
        fmt::format("expected two vertices and perhaps a weight, not {}", in_quotes(line)));
  }
  return {fields[0], fields[1], *weight};
}

/// A header has the usual column names, or text above numbers.
bool starts_with_header(LineReader& lines) {
  FieldReader rows(lines, attributes_begin);
  const Fields first = rows.next();
  const Fields& second = rows.next();
  if (first.size() < 2) return false;
  if (is_column_name(first[0]) && is_column_name(first[1])) return true;
  if (first[0] == "u" && first[1] == "v") return true;
  if (is_number(first[0]) || is_number(first[1]) || second.size() < 2 || !is_number(second[0]) ||
      !is_number(second[1])) {
    return false;
  }
  if (first.size() > 2 && first[2] != "weight") {
    throw InputError(
        fmt::format("{}: cannot tell the vertices' columns from the header; they must come first, "
                    "named source and target",
                    lines.path()));
  }
  return true;
}

/// Numbers the vertices as they appear. "7", "07" and "7.0" are one vertex.
class VertexNames {
 public:
  u32 index_of(std::string_view name) {
    auto number = to_integer(name);
    if (const auto real = number ? std::nullopt : to_real(name)) {
      if (*real >= 0 && *real < 0x1p53 && *real == std::floor(*real)) number = *real;
    }
    const u32 next = count();
    return (number ? by_number_.try_emplace(*number, next).first->second
                   : by_name_.try_emplace(name, next).first->second);
  }

  u32 count() const { return static_cast<u32>(by_number_.size() + by_name_.size()); }

  /// Where all vertices are numbers, renumbers them in ascending order. Returns their labels.
  std::vector<std::string> put_in_order(std::vector<Edge>& edges) const {
    std::vector<std::pair<u64, u32>> sorted(by_number_.begin(), by_number_.end());
    std::ranges::sort(sorted);
    if (by_name_.empty()) {
      std::vector<u32> place(sorted.size());
      for (u32 i = 0; i < sorted.size(); ++i) place[std::exchange(sorted[i].second, i)] = i;
      for (Edge& edge : edges) edge = {place[edge.u], place[edge.v]};
      if (sorted.back().first + 1 == sorted.size()) return {};
    }
    std::vector<std::string> labels(count());
    for (const auto& [number, index] : sorted) labels[index] = std::to_string(number);
    for (const auto& [name, index] : by_name_) labels[index] = name;
    return labels;
  }

 private:
  std::unordered_map<u64, u32> by_number_;
  std::unordered_map<std::string_view, u32> by_name_;
};

/// Many programs write "VERTICES EDGES" first, which would pass for one more edge.
bool reads_as_counts(const Row& first, std::span<const Edge> others) {
  const auto vertices = to_integer(first.u);
  if (!vertices || to_integer(first.v) != others.size() || others.empty()) return false;
  std::vector<u32> ends;
  for (const auto [u, v] : others) ends.insert(ends.end(), {u, v});
  std::ranges::sort(ends);
  return ends.size() - std::ranges::unique(ends).size() <= *vertices;
}

}  // namespace

Graph read_edge_list(LineReader& lines) {
  const bool has_header = starts_with_header(lines);
  lines.rewind();
  FieldReader rows(lines, attributes_begin);
  std::size_t columns = has_header ? rows.next().size() : 0;

  VertexNames names;
  EdgeCollector collector;
  std::optional<Row> first;
  u64 first_line = 0;
  u64 named_rows = 0;
  std::string stray_name;
  for (const Fields* fields = &rows.next(); !fields->empty(); fields = &rows.next()) {
    const Row row = to_row(*fields, rows.line(), lines);
    if (columns == 0) columns = fields->size();
    if (fields->size() != columns) {
      throw lines.error(
          fmt::format("{} columns, but the first row has {}", fields->size(), columns));
    }
    if (!first) {
      if (row.u == "e" && to_integer(row.v)) {
        throw lines.error("a DIMACS edge needs a header above it, such as 'p edge 11 20'");
      }
      first = row;
      first_line = lines.line_number();
    }
    if ((!is_number(row.u) || !is_number(row.v)) && named_rows++ == 0) {
      stray_name = lines
                       .error(fmt::format("{} has a name, but most edges have numbers",
                                          in_quotes(rows.line())))
                       .what();
    }
    collector.add({names.index_of(row.u), names.index_of(row.v)}, row.weight);
  }

  if (!first) throw InputError(fmt::format("{} holds no edges", lines.path()));
  if (named_rows > 0 && 2 * named_rows < collector.edges.size()) throw InputError(stray_name);
  if (!has_header && reads_as_counts(*first, std::span(collector.edges).subspan(1))) {
    throw InputError(fmt::format(
        "{}, line {}: this may be the counts of vertices and edges; if so, write 'p edge {} {}', "
        "and if it is an edge, put a line 'source target' above it",
        lines.path(), first_line, first->u, first->v));
  }
  std::vector<std::string> labels = names.put_in_order(collector.edges);
  Graph graph(names.count(), collector.edges, collector.weights);
  graph.set_labels(std::move(labels));
  return graph;
}

}  // namespace taumix
