#include "host/input/matrix_market.hpp"

#include <fmt/format.h>

#include "host/input/graph_sources.hpp"

namespace taumix {

bool is_matrix_market(LineReader lines) {
  const std::string_view line = lines.next().value_or("");
  return line.starts_with('%') && folded(line.substr(0, 16)).starts_with("matrixmarket");
}

MatrixMarketReader::MatrixMarketReader(LineReader& lines) : lines_(lines) {
  const bool has_banner = is_matrix_market(lines_);
  split_at_spaces(lines_.next().value_or(""), fields_);
  if (!has_banner || fields_.size() < 5) {
    throw lines_.error(
        "expected a Matrix Market banner, such as '%%MatrixMarket matrix coordinate real general'");
  }
  array_ = folded(fields_[2]) == "array";
  pattern_ = folded(fields_[3]) == "pattern";
  symmetric_ = folded(fields_[4]) == "symmetric";
  if (folded(fields_[3]) == "complex" || (!symmetric_ && folded(fields_[4]) != "general") ||
      (array_ && pattern_)) {
    throw lines_.error("the matrix must be real, integer or a pattern, and general or symmetric");
  }

  const bool has_sizes = next_fields() && fields_.size() == (array_ ? 2 : 3);
  const auto number = [&](std::size_t index) {
    const auto value = has_sizes ? to_integer(fields_[index]) : std::nullopt;
    if (!value)
      throw lines_.error(
          "expected the numbers of rows, columns and, unless it is an array, entries");
    return *value;
  };
  size_ = number(0);
  if (number(1) != size_)
    throw lines_.error(fmt::format("the matrix is {} by {}, but must be square", size_, number(1)));
  if (array_) {
    declared_ = symmetric_ ? size_ * (size_ + 1) / 2 : size_ * size_;
  } else {
    declared_ = number(2);
  }
}

bool MatrixMarketReader::next_fields() {
  auto line = lines_.next();
  while (line && line->starts_with('%')) line = lines_.next();
  split_at_spaces(line.value_or(""), fields_);
  return line.has_value();
}

std::optional<MatrixMarketReader::Stored> MatrixMarketReader::next() {
  if (!next_fields()) {
    if (read_ == declared_) return std::nullopt;
    throw lines_.file_error(fmt::format(
        "the header declares {} entries but {} follow; is it cut short?", declared_, read_));
  }
  if (++read_ > declared_)
    throw lines_.error(fmt::format("the header declares only {} entries", declared_));
  const std::size_t width = (array_ ? 0 : 2) + (pattern_ ? 0 : 1);
  if (fields_.size() != width) {
    throw lines_.error(
        fmt::format("{} numbers, but the banner announces {} a line", fields_.size(), width));
  }
  if (!array_) {
    return Stored{read_index(lines_, "row", fields_[0], 1, size_),
                  read_index(lines_, "column", fields_[1], 1, size_), pattern_ ? "1" : fields_[2]};
  }
  const Stored stored{row_, column_, fields_[0]};
  if (++row_ == size_) {
    ++column_;
    row_ = symmetric_ ? column_ : 0;
  }
  return stored;
}

Graph read_matrix_market_graph(LineReader lines) {
  MatrixMarketReader reader(lines);
  std::vector<Edge> edges = room_for_declared(lines, reader.size(), reader.declared_entries());
  EdgeData data;
  if (!reader.is_symmetric()) data.direction = EdgeData::Direction::DirectedUnlessTriangular;
  while (const auto entry = reader.next()) {
    const auto weight = to_real(entry->value);
    if (!weight) throw lines.error(fmt::format("{} is not a number", in_quotes(entry->value)));
    if (*weight == 0) continue;
    edges.push_back({entry->row, entry->column});
    data.add(edges.back(), reader.is_pattern() ? std::nullopt : weight);
  }
  return data.to_graph(reader.size(), edges);
}

}  // namespace taumix
