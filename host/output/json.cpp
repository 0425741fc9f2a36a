// Result format 1, which docs/results.md describes.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/output/names.hpp"
#include "taumix/output.hpp"
#include "taumix/random/stream.hpp"
#include "taumix/statistics.hpp"

namespace taumix {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json chain_json(const Result& result) {
  Json parameters = Json::object();
  for (const auto& parameter : result.chain.parameters) {
    std::visit([&](const auto& value) { parameters[parameter.first] = value; }, parameter.second);
  }
  Json chain{{"name", result.request.chain},
             {"title", result.chain.title},
             {"size", result.chain.size},
             {"parameters", parameters},
             {"graph", nullptr}};
  if (const auto& graph = result.chain.graph) {
    chain["graph"] = {{"vertices", graph->vertices},
                      {"edges", graph->edges},
                      {"max_degree", graph->max_degree},
                      {"repeats_dropped", graph->dropped.repeats},
                      {"loops_dropped", graph->dropped.loops},
                      {"weights_dropped", graph->dropped.unequal_weights}};
  }
  return chain;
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
                    {"lower", nullptr},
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

std::string version() { return TAUMIX_VERSION; }

std::string to_json(const Result& result) {
  const auto& method = result.method;
  const auto& starts = result.starts;
  const Json document{
      {"format", result_format},
      {"version", version()},
      {"stream_version", stream_version},
      {"chain", chain_json(result)},
      {"method", method ? Json(method->name) : Json()},
      {"method_kind", method ? Json(name_of(kind_in_scope(*method, result.scope))) : Json()},
      {"scope", name_of(result.scope)},
      {"seed", result.request.seed},
      {"pairs", result.sample.pairs()},
      {"max_steps", or_null(result.max_steps)},
      {"confidence", result.request.confidence},
      {"bounds", bounds_json(result.bounds)},
      {"shortfall", result.shortfall.empty() ? Json() : Json(result.shortfall)},
      {"suggestions", suggestions_json(result.suggestions)},
      {"summary", summary_json(summarize(result.sample))},
      {"performance", performance_json(result.performance)},
      {"command", to_command(result.request)},
      {"input_hash", result.input_hash ? Json(fmt::format("{:016x}", *result.input_hash)) : Json()},
      {"finished_pairs", ranges_json({{0, result.sample.pairs()}})},
      {"censored", result.sample.censored()},
      {"censored_pairs", ranges_json(result.sample.censored_pairs())},
      {"starts", starts ? Json{{"from", starts->from}, {"to", starts->to}} : Json()},
      {"histogram", histogram_json(result.sample)}};

  // A line for each key: indenting throughout would give every number of an array its own.
  std::vector<std::string> lines;
  for (const auto& item : document.items()) {
    lines.push_back(fmt::format("  \"{}\": {}", item.key(),
                                item.value().dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace taumix
