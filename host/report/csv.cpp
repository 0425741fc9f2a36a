#include <fmt/format.h>

#include <iomanip>
#include <iterator>
#include <sstream>

#include "host/base/names.hpp"
#include "host/base/text.hpp"
#include "host/request/loading.hpp"
#include "taumix/detail/statistics.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

/// Quoted where it must be. A spreadsheet would run text that begins like a formula.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !to_real(text)) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

template <class Number>
std::string cell(const std::optional<Number>& number) {
  return number ? fmt::to_string(*number) : "";
}

std::string row_of(const Study& study, const Curve& curve, const Point& point, std::size_t bounds) {
  const Result& first = point.runs.front();
  const auto mean = point.mean();
  u64 pairs = 0;
  u64 censored = 0;
  for (const Result& run : point.runs) {
    pairs += run.sample.pairs();
    censored += run.sample.censored();
  }
  std::string row = text_cell(point.value);
  if (!study.curve_variable.empty()) row += ',' + text_cell(curve.value);
  row +=
      fmt::format(",{},{},{},{},{},{},{},{},{}", point.size(),
                  text_cell(first.method ? first.method->name : curve.method), name_of(first.scope),
                  name_of(point.standing()), point.runs.size(), pairs, censored,
                  mean ? fmt::to_string(mean->value) : "", mean ? fmt::to_string(mean->error) : "");
  for (std::size_t i = 0; i < bounds; ++i) {
    const Bound bound = point.bound(i);
    row += fmt::format(",{},{},{},{},{}", bound.eps, cell(bound.coupling_time), cell(bound.upper),
                       cell(bound.lower),
                       bound.theorems.empty() ? "" : fmt::to_string(bound.theorems.front().steps));
  }
  return row + '\n';
}

}  // namespace

std::string to_csv(const Study& study) {
  // "size" and "method" are likely names for a variable too.
  const auto heading = [](const std::string& variable) { return text_cell("over_" + variable); };
  std::string table = heading(study.variable);
  if (!study.curve_variable.empty()) table += ',' + heading(study.curve_variable);
  table += ",size,method,scope,standing,graphs,pairs,censored,mean,standard_error";
  const std::size_t bounds = study.curves.front().points.front().runs.front().bounds.size();
  for (std::size_t i = 1; i <= bounds; ++i) {
    table += fmt::format(",eps_{0},coupling_time_{0},upper_{0},lower_{0},theorem_{0}", i);
  }
  table += '\n';
  for (const Curve& curve : study.curves) {
    for (const Point& point : curve.points) table += row_of(study, curve, point, bounds);
  }
  return table;
}

std::vector<SurvivalPoint> known_curve(const Result& result) {
  if (result.standing != Standing::Finished || result.sample.pairs() == 0) return {};
  std::vector<SurvivalPoint> curve = result.sample.curve();
  if (curve.empty() || curve.front().time > 0)
    curve.insert(curve.begin(), {0, result.sample.pairs()});
  return curve;
}

std::string to_csv(const Result& result) {
  const Sample& sample = result.sample;
  std::string table = "time,survivors,survival,survival_upper\n";
  for (const auto& [time, survivors] : known_curve(result)) {
    fmt::format_to(std::back_inserter(table), "{},{},{},{}\n", time, survivors,
                   static_cast<double>(survivors) / static_cast<double>(sample.pairs()),
                   survival_band(sample.pairs(), survivors, alpha_of(result.request)));
  }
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
