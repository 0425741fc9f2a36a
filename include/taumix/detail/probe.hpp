// Copies of a chain and a statistic, whose law tells how far they are from stationarity.
#pragma once

#include <string>
#include <vector>

#include "taumix/detail/chain.hpp"
#include "taumix/detail/compile.hpp"
#include "taumix/rule/observed.hpp"

namespace taumix {

/// A statistic with values in [0, values), and its law under π if that is known.
template <class Statistic>
struct Measure {
  std::string name;
  Statistic statistic;
  u64 values;
  std::vector<double> law;
};

/// Where the law is known, the first of the starts is enough.
template <Rule R, class Statistic>
Probe make_probe(const R& rule, const Layout<typename R::Cell>& layout,
                 const Measure<Statistic>& measure, Starts starts) {
  const u64 width = std::max<u64>((measure.values + Probe::most_bins - 1) / Probe::most_bins, 1);
  Probe probe{measure.name,
              static_cast<u32>((measure.values + width - 1) / width),
              compile(Observed<R, Statistic>{rule, measure.statistic, width}, layout),
              {std::move(starts.from)}};
  if (measure.law.empty()) probe.starts.push_back(std::move(starts.to));
  probe.law.resize(measure.law.empty() ? 0 : probe.bins);
  for (u64 value = 0; value < measure.law.size(); ++value) {
    probe.law[value / width] += measure.law[value];
  }
  return probe;
}

/// For a rule whose first cells are the state itself.
template <Rule R, class Cell = R::Cell>
Probe agreement_probe(const R& rule, const Layout<Cell>& layout, const Starts& starts,
                      Memory& memory) {
  const auto sites = static_cast<u32>(starts.from.size());
  const auto place = [&](const State& state) { return memory.place_derived(layout.encode(state)); };
  return make_probe(rule, layout,
                    Measure<Agreement<Cell>>{"agreements with one start less those with the other",
                                             {sites, place(starts.from), place(starts.to)},
                                             u64{2} * sites + 1},
                    starts);
}

}  // namespace taumix
