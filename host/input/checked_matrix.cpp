#include "host/input/checked_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/base/system_limits.hpp"
#include "host/input/matrix_sources.hpp"

namespace taumix {
namespace {

using Cell = RawMatrix::Cell;

/// A row may miss 1 by the rounding of its printed digits, but never by more than this.
constexpr double largest_rounding = 0.02;
constexpr double machine_rounding = 1e-12;
/// What a matrix that was computed in single precision misses by, however many digits it prints.
constexpr double single_rounding = 1e-6;

/// At their peak, the cells, the chain's two tables and the search for closed classes.
constexpr double bytes_per_entry = 80;
constexpr double bytes_per_state = 128;

struct Sum {
  double value = 0;
  double rounding = 0;
  double hidden_in_zeros = 0;  // can only have lowered the sum

  bool is_within(double tolerance) const {
    return std::abs(value - 1) <= tolerance + machine_rounding;
  }
  bool is_one() const {
    // The roundings are kept as floats.
    const double printed = (rounding + (value < 1 ? hidden_in_zeros : 0)) * (1 + 1e-6);
    return is_within(printed == 0 ? 0 : std::clamp(printed, single_rounding, largest_rounding));
  }
  bool is_scalable() const { return value > 0 && std::isfinite(value); }
};

class Checker {
 public:
  Checker(const MatrixSource& source, const std::vector<std::string>& labels, MatrixLayout layout)
      : source_(source), labels_(labels), layout_(layout) {}

  /// Each row's sum, if all are acceptable.
  std::vector<Sum> row_sums() const {
    refuse_empty_rows();
    std::vector<Sum> sums = sums_by(&Cell::row);
    const auto is_exact = [](const Sum& sum) { return sum.is_within(single_rounding); };
    // Rounding does not excuse rows where the columns need no excuse.
    const bool is_sideways = std::ranges::all_of(sums_by(&Cell::column), is_exact);
    for (u32 x = 0; x < sums.size(); ++x) {
      if (sums[x].is_one() && (is_exact(sums[x]) || !is_sideways)) continue;
      refuse_totals();
      if (layout_.normalize && sums[x].is_scalable()) continue;
      throw error(fmt::format("{} {} sums to {:.8g}, not 1", noun(), number(x), sums[x].value),
                  sums[x].is_scalable() ? "; --normalize rescales it, which gives another chain "
                                          "unless the rows are counts or weights"
                                        : "");
    }
    return sums;
  }

 private:
  std::string_view noun() const {
    if (layout_.transpose) return "column";
    return source_.counts_from_zero ? "state" : "row";
  }

  std::string number(u64 x) const {
    return fmt::format("{}{}", x + (source_.counts_from_zero ? 0 : 1),
                       labels_.empty() ? "" : " (" + in_quotes(labels_[x]) + ")");
  }

  InputError error(const std::string& fault, std::string_view advice) const {
    if (source_.matrix.cells.size() >= source_.matrix.rows &&
        std::ranges::all_of(sums_by(&Cell::column), &Sum::is_one)) {
      advice = layout_.transpose ? "; the rows sum to 1, so drop --transpose"
                                 : "; the columns sum to 1, so try --transpose";
    }
    return InputError{fmt::format("{}: {}{}", source_.name, fault, advice)};
  }

  std::vector<Sum> sums_by(u32 Cell::* key) const {
    std::vector<Sum> sums(source_.matrix.rows);
    for (std::size_t i = 0; const Cell& cell : source_.matrix.cells) {
      Sum& sum = sums[cell.*key];
      sum.value += cell.value;
      (cell.value > 0 ? sum.rounding : sum.hidden_in_zeros) += source_.rounding[i++];
    }
    return sums;
  }

  /// In memory that goes with the cells, however many states a header claims.
  void refuse_empty_rows() const {
    constexpr std::size_t shown = 6;
    std::vector<bool> filled(
        std::min<u64>(source_.matrix.rows, source_.matrix.cells.size() + shown + 1));
    for (const Cell& cell : source_.matrix.cells) {
      if (cell.row < filled.size() && cell.value > 0) filled[cell.row] = true;
    }
    std::vector<std::string> empty;
    for (u64 x = 0; x < filled.size() && empty.size() <= shown; ++x) {
      if (!filled[x]) empty.push_back(empty.size() < shown ? number(x) : "...");
    }
    if (empty.empty()) return;
    throw error(empty.size() == 1
                    ? fmt::format("{} {} sums to 0: it has no transitions", noun(), empty[0])
                    : fmt::format("{}s {} have no transitions", noun(), fmt::join(empty, ", ")),
                "; an absorbing state has 1 on the diagonal");
  }

  /// A table's margins would pass for one more state under --normalize.
  void refuse_totals() const {
    const std::string last = labels_.empty() ? "" : folded(labels_.back());
    if (last == "all" || last == "sum" || last == "total" || last == "grandtotal") {
      throw error(
          fmt::format("{} looks like a row and a column of totals", in_quotes(labels_.back())),
          "; remove or rename them");
    }
  }

  const MatrixSource& source_;
  const std::vector<std::string>& labels_;
  MatrixLayout layout_;
};

/// Sorts by counting, so that the time goes with the cells.
Transitions to_transitions(const std::vector<Cell>& cells, const std::vector<Sum>& sums) {
  std::vector<std::size_t> ends(sums.size() + 1);
  for (const Cell& cell : cells) ++ends[cell.row + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Entry> entries(cells.size());
  for (const Cell& cell : cells)
    entries[ends[cell.row]++] = {cell.column, cell.value / sums[cell.row].value};
  Transitions transitions;
  for (std::size_t x = 0; x < sums.size(); ++x) {
    transitions.add_row({entries.data() + (x == 0 ? 0 : ends[x - 1]), entries.data() + ends[x]});
  }
  return transitions;
}

}  // namespace

void check_matrix_size(u64 states, u64 entries) {
  const std::string size =
      fmt::format("{} and {}", counted(states, "state"), counted(entries, "entry", "entries"));
  if (states < 1 || states > max_matrix_states || entries > max_matrix_entries) {
    throw InputError(
        fmt::format("a matrix may have 1 to {} states and up to {} entries, but this one has {}",
                    grouped(max_matrix_states), grouped(max_matrix_entries), size));
  }
  require_memory(bytes_per_state * static_cast<double>(states) +
                     bytes_per_entry * static_cast<double>(entries),
                 "a chain of " + size);
}

CheckedMatrix check_matrix_source(MatrixSource source, MatrixLayout layout) {
  RawMatrix& matrix = source.matrix;
  if (matrix.rows != matrix.columns) {
    throw InputError(fmt::format("{} has {} rows of {} entries, but a transition matrix is square",
                                 source.name, matrix.rows, matrix.columns));
  }
  CheckedMatrix checked{.name = source.name, .transitions = {}, .labels = match_labels(source)};
  if (layout.transpose) {
    for (Cell& cell : matrix.cells) std::swap(cell.row, cell.column);
  }
  const std::vector<Sum> sums = Checker(source, checked.labels, layout).row_sums();
  checked.transitions = to_transitions(matrix.cells, sums);
  checked.rescaled_rows =
      std::ranges::count_if(sums, [](const Sum& sum) { return !sum.is_within(0); });
  return checked;
}

CheckedMatrix check_matrix(const RawMatrix& matrix, MatrixLayout layout) {
  const std::string name = "the given matrix";
  check_matrix_size(matrix.rows, matrix.cells.size());
  for (const auto [row, column, value] : matrix.cells) {
    if (row >= matrix.rows || column >= matrix.columns) {
      throw InputError(fmt::format("{} is {} by {}, but has an entry at ({}, {})", name,
                                   matrix.rows, matrix.columns, row, column));
    }
    if (!std::isfinite(value) || value < 0) {
      throw InputError(fmt::format(
          "{} has {} in row {} and column {} (counting from 0), which is not a probability", name,
          value, row, column));
    }
  }
  // Nothing was printed, but it may have been computed in single precision.
  const std::vector<float> rounding(matrix.cells.size(), std::numeric_limits<float>::min());
  CheckedMatrix checked = check_matrix_source({name, matrix, rounding, true}, layout);
  checked.name = "from memory";
  return checked;
}

}  // namespace taumix
