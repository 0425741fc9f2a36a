#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "taumix/rule/portable.hpp"

namespace taumix {

inline constexpr u64 max_matrix_states = 100'000'000;
inline constexpr u64 max_matrix_entries = 2'000'000'000;

/// A matrix as its owner has it, before any check. It is treated as a file's would be.
struct RawMatrix {
  struct Cell {
    u32 row, column;
    double value;
  };

  u64 rows = 0, columns = 0;
  std::vector<Cell> cells;  // in any order; zeros may be left out, and repeats add up
  std::vector<std::string> row_labels, column_labels;  // either or both may be empty
};

struct Entry {
  u32 column;
  double probability;
};

/// A stochastic matrix in sparse rows.
class Transitions {
 public:
  /// Sorts the entries, adds up those of one column, and drops zeros.
  void add_row(std::vector<Entry> entries);

  u32 size() const { return static_cast<u32>(offsets_.size() - 1); }
  std::size_t entry_count() const { return entries_.size(); }
  std::span<const Entry> row(u32 state) const {
    return std::span(entries_).subspan(offsets_[state], offsets_[state + 1] - offsets_[state]);
  }

  /// One step from a law. `next` must be all zeros.
  void step(std::span<const double> law, std::span<double> next) const;

 private:
  std::vector<std::size_t> offsets_{0};
  std::vector<Entry> entries_;
};

/// What the pattern of nonzero entries says about convergence.
struct Structure {
  std::vector<std::vector<u32>> closed_classes;
  u32 period = 1;  // of the first closed class

  /// Why the chain does not converge, naming states by `name`; empty if it does.
  std::string defect(const std::function<std::string(u32)>& name) const;
};

/// A whole sentence about a defect.
std::string cannot_converge(const std::string& defect);

Structure structure_of(const Transitions& transitions);

/// The number of moves from `source` to each state; `unreachable` where there is no way.
std::vector<u32> distances_from(const Transitions& transitions, u32 source);
inline constexpr u32 unreachable = ~u32{0};

}  // namespace taumix
