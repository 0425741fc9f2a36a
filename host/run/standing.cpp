#include "host/run/standing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/request/loading.hpp"

namespace taumix {
namespace {

/// Those of the shard's pairs, or of its runs for a lower bound, that are not over.
PairSet missing_from(const Shard& shard, const Record& record) {
  if (!record.defect.empty()) return {};
  PairSet wanted = pairs_of(shard, record.request.pairs);
  if (!is_planned(record) || (record.request.lower && !record.lower)) return wanted;

  PairSet missing = record.max_steps ? wanted - record.sample.finished_pairs() : PairSet();
  if (record.lower) {
    for (const Sample& runs : record.lower->ensembles) {
      missing = missing | (wanted - runs.finished_pairs());
    }
  }
  return missing;
}

std::string missing_shards(const Record& record) {
  constexpr std::size_t shown = 20;
  std::vector<std::string> names;
  for (Shard shard{0, record.merged_from}; shard.index < shard.count; ++shard.index) {
    if (missing_from(shard, record).empty()) continue;
    names.push_back(names.size() == shown ? "more" : name_of(shard));
    if (names.size() > shown) break;
  }
  if (names.empty()) return {};
  return fmt::format("{} missing or unfinished: {}. ",
                     names.size() == 1 ? "This shard is" : "These shards are",
                     fmt::join(names, ", "));
}

}  // namespace

bool is_planned(const Record& record) {
  return !record.defect.empty() || !record.obstacle.empty() || record.pilot ||
         (record.max_steps && explicit_cap(record.request, record.chain));
}

Standing standing_of(const Record& record) {
  if (missing_from({}, record).empty()) return Standing::Finished;
  const bool has_own = is_planned(record) && missing_from(record.request.shard, record).empty();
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
