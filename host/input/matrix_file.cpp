// A transition matrix as a table of numbers, perhaps with labels above it and to its left.
#include "host/input/matrix_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/input/text.hpp"

namespace taumix {
namespace {

/// A row may miss 1 by the rounding of its printed digits, but never by more than this.
constexpr double largest_rounding = 0.02;
constexpr double machine_rounding = 1e-12;
/// What a matrix that was computed in single precision misses by, however many digits it prints.
constexpr double single_rounding = 1e-6;

struct Cell {
  u32 row, column;
  double value;
  double rounding;  // half a unit of its last printed digit
};

struct Table {
  std::vector<std::string> column_labels, row_labels;
  std::vector<Cell> nonzero;
  u32 rows = 0, columns = 0;
};

/// A decimal, or a fraction such as 1/3.
std::optional<double> to_entry(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return to_real(text);
  const auto numerator = to_real(trimmed(text.substr(0, slash)));
  const auto denominator = to_real(trimmed(text.substr(slash + 1)));
  if (!numerator || !denominator || *denominator <= 0) return std::nullopt;
  return *numerator / *denominator;
}

double printed_rounding(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos || text.find('/') != std::string_view::npos) return 0;
  const std::size_t end = std::min(text.find_first_of("eE"), text.size());
  const double exponent = end < text.size() ? to_real(text.substr(end + 1)).value_or(0) : 0;
  return 0.5 * std::pow(10, exponent - static_cast<double>(end - point - 1));
}

/// Which of the first row and the first column hold labels. Numbers can be labels too, so that the
/// table's shape decides.
std::pair<bool, bool> find_labels(LineReader& lines) {
  FieldReader reader(lines);
  const Fields first = reader.next();
  const Fields second = reader.next();
  std::size_t rows = u32{!first.empty()} + u32{!second.empty()};
  while (!reader.next().empty()) ++rows;
  lines.rewind();
  if (rows == 0) throw InputError(fmt::format("{} holds no matrix", lines.path()));
  if (rows == 1) return {false, false};

  const auto is_text = [](std::string_view field) {
    return !to_entry(field) && field != "NA" && field != "NaN" && field != "nan";
  };
  if (first.size() == 3 && is_column_name(first[0]) && is_column_name(first[1])) {
    throw InputError(fmt::format(
        "{} is a list of transitions, but a matrix needs a row for each state", lines.path()));
  }
  const bool has_corner = is_text(first[0]) && first.size() > 1 &&
                          (first[0].empty() || is_text(second[0]) || first[1] == second[0]);
  const bool both = rows == second.size() && (has_corner || first.size() + 1 == rows);
  const bool counts_up = first.size() > 1 && to_real(first[1]) == to_real(first[0]).value_or(0) + 1;
  const bool header = rows == second.size() + 1 && (counts_up || is_text(first[0]));
  return {both || header, both || (rows + 1 == second.size() && is_text(second[0]))};
}

Table read_table(LineReader& lines) {
  const auto [has_header, has_index] = find_labels(lines);
  FieldReader reader(lines);
  Table table;
  if (has_header) {
    const Fields& header = reader.next();
    table.column_labels.assign(header.begin(), header.end());
  }
  for (std::span<const std::string_view> fields; !(fields = reader.next()).empty(); ++table.rows) {
    if (has_index) table.row_labels.emplace_back(fields[0]);
    fields = fields.subspan(has_index ? 1 : 0);
    if (table.rows == 0) table.columns = static_cast<u32>(fields.size());
    if (fields.size() != table.columns) {
      throw lines.error(
          fmt::format("{} entries, but the first row has {}", fields.size(), table.columns));
    }
    for (u32 column = 0; column < table.columns; ++column) {
      const auto value = to_entry(fields[column]);
      if (!value || *value < 0) {
        throw lines.error(fmt::format("row {} has {}, which is not a probability", table.rows + 1,
                                      in_quotes(fields[column])));
      }
      if (*value > 0) {
        table.nonzero.push_back({table.rows, column, *value, printed_rounding(fields[column])});
      }
    }
  }
  if (table.rows != table.columns) {
    throw InputError(fmt::format("{} has {} rows of {} entries, but a transition matrix is square",
                                 lines.path(), table.rows, table.columns));
  }
  if (table.column_labels.size() == table.columns + 1) {
    table.column_labels.erase(table.column_labels.begin());  // the corner
  }
  return table;
}

/// Puts the columns in the order of the rows, and returns the labels.
std::vector<std::string> match_labels(const std::string& path, Table& table) {
  const auto& labels = table.row_labels.empty() ? table.column_labels : table.row_labels;
  std::map<std::string_view, u32> index;
  for (const std::string& label : labels) {
    if (!index.emplace(label, index.size()).second) {
      throw InputError(fmt::format("{} has the label {} twice", path, in_quotes(label)));
    }
  }
  if (table.column_labels.empty()) return labels;
  if (table.column_labels.size() != table.columns ||
      !std::ranges::is_permutation(labels, table.column_labels)) {
    throw InputError(fmt::format("{}: the row labels are not the column labels", path));
  }
  for (Cell& cell : table.nonzero) cell.column = index.at(table.column_labels[cell.column]);
  return labels;
}

struct Sum {
  double value = 0, rounding = 0;

  bool is_one() const {
    return std::abs(value - 1) <=
           std::clamp(rounding, single_rounding, largest_rounding) + machine_rounding;
  }
};

std::vector<Sum> sums_by(u32 Cell::* key, const Table& table) {
  std::vector<Sum> sums(table.rows);
  for (const Cell& cell : table.nonzero) {
    sums[cell.*key].value += cell.value;
    sums[cell.*key].rounding += cell.rounding;
  }
  return sums;
}

void check_sums(const MatrixFile& file, const Table& table, MatrixLayout layout) {
  const std::vector<Sum> sums = sums_by(&Cell::row, table);
  for (u32 x = 0; x < table.rows; ++x) {
    const bool scalable = sums[x].value > 0 && std::isfinite(sums[x].value);
    if (sums[x].is_one() || (layout.normalize && scalable)) continue;
    std::string_view advice = scalable ? "; --normalize rescales it" : "";
    if (std::ranges::all_of(sums_by(&Cell::column, table), &Sum::is_one)) {
      advice = layout.transpose ? "; the rows sum to 1, so drop --transpose"
                                : "; the columns sum to 1, so try --transpose";
    }
    throw InputError(fmt::format("{}: {} {}{} sums to {:.6g}, not 1{}", file.path,
                                 layout.transpose ? "column" : "row", x + 1,
                                 file.labels.empty() ? "" : " (" + in_quotes(file.labels[x]) + ")",
                                 sums[x].value, advice));
  }
}

}  // namespace

MatrixFile read_matrix_file(const std::string& path, MatrixLayout layout) {
  LineReader lines(path);
  Table table = read_table(lines);
  MatrixFile file{.path = path, .transitions = {}, .labels = match_labels(path, table)};
  if (layout.transpose) {
    for (Cell& cell : table.nonzero) std::swap(cell.row, cell.column);
  }
  check_sums(file, table, layout);

  const std::vector<Sum> sums = sums_by(&Cell::row, table);
  std::vector<std::vector<Entry>> rows(table.rows);
  for (const Cell& cell : table.nonzero) {
    rows[cell.row].push_back({cell.column, cell.value / sums[cell.row].value});
  }
  for (u32 x = 0; x < table.rows; ++x) {
    file.transitions.add_row(std::move(rows[x]));
    file.rescaled_rows += u64{std::abs(sums[x].value - 1) > machine_rounding};
  }
  return file;
}

}  // namespace taumix
