// Matches a matrix's columns to its rows by their labels.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "host/input/matrix_sources.hpp"

namespace taumix {
namespace {

using Labels = std::vector<std::string>;

/// R heads column 1 "X1" or "V1", pandas may call it "1.0", and people capitalize headings.
std::string plain_form(const std::string& label) {
  const bool has_prefix = label.starts_with('X') || label.starts_with('V');
  const auto number = to_real(std::string_view(label).substr(has_prefix ? 1 : 0));
  return number ? fmt::to_string(*number) : lower_case(label);
}

Labels plain_forms(Labels labels) {
  std::ranges::transform(labels, labels.begin(), plain_form);
  return labels;
}

/// What pandas and R write for rows or columns that have no names.
bool only_counts(const Labels& labels) {
  u64 next = labels[0] == "0" ? 0 : 1;
  return std::ranges::all_of(
      labels, [&](const std::string& label) { return label == std::to_string(next++); });
}

/// For each column that has one, the row with the same label. Each row serves once.
std::vector<u32> rows_of(const Labels& columns, const Labels& rows) {
  std::map<std::string_view, u32> free;
  for (u32 row = 0; row < rows.size(); ++row) free.emplace(rows[row], row);
  std::vector<u32> found;
  for (const std::string& label : columns) {
    if (const auto node = free.extract(label)) found.push_back(node.mapped());
  }
  return found;
}

void check_labels(const MatrixSource& source, const Labels& labels) {
  if (!labels.empty() && labels.size() != source.matrix.rows) {
    throw InputError(fmt::format("{} has {} labels for {} states", source.name, labels.size(),
                                 source.matrix.rows));
  }
  std::set<std::string_view> seen;
  for (const std::string& label : labels) {
    if (!seen.insert(label).second)
      throw InputError(fmt::format("{} has the label {} twice", source.name, in_quotes(label)));
  }
}

}  // namespace

std::vector<std::string> match_labels(MatrixSource& source) {
  const Labels& rows = source.matrix.row_labels;
  const Labels& columns = source.matrix.column_labels;
  check_labels(source, rows);
  check_labels(source, columns);
  if (rows.empty() || columns.empty()) return rows.empty() ? columns : rows;

  std::vector<u32> place = rows_of(columns, rows);
  if (place.size() < rows.size()) place = rows_of(plain_forms(columns), plain_forms(rows));
  if (place.size() == rows.size()) {
    for (RawMatrix::Cell& cell : source.matrix.cells) cell.column = place[cell.column];
    return rows;
  }
  if (place.empty() && only_counts(rows)) return columns;
  if (place.empty() && only_counts(plain_forms(columns))) return rows;

  const std::set<std::string_view> known(columns.begin(), columns.end());
  const auto odd =
      std::ranges::find_if(rows, [&](const std::string& row) { return !known.contains(row); });
  throw InputError(fmt::format("{}: the row labels are not the column labels; no column is {}",
                               source.name, in_quotes(*odd)));
}

}  // namespace taumix
