// A matrix as a table of numbers, perhaps with a title, and with labels above it and to its left.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "host/input/matrix_sources.hpp"

namespace taumix {
namespace {

/// Enough for any title, a header and a first row.
constexpr std::size_t top_rows = 32;

struct Shape {
  std::size_t titles = 0;
  bool has_header = false, has_index = false;
};

bool is_text(std::string_view field) { return !to_entry(field) && !is_missing(field); }

bool has_entry_between(const Fields& row, double above, double below) {
  return std::ranges::any_of(row, [&](std::string_view field) {
    const auto entry = to_entry(field);
    return entry && entry->value > above && entry->value < below;
  });
}

bool has_probability(const Fields& row) { return has_entry_between(row, 0, 1); }

bool is_text_after_corner(const Fields& row) {
  return row.size() > 1 && std::ranges::all_of(std::span(row).subspan(1), is_text);
}

/// A row above `next` is a title if it has text, and either does not fit the table or has a header
/// under it. One that holds a probability or a state's label is never passed over.
bool is_title(const Fields& row, const Fields& next, const Fields& last) {
  if (std::ranges::none_of(row, is_text) || has_probability(row)) return false;
  if (row.size() == 1) return true;
  if (is_text(last[0]) && std::ranges::contains(row, last[0])) return false;
  return is_text_after_corner(next) || row.size() > last.size() || row.size() + 1 < last.size();
}

/// Numbers can be labels too, so that the table's proportions decide.
Shape shape_of(const Fields& first, const Fields& last, std::size_t rows) {
  const std::size_t width = last.size();
  const bool starts_with_text = is_text(first[0]);
  if (first[0].empty() && (is_text_after_corner(first) || (width > 2 && !has_probability(first)))) {
    return {.has_header = true, .has_index = true};
  }
  if (rows == width) {
    const bool has_corner =
        starts_with_text && (is_text_after_corner(first) || is_text(last[0]) ||
                             (width > 2 && std::ranges::contains(first, last[0])));
    if (has_corner || first.size() + 1 == width) return {.has_header = true, .has_index = true};
  }
  if (rows == width + 1 && !is_text(last[0])) {
    if (has_probability(first) && starts_with_text) return {};
    if (starts_with_text && first.size() != width) return {.titles = 1};
    const bool counts_up =
        first.size() > 1 && to_real(first[1]) == to_real(first[0]).value_or(0) + 1;
    return {.has_header = starts_with_text || counts_up ||
                          (has_entry_between(first, 1, INFINITY) && has_probability(last))};
  }
  return {.has_header = is_text_after_corner(first) && !has_probability(first),
          .has_index = is_text(last[0])};
}

Shape find_shape(LineReader lines) {
  FieldReader reader(lines);
  std::vector<Fields> top;
  Fields last;
  std::size_t rows = 0;
  u64 entries = 0;
  for (const Fields* row = &reader.next(); !row->empty(); row = &reader.next(), ++rows) {
    if (top.size() < top_rows) top.push_back(*row);
    if (row->size() > 1 || last.size() < 2) last = *row;
    entries += std::ranges::count_if(
        *row, [](std::string_view field) { return field != "0" && field != "0.0"; });
  }
  if (rows == 0) throw InputError(fmt::format("{} holds no matrix", lines.path()));
  check_matrix_size(rows, entries);

  std::size_t titles = 0;
  while (titles + 1 < top.size() && is_title(top[titles], top[titles + 1], last)) ++titles;
  const Fields& first = top[titles];
  if (first.size() == 3 && is_column_name(first[0]) && is_column_name(first[1])) {
    throw InputError(fmt::format(
        "{} is a list of transitions, but a matrix needs a row for each state", lines.path()));
  }
  Shape shape = rows > titles + 1 ? shape_of(first, last, rows - titles) : Shape{};
  shape.titles += titles;
  return shape;
}

/// Tells a decimal mark from the same mark grouping thousands, as in a table of counts.
class MarkCheck {
 public:
  explicit MarkCheck(char mark) : mark_(mark) {}

  void see(std::span<const std::string_view> row) {
    // Where a whole row has points, either reading gives it the same proportions.
    const bool matters = mark_ == ',' || std::ranges::any_of(row, [&](std::string_view field) {
                           return !field.contains(mark_) && to_real(field) != 0;
                         });
    for (const std::string_view field : row) {
      const std::size_t place = field.find(mark_);
      if (place == std::string_view::npos) continue;
      const bool may_group = place >= 1 && place <= 3 && place + 4 == field.size() &&
                             !field.starts_with('0') &&
                             std::ranges::all_of(field.substr(place + 1), is_digit);
      if (!may_group) is_decimal_ = true;
      if (may_group && matters) doubtful_ = field;
    }
  }

  void finish(const LineReader& lines) const {
    if (doubtful_.empty() || is_decimal_) return;
    throw lines.file_error(fmt::format(
        "the {} in {} may group thousands or mark decimals; remove it, or add a fourth decimal",
        mark_ == ',' ? "comma" : "point", in_quotes(doubtful_)));
  }

 private:
  char mark_;
  std::string_view doubtful_;
  bool is_decimal_ = false;
};

void read_row(std::span<const std::string_view> fields, const LineReader& lines,
              MatrixSource& source) {
  RawMatrix& matrix = source.matrix;
  const auto fault = [&](const std::string& what) {
    const auto& labels = matrix.row_labels;
    return lines.error(fmt::format("row {}{} has {}", matrix.rows + 1,
                                   labels.empty() ? "" : " (" + in_quotes(labels.back()) + ")",
                                   what));
  };
  if (fields.empty()) throw fault("no entries");
  for (u32 column = 0; column < fields.size(); ++column) {
    const std::string_view field = fields[column];
    if (field.empty()) throw fault("an empty cell; write 0 if it is 0");
    if (!source.add(static_cast<u32>(matrix.rows), column, field))
      throw fault(in_quotes(field) + ", which is not a probability");
  }
  if (matrix.rows == 0) matrix.columns = fields.size();
  if (fields.size() != matrix.columns) {
    throw fault(fmt::format("{} entries, but the first row has {}", fields.size(), matrix.columns));
  }
}

}  // namespace

MatrixSource read_matrix_table(LineReader lines) {
  const Shape shape = find_shape(lines);
  FieldReader reader(lines);
  for (std::size_t row = 0; row < shape.titles; ++row) reader.next();
  MatrixSource source;
  source.name = lines.path();
  RawMatrix& matrix = source.matrix;
  if (shape.has_header) {
    const Fields& header = reader.next();
    matrix.column_labels.assign(header.begin(), header.end());
  }

  std::array marks{MarkCheck(','), MarkCheck('.')};
  for (std::span<const std::string_view> fields; !(fields = reader.next()).empty(); ++matrix.rows) {
    if (shape.has_index) matrix.row_labels.emplace_back(fields[0]);
    fields = fields.subspan(shape.has_index ? 1 : 0);
    read_row(fields, lines, source);
    for (MarkCheck& mark : marks) mark.see(fields);
  }
  for (const MarkCheck& mark : marks) mark.finish(lines);
  for (const auto* labels : {&matrix.column_labels, &matrix.row_labels}) {
    for (const std::string& label : *labels) require_utf8(lines, label);
  }
  if (shape.has_index && matrix.column_labels.size() == matrix.columns + 1) {
    matrix.column_labels.erase(matrix.column_labels.begin());  // the corner
  }
  return source;
}

}  // namespace taumix
