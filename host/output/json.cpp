// Result format 1, which docs/results.md describes.
#include <fmt/format.h>

#include "host/output/json_parts.hpp"
#include "host/output/names.hpp"
#include "taumix/output.hpp"
#include "taumix/random/stream.hpp"
#include "taumix/statistics.hpp"

namespace taumix {
namespace {

Json lagged_json(const std::optional<LagEstimate>& lagged) {
  if (!lagged) return {};
  return {{"time", lagged->time},
          {"standard_error", lagged->time_error},
          {"distance", lagged->distance},
          {"distance_standard_error", lagged->distance_error}};
}

Json lower_json(const std::optional<LowerCurve>& curve) {
  if (!curve) return {};
  return {{"statistic", curve->statistic},
          {"against", curve->against_stationary_law ? "stationary-law" : "second-start"},
          {"reached_horizon", curve->reached_horizon},
          {"time", curve->times},
          {"distance", curve->distances}};
}

Json meeting_states_json(const Result& result) {
  if (!result.request.meeting_states) return {};
  Json list = Json::array();
  for (const auto& [state, count] : result.meeting_states)
    list.push_back({{"state", state}, {"count", count}});
  return list;
}

Json bounds_json(const std::vector<Bound>& bounds) {
  Json list = Json::array();
  for (const Bound& bound : bounds) {
    Json theorems = Json::array();
    for (const auto& [name, formula, steps] : bound.theorems) {
      theorems.push_back({{"name", name}, {"formula", formula}, {"steps", steps}});
    }
    list.push_back({{"eps", bound.eps},
                    {"coupling_time", or_null(bound.coupling_time)},
                    {"upper", or_null(bound.upper)},
                    {"lower", or_null(bound.lower)},
                    {"exact", or_null(bound.exact)},
                    {"estimate", lagged_json(bound.lagged)},
                    {"theorem", theorems.empty() ? Json() : theorems[0]["steps"]},
                    {"theorems", theorems},
                    {"pairs_needed", or_null(whole_steps(bound.pairs_needed.value_or(HUGE_VAL)))}});
  }
  return list;
}

Json histogram_json(const Sample& sample) {
  Json times = Json::array();
  Json counts = Json::array();
  for (const auto& [time, count] : sample.histogram()) {
    times.push_back(time);
    counts.push_back(count);
  }
  return {{"time", times}, {"count", counts}};
}

Json ranges_json(const std::vector<PairRange>& ranges) {
  Json list = Json::array();
  for (const PairRange& range : ranges) {
    if (range.size() > 0) list.push_back({range.begin, range.end});
  }
  return list;
}

Json summary_json(const Summary& summary) {
  return {{"mean", or_null(summary.mean)},
          {"standard_error", or_null(summary.standard_error)},
          {"median", or_null(summary.median)},
          {"longest", or_null(summary.longest)}};
}

Json performance_json(const Performance& performance) {
  return {{"backend", name_of(performance.backend)},
          {"device", performance.device},
          {"threads", performance.backend == Backend::Cpu ? Json(performance.threads) : Json()},
          {"steps", performance.steps},
          {"seconds", performance.seconds}};
}

Json suggestions_json(const std::vector<Suggestion>& suggestions) {
  Json list = Json::array();
  for (const auto& [purpose, request] : suggestions) {
    list.push_back({{"purpose", purpose}, {"command", to_command(request)}});
  }
  return list;
}

}  // namespace

std::string to_json(const Result& result) {
  const auto& method = result.method;
  const auto& starts = result.starts;
  const Json body{
      {"stream_version", stream_version},
      {"method", method ? Json(method->name) : Json()},
      {"method_kind", method ? Json(name_of(kind_in_scope(*method, result.scope))) : Json()},
      {"scope", name_of(result.scope)},
      {"seed", result.request.seed},
      {"pairs", result.sample.pairs()},
      {"max_steps", or_null(result.max_steps)},
      {"lag", or_null(result.request.lag)},
      {"confidence", result.request.confidence},
      {"bounds", bounds_json(result.bounds)},
      {"shortfall", or_null(result.shortfall)},
      {"suggestions", suggestions_json(result.suggestions)},
      {"summary", summary_json(summarize(result.sample))},
      {"performance", performance_json(result.performance)},
      {"command", to_command(result.request)},
      {"input_hash", result.input_hash ? Json(fmt::format("{:016x}", *result.input_hash)) : Json()},
      {"lower_curve", lower_json(result.lower)},
      {"meeting_states", meeting_states_json(result)},
      {"finished_pairs", ranges_json({{0, result.sample.pairs()}})},
      {"censored", result.sample.censored()},
      {"censored_pairs", ranges_json(result.sample.censored_pairs())},
      {"starts", starts ? Json{{"from", starts->from}, {"to", starts->to}} : Json()},
      {"histogram", histogram_json(result.sample)}};

  return to_document("run", result.request, result.chain, body);
}

}  // namespace taumix
