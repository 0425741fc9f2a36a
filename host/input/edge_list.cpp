// Edge lists: two vertices a line, then perhaps a weight. Numbered vertices keep their order, and
// named ones are numbered as they appear.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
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

std::string_view unquoted(std::string_view field) {
  const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? field.substr(1, field.size() - 2) : field;
}

bool is_column_name(std::string_view field) {
  constexpr std::array<std::string_view, 12> names{"source", "target", "from",  "to",
                                                   "src",    "dst",    "node1", "node2",
                                                   "id1",    "id2",    "head",  "tail"};
  return std::ranges::any_of(names, [&](std::string_view name) {
    return std::ranges::equal(field, name, {}, [](unsigned char c) { return std::tolower(c); });
  });
}

/// Splits the lines that are not comments, all at the separator of the first.
class RowReader {
 public:
  explicit RowReader(LineReader& lines) : lines_(lines) {}

  /// The fields of the next row; none at the end.
  const Fields& next() {
    fields_.clear();
    while (const auto line = lines_.next()) {
      if (line->find_first_of("#%") == 0) continue;
      // networkx ends a line with the edge's attributes, in braces.
      const std::size_t end = std::min({line->find('{'), line->find(" #"), line->size()});
      split(line->substr(0, end));
      attributes_ = line->substr(end);
      if (std::ranges::any_of(fields_, [](std::string_view f) { return !f.empty(); })) break;
      fields_.clear();
    }
    return fields_;
  }

  Row row() {
    if (columns_ == 0) columns_ = fields_.size();
    const auto weight = fields_.size() == 3 ? to_real(fields_[2]) : attribute_weight();
    if (fields_.size() < 2 || fields_.size() > 3 || !weight || fields_[0].empty() ||
        fields_[1].empty()) {
      throw lines_.error(fmt::format("expected two vertices and perhaps a weight, not {}",
                                     in_quotes(fmt::format("{}", fmt::join(fields_, " ")))));
    }
    if (fields_.size() != columns_) {
      throw lines_.error(
          fmt::format("{} columns, but the first edge has {}", fields_.size(), columns_));
    }
    return {fields_[0], fields_[1], *weight};
  }

 private:
  void split(std::string_view line) {
    if (!separator_) {
      const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
      separator_ = has(';') ? ';' : ' ';
      if (has(',') && !has(';') && !has('\t')) separator_ = ',';
    }
    if (*separator_ == ' ') {
      split_at_spaces(line, fields_);
    } else {
      split_at(*separator_, line, fields_);
    }
    std::ranges::transform(fields_, fields_.begin(), unquoted);
  }

  std::optional<double> attribute_weight() const {
    constexpr std::string_view key = "'weight':";
    const std::size_t at = attributes_.find(key);
    if (at == std::string_view::npos) return 1;
    const std::string_view rest = attributes_.substr(at + key.size());
    return to_real(trimmed(rest.substr(0, rest.find_first_of(",}"))));
  }

  LineReader& lines_;
  Fields fields_;
  std::string_view attributes_;
  std::optional<char> separator_;
  std::size_t columns_ = 0;
};

/// A header has the usual column names, or text above numbers.
bool starts_with_header(LineReader& lines) {
  const auto is_numeric = [](const Fields& fields) {
    return fields.size() >= 2 && to_real(fields[0]) && to_real(fields[1]);
  };
  RowReader rows(lines);
  const Fields first = rows.next();
  if (first.size() < 2) return false;
  if (is_column_name(first[0]) && is_column_name(first[1])) return true;
  if (to_real(first[0]) || to_real(first[1]) || !is_numeric(rows.next())) return false;
  if (first.size() > 2) {
    throw InputError(
        fmt::format("{}: cannot tell the vertices' columns from the header; they must "
                    "come first, named source and target",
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

  /// Where all vertices are numbers, renumbers them in ascending order.
  void put_in_order(std::vector<Edge>& edges) const {
    if (!by_name_.empty()) return;
    std::vector<std::pair<u64, u32>> sorted(by_number_.begin(), by_number_.end());
    std::ranges::sort(sorted);
    std::vector<u32> place(sorted.size());
    for (u32 i = 0; i < sorted.size(); ++i) place[sorted[i].second] = i;
    for (Edge& edge : edges) edge = {place[edge.u], place[edge.v]};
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
  RowReader rows(lines);
  if (has_header) rows.next();

  VertexNames names;
  EdgeCollector collector;
  std::optional<Row> first;
  u64 first_line = 0;
  while (!rows.next().empty()) {
    const Row row = rows.row();
    if (!first) {
      if (row.u == "e" && to_integer(row.v)) {
        throw lines.error("a DIMACS edge needs a header above it, such as 'p edge 11 20'");
      }
      first = row;
      first_line = lines.line_number();
    }
    collector.add({names.index_of(row.u), names.index_of(row.v)}, row.weight);
  }

  if (!first) throw InputError(fmt::format("{} holds no edges", lines.path()));
  if (!has_header && reads_as_counts(*first, std::span(collector.edges).subspan(1))) {
    throw InputError(fmt::format(
        "{}, line {}: this may be the counts of vertices and edges; if so, write 'p edge {} {}', "
        "and if it is an edge, put a line 'source target' above it",
        lines.path(), first_line, first->u, first->v));
  }
  names.put_in_order(collector.edges);
  return {names.count(), collector.edges, collector.unequal_weights};
}

}  // namespace taumix
