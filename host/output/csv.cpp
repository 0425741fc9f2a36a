#include <fmt/format.h>

#include <iterator>

#include "taumix/output.hpp"
#include "taumix/statistics.hpp"

namespace taumix {

std::string to_csv(const Result& result) {
  const Sample& sample = result.sample;
  std::string table = "time,survivors,survival,survival_upper\n";
  const auto add_row = [&](const SurvivalPoint& point) {
    fmt::format_to(std::back_inserter(table), "{},{},{},{}\n", point.time, point.survivors,
                   static_cast<double>(point.survivors) / static_cast<double>(sample.pairs()),
                   survival_band(sample.pairs(), point.survivors, 1 - result.request.confidence));
  };
  if (sample.pairs() > 0 && (sample.curve().empty() || sample.curve().front().time > 0)) {
    add_row({0, sample.pairs()});
  }
  for (const SurvivalPoint& point : sample.curve()) add_row(point);
  return table;
}

}  // namespace taumix
