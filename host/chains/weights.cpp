#include "host/chains/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace taumix::matrix {
namespace {

constexpr Weight whole = Weight{1} << 64;

Weight scaled(const Entry& entry) {
  return static_cast<Weight>(std::round(std::ldexp(entry.probability, 64)));
}

}  // namespace

double to_probability(Weight weight) { return std::ldexp(static_cast<double>(weight), -64); }

void WeightTable::add(u32 column, Weight weight) {
  if (weight == 0) return;
  row_so_far_ += weight;
  columns_.push_back(column);
  lasts_.push_back(static_cast<u64>(row_so_far_ - 1));
}

void WeightTable::end_row() {
  offsets_.push_back(static_cast<u32>(columns_.size()));
  row_so_far_ = 0;
}

Rows WeightTable::view(Memory& memory) const {
  return {memory.place_derived(offsets_), memory.place_derived(columns_),
          memory.place_derived(lasts_)};
}

AliasTable::AliasTable(const WeightTable& weights, Weight total)
    : weights_(weights), last_(static_cast<u64>(total - 1)) {
  for (u32 row = 0; row < weights.row_count() && total > 0; ++row) {
    std::vector<Share> shares;
    weights.for_each_in(row, [&](u32 column, Weight /*before*/, Weight weight) {
      shares.push_back({column, weight});
    });
    add_row(std::move(shares));
  }
}

AliasRows AliasTable::view(Memory& memory) const {
  Memory host;
  return {memory.place_derived(rows_), memory.place_derived(buckets_), last_, weights_.view(host)};
}

/// There is a share for each bucket, some of them empty. A bucket takes one that does not exceed
/// it, and is filled up from one that does. Only the last bucket can be narrow, so where no share
/// exceeds a bucket any two still fill one.
void AliasTable::add_row(std::vector<Share> shares) {
  u32 shift = 63;
  while (last_ >> shift < shares.size() - 1) --shift;
  const Weight width = Weight{1} << shift;
  rows_.push_back({static_cast<u32>(buckets_.size()), shift});
  shares.resize((last_ >> shift) + 1, {0, 0});

  auto large = std::ranges::stable_partition(shares, [&](const Share& share) {
                 return share.weight <= width;
               }).begin();
  u64 begin = 0;
  for (auto small = shares.begin(); small + 1 != shares.end(); ++small, begin += width) {
    large = std::clamp(large, small + 1, shares.end() - 1);
    buckets_.push_back({static_cast<u64>(begin + small->weight - 1),
                        small->weight == 0 ? large->column : small->column, large->column});
    large->weight -= width - small->weight;
    if (large->weight <= width) ++large;
  }
  buckets_.push_back({last_, shares.back().column, shares.back().column});
}

WeightTable to_weights(const Transitions& transitions) {
  WeightTable table;
  for (u32 x = 0; x < transitions.size(); ++x) {
    const auto row = transitions.row(x);
    const Entry& largest = *std::ranges::max_element(row, {}, &Entry::probability);
    Weight others = 0;
    for (const Entry& entry : row) others += &entry == &largest ? 0 : scaled(entry);
    for (const Entry& entry : row) {
      table.add(entry.column, &entry == &largest ? whole - others : scaled(entry));
    }
    table.end_row();
  }
  return table;
}

u64 entries_below_resolution(const Transitions& transitions) {
  u64 count = 0;
  for (u32 x = 0; x < transitions.size(); ++x) {
    count += std::ranges::count_if(transitions.row(x), [](const Entry& entry) {
      return std::abs(to_probability(scaled(entry)) / entry.probability - 1) > 1e-3;
    });
  }
  return count;
}

Overlap overlap_of(const WeightTable& table, u32 states) {
  struct Column {
    u32 rows = 0;
    Weight least = whole, latest_begin = 0, earliest_end = whole;
  };
  std::vector<Column> columns(states);
  for (u32 x = 0; x < states; ++x) {
    table.for_each_in(x, [&](u32 y, Weight before, Weight weight) {
      Column& column = columns[y];
      column = {column.rows + 1, std::min(column.least, weight),
                std::max(column.latest_begin, before),
                std::min(column.earliest_end, before + weight)};
    });
  }

  Overlap overlap{std::vector<Weight>(states)};
  for (u32 y = 0; y < states; ++y) {
    const auto& [rows, least, begin, end] = columns[y];
    if (rows < states) continue;
    overlap.column_minima[y] = least;
    overlap.total += least;
    if (end > begin) overlap.shared_stretch = std::max(overlap.shared_stretch, end - begin);
  }
  return overlap;
}

Minorization minorization_of(const Transitions& transitions) {
  const u32 states = transitions.size();
  std::vector<u32> rows(states);
  std::vector<double> minima(states, 1);
  for (u32 x = 0; x < states; ++x) {
    for (const auto& [y, probability] : transitions.row(x)) {
      ++rows[y];
      minima[y] = std::min(minima[y], probability);
    }
  }

  Minorization parts;
  for (u32 y = 0; y < states; ++y) {
    if (rows[y] < states) minima[y] = 0;
    parts.common += minima[y];
  }
  for (u32 x = 0; x < states; ++x) {
    double rest = 0;
    for (const auto& [y, probability] : transitions.row(x)) rest += probability - minima[y];
    parts.rest = std::max(parts.rest, rest);
  }
  return parts;
}

std::vector<u32> states_in_traps(const Transitions& transitions) {
  constexpr std::size_t most = 6;
  std::vector<u32> states;
  std::size_t entries = transitions.entry_count();
  for (const double rare : {1e-15, 1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
    Transitions common;
    for (u32 x = 0; x < transitions.size(); ++x) {
      std::vector<Entry> row(transitions.row(x).begin(), transitions.row(x).end());
      std::erase_if(row, [&](const Entry& entry) { return entry.probability < rare; });
      common.add_row(std::move(row));
    }
    if (std::exchange(entries, common.entry_count()) == common.entry_count()) continue;
    for (const std::vector<u32>& trap : structure_of(common).closed_classes) {
      if (states.size() < most && !std::ranges::contains(states, trap[0]))
        states.push_back(trap[0]);
    }
  }
  return states;
}

std::vector<double> slow_direction(const Transitions& transitions) {
  // The distance from a remote state is nearly right where iteration is slow, as on a long path.
  const u32 states = transitions.size();
  const auto from_first = distances_from(transitions, 0);
  const auto remote = static_cast<u32>(std::ranges::max_element(from_first) - from_first.begin());
  const auto distance = distances_from(transitions, remote);
  std::vector<double> f(states);
  for (u32 x = 0; x < states; ++x) f[x] = std::min(distance[x], states) + 0.5 * std::sin(x);

  const std::size_t rounds = std::min<std::size_t>(2000, 50'000'000 / transitions.entry_count());
  std::vector<double> next(states);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (u32 x = 0; x < states; ++x) {
      next[x] = 0;
      for (const auto& [y, probability] : transitions.row(x)) next[x] += probability * f[y];
    }
    const auto [low, high] = std::ranges::minmax(next);
    if (high - low < 1e-9) break;
    for (u32 x = 0; x < states; ++x) f[x] = (next[x] - low) / (high - low);
  }
  return f;
}

}  // namespace taumix::matrix
