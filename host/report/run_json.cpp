#include <algorithm>

#include "host/base/names.hpp"
#include "host/report/json_parts.hpp"
#include "host/request/loading.hpp"

namespace taumix {
namespace {

u64 read_steps(const Json& json) {
  expect(read<u64>(json) <= max_step_cap, "a number of steps is too large");
  return json;
}

Json lagged_json(const std::optional<LagEstimate>& lagged) {
  if (!lagged) return {};
  return {{"time", lagged->time},
          {"standard_error", lagged->time_error},
          {"distance", lagged->distance},
          {"distance_standard_error", lagged->distance_error}};
}

Json lower_json(const std::optional<LowerRuns>& curve, const LowerCurve& tested) {
  if (!curve) return {};
  Json ensembles = Json::array();
  for (const Sample& runs : curve->ensembles) ensembles.push_back(sample_json(runs));
  return {{"statistic", curve->statistic},
          {"against", curve->law.empty() ? "second-start" : "stationary-law"},
          {"reached_horizon", tested.reached_horizon},
          {"time", tested.times},
          {"distance", tested.distances},
          {"horizon", curve->horizon},
          {"limit", curve->limit},
          {"bins", curve->bins},
          {"law", curve->law},
          {"ensembles", std::move(ensembles)}};
}

LowerRuns read_lower(const Json& json) {
  LowerRuns curve{json.at("statistic"), read<u32>(json.at("bins")), json.at("law"),
                  read<u64>(json.at("horizon")), read<u64>(json.at("limit"))};
  for (const Json& runs : json.at("ensembles")) curve.ensembles.push_back(read_sample(runs));
  expect(curve.bins > 0 && curve.bins <= Probe::most_bins && curve.limit <= 4 * max_step_cap &&
             (curve.law.empty() ? curve.ensembles.size() == 2
                                : curve.ensembles.size() == 1 && curve.law.size() == curve.bins),
         "the lower bound's counts have the wrong shape");
  return curve;
}

Json meeting_states_json(const Result& result) {
  if (!result.request.meeting_states) return {};
  Json list = Json::array();
  for (const auto& [number, state, count] : result.meeting_states) {
    list.push_back({{"number", number}, {"state", state}, {"count", count}});
  }
  return list;
}

Json pilot_json(const std::optional<PilotReport>& pilot) {
  if (!pilot) return {};
  Json budgets = Json::object();
  for (const auto& [method, budget] : pilot->attempts) budgets[method] = budget;
  return {{"method", pilot->method},
          {"mean", pilot->times ? Json(pilot->times->mean) : Json()},
          {"longest", pilot->times ? Json(pilot->times->longest) : Json()},
          {"budgets", budgets}};
}

PilotReport read_pilot(const Json& json) {
  PilotReport pilot{json.at("method"), {}, {}};
  if (!json.at("mean").is_null()) pilot.times = {json.at("mean"), read_steps(json.at("longest"))};
  for (const auto& item : json.at("budgets").items()) {
    pilot.attempts.push_back({item.key(), read_steps(item.value())});
  }
  return pilot;
}

Json far_pairs_json(const std::optional<FarPairs>& far) {
  if (!far) return {};
  return {{"limit", far->limit},
          {"met", far->met},
          {"upper_quartile", far->met ? Json(far->upper_quartile) : Json()},
          {"longest", far->met ? Json(far->longest) : Json()}};
}

FarPairs read_far_pairs(const Json& json) {
  if (!read<bool>(json.at("met"))) return {.limit = read_steps(json.at("limit"))};
  return {read_steps(json.at("limit")), true, read_steps(json.at("upper_quartile")),
          read_steps(json.at("longest"))};
}

Json exact_curve_json(const std::vector<ExactDistance>& curve) {
  Json json;
  for (const auto& [time, distance] : curve) {
    json["time"].push_back(time);
    json["d"].push_back(distance);
  }
  return json;
}

std::vector<ExactDistance> read_exact_curve(const Json& json) {
  std::vector<ExactDistance> curve;
  for (std::size_t i = 0; !json.is_null() && i < json.at("time").size(); ++i) {
    curve.push_back({read<u64>(json.at("time").at(i)), json.at("d").at(i)});
  }
  return curve;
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

/// Reads only what needs the chain. The sampled bounds are worked out afresh.
void read_bounds(const Json& json, Record& record) {
  expect(std::ranges::equal(json, eps_of(record.request), {}, read_eps),
         "its bounds are not those asked for");
  for (const Json& saved : json) {
    const double eps = read_eps(saved);
    if (!saved.at("exact").is_null()) record.exact_times[eps] = read<u64>(saved.at("exact"));
    std::vector<ProvedBound>& theorems = record.theorems[eps] = {};
    for (const Json& theorem : saved.at("theorems")) {
      theorems.push_back(
          {theorem.at("name"), theorem.at("formula"), read<u64>(theorem.at("steps"))});
    }
  }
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
          {"gpus", performance.gpus},
          {"ranks", performance.ranks},
          {"steps", performance.steps},
          {"seconds", performance.seconds}};
}

Performance read_performance(const Json& json) {
  return {read_named(json.at("backend"), {Backend::Cpu, Backend::Cuda}),
          json.at("device"),
          read_optional<u32>(json.at("threads")).value_or(0),
          read<u32>(json.at("gpus")),
          read<u32>(json.at("ranks")),
          read<u64>(json.at("steps")),
          json.at("seconds")};
}

Json suggestions_json(const std::vector<Suggestion>& suggestions) {
  Json list = Json::array();
  for (const auto& [purpose, request] : suggestions) {
    list.push_back({{"purpose", purpose}, {"command", to_command(request)}});
  }
  return list;
}

void expect_consistent(const Record& result) {
  const Request& request = result.request;
  const Sample& sample = result.sample;
  expect((sample.finished_pairs() - pairs_of(request.shard, request.pairs)).empty(),
         "it has pairs that were not asked for");
  expect(sample.pairs() == 0 || (result.method && result.max_steps),
         "its pairs have no method or cap");
  expect(sample.curve().empty() || sample.curve().back().time <= result.max_steps,
         "a meeting time is past the cap");
  expect(result.merged_from >= 1 && result.merged_from <= max_shards &&
             (request.lower || !result.lower),
         "it contradicts its options");
}

}  // namespace

Json run_json(const Result& result, const Json& first_members) {
  const auto& method = result.method;
  const bool finished = result.standing == Standing::Finished;
  Json body = first_members;
  body.update(
      Json{{"stream_version", result.stream},
           {"standing", name_of(result.standing)},
           {"method", method ? Json(method->name) : Json()},
           {"method_kind", method ? Json(name_of(kind_in_scope(*method, result.scope))) : Json()},
           {"declared", method ? Json(method->is_declared) : Json()},
           {"scope", name_of(result.scope)},
           {"seed", result.request.seed},
           {"pairs", result.sample.pairs()},
           {"planned_pairs", result.request.pairs},
           {"censored", result.sample.censored()},
           {"max_steps", or_null(result.max_steps)},
           {"lag", or_null(result.request.lag)},
           {"confidence", result.request.confidence},
           {"bounds", bounds_json(result.bounds)},
           {"shortfall", or_null(result.shortfall)},
           {"suggestions", suggestions_json(result.suggestions)},
           {"summary", summary_json(finished ? summarize(result.sample) : Summary{})},
           {"performance", performance_json(result.performance)},
           {"input_hash", result.input_hash ? Json(hex(*result.input_hash)) : Json()},
           {"input_hash_version", result.input_hash_version},
           {"refutation", or_null(result.refutation)},
           {"far_pairs", far_pairs_json(result.far_pairs)},
           {"exact_curve", exact_curve_json(result.exact_curve)},
           {"start_name", or_null(result.start_name)},
           {"starts_hash", result.starts_hash ? Json(hex(*result.starts_hash)) : Json()},
           {"defect", or_null(result.defect)},
           {"obstacle", or_null(result.obstacle)},
           {"pilot", pilot_json(result.pilot)},
           {"merged_from", result.merged_from},
           {"meeting_states", meeting_states_json(result)}});
  body["lower_curve"] = lower_json(result.lower, result.lower_curve);
  body["starts"] = starts_json(result.starts);
  append(body, sample_json(result.sample));
  return sealed("run", result.request, result.chain, std::move(body));
}

std::string to_json(const Result& result) { return dump(run_json(result, Json::object())); }

Result read_run(const Json& json, const Registry& chains) {
  Record result;
  result.request = read_request(json, chains);
  result.chain = read_chain(json);
  result.defect = read_optional<std::string>(json.at("defect")).value_or("");
  result.obstacle = read_optional<std::string>(json.at("obstacle")).value_or("");
  if (!json.at("pilot").is_null()) result.pilot = read_pilot(json.at("pilot"));
  if (!json.at("method").is_null()) result.method = read_method(json);
  result.scope = read_named(json.at("scope"), {Scope::AllStarts, Scope::Pair, Scope::OneStart});
  result.starts = read_saved_starts(json.at("starts"));
  if (!json.at("max_steps").is_null()) result.max_steps = read_steps(json.at("max_steps"));
  result.stream = read<u32>(json.at("stream_version"));
  if (!json.at("input_hash").is_null()) result.input_hash = read_hex(json.at("input_hash"));
  result.input_hash_version = read<u32>(json.at("input_hash_version"));
  result.refutation = read_optional<std::string>(json.at("refutation")).value_or("");
  if (!json.at("far_pairs").is_null()) result.far_pairs = read_far_pairs(json.at("far_pairs"));
  result.exact_curve = read_exact_curve(json.at("exact_curve"));
  result.start_name = read_optional<std::string>(json.at("start_name")).value_or("");
  if (!json.at("starts_hash").is_null()) result.starts_hash = read_hex(json.at("starts_hash"));
  result.sample = read_sample(json);
  if (!json.at("lower_curve").is_null()) result.lower = read_lower(json.at("lower_curve"));
  for (const Json& met : json.at("meeting_states")) {
    result.meeting_states.push_back(
        {read<u64>(met.at("number")), met.at("state"), read<u64>(met.at("count"))});
  }
  result.merged_from = read<u32>(json.at("merged_from"));
  result.performance = read_performance(json.at("performance"));
  read_bounds(json.at("bounds"), result);
  expect_consistent(result);
  return conclude(std::move(result));
}

}  // namespace taumix
