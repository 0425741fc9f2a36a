// A transition matrix in the integers that the rules step with.
#pragma once

#include <vector>

#include "taumix/chains/matrix.hpp"
#include "taumix/detail/memory.hpp"
#include "taumix/detail/transitions.hpp"

namespace taumix::matrix {

/// In units of 2^-64, so that a whole row is 2^64.
using Weight = __uint128_t;

double to_probability(Weight weight);

/// Owns the arrays behind Rows.
class WeightTable {
 public:
  /// Entries come in the order of their columns. One of weight 0 is left out.
  void add(u32 column, Weight weight);
  void end_row();

  Rows view(Memory& memory) const;
  u32 row_count() const { return static_cast<u32>(offsets_.size() - 1); }
  std::size_t entry_count() const { return columns_.size(); }

  /// Calls `visit(column, weight before it, weight)` for each entry.
  void for_each_in(u32 row, const auto& visit) const {
    Weight before = 0;
    for (u32 entry = offsets_[row]; entry < offsets_[row + 1]; ++entry) {
      const Weight through = Weight{lasts_[entry]} + 1;
      visit(columns_[entry], before, through - before);
      before = through;
    }
  }

 private:
  std::vector<u32> offsets_{0};
  std::vector<u32> columns_;
  std::vector<u64> lasts_;
  Weight row_so_far_ = 0;
};

/// Owns the arrays behind AliasRows.
class AliasTable {
 public:
  /// Every row has that total weight. If it is 0, none may be drawn from. It refers to `weights`.
  AliasTable(const WeightTable& weights, Weight total);

  AliasRows view(Memory& memory) const;

 private:
  struct Share {
    u32 column;
    Weight weight;
  };
  void add_row(std::vector<Share> shares);

  const WeightTable& weights_;
  u64 last_;
  std::vector<AliasRows::Row> rows_;
  std::vector<AliasRows::Bucket> buckets_;
};

/// Each row's largest entry absorbs the rounding, so that small ones keep their precision.
WeightTable to_weights(const Transitions& transitions);

/// How many entries are so small that `to_weights` changes them by more than a thousandth.
u64 entries_below_resolution(const Transitions& transitions);

/// What all rows have in common.
struct Overlap {
  std::vector<Weight> column_minima;
  Weight total = 0;
  /// The longest stretch of [0, 1) that takes every state to one column under a shared fraction.
  Weight shared_stretch = 0;
};

Overlap overlap_of(const WeightTable& table, u32 states);

/// The sum of the column minima, and the most that a row has besides. Both come from the matrix as
/// given, and neither from the other, so that each keeps its precision where it is tiny.
struct Minorization {
  double common = 0, rest = 0;
};

Minorization minorization_of(const Transitions& transitions);

/// A few states in classes that are left only by rare steps, the rarest first.
std::vector<u32> states_in_traps(const Transitions& transitions);

/// The slowest direction that a short power iteration finds, as a value for each state.
std::vector<double> slow_direction(const Transitions& transitions);

}  // namespace taumix::matrix
