#include "host/run/standing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/output/names.hpp"
#include "host/output/numbers.hpp"
#include "host/run/request.hpp"

namespace taumix {
namespace {

/// Those of the shard's pairs, or of its runs for a lower bound, that are not over.
PairSet missing_from(const Shard& shard, const Result& result) {
  if (!result.defect.empty()) return {};
  PairSet wanted = pairs_of(shard, result.request.pairs);
  if (!is_planned(result) || (result.request.lower && !result.lower)) return wanted;

  PairSet missing = result.max_steps ? wanted - result.sample.finished_pairs() : PairSet();
  if (result.lower) {
    for (const Sample& runs : result.lower->ensembles) {
      missing = missing | (wanted - runs.finished_pairs());
    }
  }
  return missing;
}

std::string missing_shards(const Result& result) {
  constexpr std::size_t shown = 20;
  std::vector<std::string> names;
  for (Shard shard{0, result.merged_from}; shard.index < shard.count; ++shard.index) {
    if (missing_from(shard, result).empty()) continue;
    names.push_back(names.size() == shown ? "more" : name_of(shard));
    if (names.size() > shown) break;
  }
  if (names.empty()) return {};
  return fmt::format("{} missing or unfinished: {}. ",
                     names.size() == 1 ? "This shard is" : "These shards are",
                     fmt::join(names, ", "));
}

}  // namespace

bool is_planned(const Result& result) {
  return !result.defect.empty() || !result.obstacle.empty() || result.pilot ||
         (result.max_steps && explicit_cap(result.request, result.chain));
}

Standing standing_of(const Result& result) {
  if (missing_from({}, result).empty()) return Standing::Finished;
  const bool has_own = is_planned(result) && missing_from(result.request.shard, result).empty();
  return has_own ? Standing::ShardFinished : Standing::Unfinished;
}

std::string what_is_missing(const Result& result) {
  const Request& request = result.request;
  if (result.standing == Standing::ShardFinished) {
    return fmt::format("Shard {} is finished. For a bound, join all {} with taumix merge.",
                       name_of(request.shard), request.shard.count);
  }
  const std::string shards = result.merged_from > 1 ? missing_shards(result) : "";
  if (!is_planned(result)) return shards + "The runs have yet to be made, so there is no bound.";
  const u64 wanted = pairs_of(request.shard, request.pairs).size();
  std::string state = fmt::format("Only {} of {} are over", grouped(result.sample.pairs()),
                                  counted(wanted, "pair"));
  if (!result.max_steps || result.sample.pairs() == wanted) {
    state = "The runs for the lower bound are not all over";
  }
  return fmt::format(
      "{}{}, and the runs that end first are the fast ones, so there is no bound yet.", shards,
      state);
}

}  // namespace taumix
