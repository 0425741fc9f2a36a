#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/compile.hpp"
#include "kernels/probe.hpp"
#include "taumix/chain.hpp"
#include "taumix/observed.hpp"

namespace taumix {

/// A statistic with values in [0, values), and its law under π if that is known.
template <class Statistic>
struct Measure {
  std::string name;
  Statistic statistic;
  u64 values;
  std::vector<double> law{};  // NOLINT(readability-redundant-member-init): lets callers omit it
};

/// `starts` are two lists of cells. Where the law is known, the first is enough.
template <Rule R, class Statistic>
Probe make_probe(const R& rule, const Measure<Statistic>& measure, const Starts& starts) {
  const u64 width = (measure.values + Probe::most_bins - 1) / Probe::most_bins;
  const Observed<R, Statistic> observed{rule, measure.statistic, width};

  Probe probe{measure.name, static_cast<u32>((measure.values + width - 1) / width), {}, {}};
  probe.ensembles.push_back(compile(observed, narrowed<typename R::Cell>(starts.from)));
  if (measure.law.empty()) {
    probe.ensembles.push_back(compile(observed, narrowed<typename R::Cell>(starts.to)));
    return probe;
  }
  probe.law.resize(probe.bins);
  for (u64 value = 0; value < measure.law.size(); ++value) {
    probe.law[value / width] += measure.law[value];
  }
  return probe;
}

template <class Cell>
Measure<Agreement<Cell>> agreement(const Starts& starts, Memory& memory) {
  const auto sites = static_cast<u32>(starts.from.size());
  return {
      "agreements with one start less those with the other",
      {sites, memory.place(narrowed<Cell>(starts.from)), memory.place(narrowed<Cell>(starts.to))},
      u64{2} * sites + 1};
}

/// For a rule whose cells are the state itself.
template <Rule R>
Probe agreement_probe(const Chain& chain, const R& rule, const std::optional<Starts>& given,
                      Memory& memory) {
  const Starts starts = given ? *given : chain.default_starts();
  return make_probe(rule, agreement<typename R::Cell>(starts, memory), starts);
}

}  // namespace taumix
