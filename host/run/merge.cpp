#include "host/run/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/request/loading.hpp"
#include "host/run/lower.hpp"
#include "host/run/standing.hpp"

namespace taumix {
namespace {

std::string text_of(const std::optional<u64>& number) { return number ? grouped(*number) : "none"; }
std::string text_of(bool flag) { return flag ? "on" : "off"; }
std::string method_of(const Record& result) { return result.method ? result.method->name : "none"; }

std::string parameter_text(const Parameters::Values& values, const std::string& name) {
  const auto value = values.find(name);
  if (value == values.end()) return "none";
  return std::visit([](const auto& each) { return fmt::format("{}", each); }, value->second);
}

void require_apart(const Sample& own, const Sample& other) {
  const PairSet shared = own.finished_pairs() & other.finished_pairs();
  if (shared.empty()) return;
  throw Mismatch(fmt::format("its pairs {} to {} are already there",
                             grouped(shared.ranges()[0].begin),
                             grouped(shared.ranges()[0].end - 1)));
}

/// A shard that was stopped early may have no plan yet.
void merge_plans(Record& result, const Record& other) {
  if (!is_planned(other) && other.sample.pairs() == 0) return;
  if (!is_planned(result) && result.sample.pairs() == 0) {
    result.request.method = other.request.method;
    result.obstacle = other.obstacle;
    result.pilot = other.pilot;
    result.method = other.method;
    result.starts = other.starts;
    result.starts_hash = other.starts_hash;
    result.refutation = other.refutation;
    result.max_steps = other.max_steps;
  }
  require_equal("the method", method_of(result), method_of(other));
  require_equal("the cap", text_of(result.max_steps), text_of(other.max_steps));
  if (!other.input_hash) return;
  if (!result.input_hash || result.input_hash_version < other.input_hash_version) {
    result.input_hash = other.input_hash;
    result.input_hash_version = other.input_hash_version;
  }
  if (other.input_hash_version == result.input_hash_version &&
      other.input_hash != result.input_hash) {
    throw Mismatch("its machine rounded the thresholds of the draws differently");
  }
}

void merge_lower(std::optional<LowerRuns>& curve, const LowerRuns& other) {
  if (!curve) {
    curve = other;
    return;
  }
  require_equal("the lower bound's last time", grouped(curve->limit), grouped(other.limit));
  require_equal("the lower bound's statistic", curve->statistic, other.statistic);
  if (curve->bins != other.bins || curve->ensembles.size() != other.ensembles.size()) {
    throw Mismatch("its lower bound counts in other bins");
  }
  for (std::size_t i = 0; i < other.ensembles.size(); ++i) {
    require_apart(curve->ensembles[i], other.ensembles[i]);
    curve->ensembles[i] += other.ensembles[i];
  }
}

}  // namespace

void require_equal(std::string_view what, const std::string& own, const std::string& other) {
  if (own != other) throw Mismatch(fmt::format("{} is {} there, not {}", what, other, own));
}

void require_same_chain(const Request& request, const ChainSummary& chain,
                        const Request& other_request, const ChainSummary& other_chain) {
  require_equal("the chain", request.chain, other_request.chain);
  if (chain.hash == other_chain.hash) {
    if (!chain.tables_hash || !other_chain.tables_hash ||
        chain.tables_hash == other_chain.tables_hash)
      return;
    throw Mismatch("the tables that the rule reads have other contents there");
  }
  for (const auto& parameter : chain.parameters) {
    require_equal(
        parameter.first == "source" ? "the hash of the chain's header" : dashed(parameter.first),
        parameter_text(chain.parameters, parameter.first),
        parameter_text(other_chain.parameters, parameter.first));
  }
  throw Mismatch("the graph or the matrix has other contents there");
}

void require_same_pairs(const Record& own, const Record& other) {
  require_same_chain(own.request, own.chain, other.request, other.chain);
  const Request& request = own.request;
  require_equal("the seed", fmt::to_string(request.seed), fmt::to_string(other.request.seed));
  require_equal("--lag", text_of(request.lag), text_of(other.request.lag));
  require_equal("--meeting-states", text_of(request.meeting_states),
                text_of(other.request.meeting_states));
  require_equal("the version of the random stream", fmt::to_string(own.stream),
                fmt::to_string(other.stream));
  if (own.scope != other.scope) {
    require_equal("the method", own.method ? own.method->name : "a certificate", method_of(other));
  }
  if (own.starts_hash && other.starts_hash && own.starts_hash != other.starts_hash)
    throw Mismatch("the starts are others there");
  if (request.lower && other.lower && has_own_starts(own) != has_own_starts(other)) {
    throw Mismatch("the lower bound has other starts there");
  }
}

void require_within(const Result& part, const Result& whole) {
  require_same_pairs(whole, part);
  require_equal("--lower", text_of(whole.request.lower), text_of(part.request.lower));
  if (part.sample.pairs() == 0) return;
  require_equal("the method", method_of(whole), method_of(part));
  require_equal("the cap", text_of(whole.max_steps), text_of(part.max_steps));
  if (!(part.sample.finished_pairs() - whole.sample.finished_pairs()).empty()) {
    throw Mismatch("some pairs are only there");
  }
}

Result without_shard(Record result) {
  result.merged_from = std::max(result.merged_from, std::exchange(result.request.shard, {}).count);
  return conclude(std::move(result));
}

u64 steps_of(const Record& result) {
  return result.sample.total_steps(result.max_steps.value_or(0)) +
         result.request.lag.value_or(0) * result.sample.pairs();
}

void add_pairs(Record& result, const Sample& sample,
               const std::function<std::string(u64)>& state_name) {
  result.sample += sample;
  result.performance.steps = steps_of(result);
  std::vector<MeetingState> states;
  for (const auto& [number, count] : result.sample.observations()) {
    states.push_back({number, state_name(number), count});
  }
  result.meeting_states = std::move(states);
}

void adopt_evidence(Record& result, const Record& other) {
  result.exact_times.insert(other.exact_times.begin(), other.exact_times.end());
  if (result.exact_curve.empty()) result.exact_curve = other.exact_curve;
  if (result.request.lag && !result.far_pairs) result.far_pairs = other.far_pairs;
  if (result.refutation.empty() && result.method && other.method)
    result.refutation = other.refutation;
}

Result merge(Result result, const Result& other) {
  require_same_pairs(result, other);
  require_equal("--pairs", grouped(result.request.pairs), grouped(other.request.pairs));
  require_equal("--lower", text_of(result.request.lower), text_of(other.request.lower));
  merge_plans(result, other);
  require_apart(result.sample, other.sample);
  if (other.lower) merge_lower(result.lower, *other.lower);

  std::map<u64, std::string> names;
  for (const Result* each : {&std::as_const(result), &other}) {
    for (const MeetingState& state : each->meeting_states) names[state.number] = state.state;
  }
  add_pairs(result, other.sample, [&](u64 number) { return names[number]; });
  result.performance.seconds += other.performance.seconds;
  adopt_evidence(result, other);
  result.merged_from = std::max({result.merged_from, other.merged_from, other.request.shard.count});
  return without_shard(std::move(result));
}

}  // namespace taumix
