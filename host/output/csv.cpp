#include <fmt/format.h>

#include <iterator>

#include "host/run/request.hpp"
#include "taumix/output.hpp"
#include "taumix/statistics.hpp"

namespace taumix {

std::string to_csv(const Result& result) {
  const Sample& sample = result.sample;
  std::string table = "time,survivors,survival,survival_upper\n";
  const auto add_row = [&](const SurvivalPoint& point) {
    fmt::format_to(std::back_inserter(table), "{},{},{},{}\n", point.time, point.survivors,
                   static_cast<double>(point.survivors) / static_cast<double>(sample.pairs()),
                   survival_band(sample.pairs(), point.survivors, alpha_of(result.request)));
  };
  if (sample.pairs() > 0 && (sample.curve().empty() || sample.curve().front().time > 0)) {
    add_row({0, sample.pairs()});
  }
  for (const SurvivalPoint& point : sample.curve()) add_row(point);
  return table;
}

std::string to_csv(const ExactResult& result) {
  std::string table = "time,d,dbar\n";
  for (const auto& [time, d, dbar] : result.curve) {
    fmt::format_to(std::back_inserter(table), "{},{},{}\n", time, d,
                   dbar ? fmt::to_string(*dbar) : "");
  }
  return table;
}

}  // namespace taumix
