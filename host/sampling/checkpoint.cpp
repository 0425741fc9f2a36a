#include "host/sampling/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/hasher.hpp"

namespace taumix {
namespace {

/// A change to any layout, or to the keys below, must raise this.
constexpr int checkpoint_format = 1;

std::string header_for(std::string_view body) {
  return fmt::format("{} {} {:016x}\n", checkpoint_signature, checkpoint_format,
                     Hasher().add_text(body).value());
}

/// A first byte says how many bytes each value takes, since most need only one.
Json packed(const std::vector<u32>& values) {
  const u32 width = std::max<u32>(
      (std::bit_width(std::reduce(values.begin(), values.end(), 0U, std::bit_or())) + 7) / 8, 1);
  std::vector<u8> bytes(1 + values.size() * width, static_cast<u8>(width));
  for (u32 byte = 0; byte < width; ++byte) {
    std::ranges::transform(values, bytes.data() + 1 + byte * values.size(),
                           [=](u32 value) { return static_cast<u8>(value >> (8 * byte)); });
  }
  return Json::binary(std::move(bytes));
}

std::vector<u32> unpacked(const Json& json) {
  const std::vector<u8>& bytes = json.get_binary();
  const u32 width = bytes.at(0);
  std::vector<u32> values((bytes.size() - 1) / width);
  for (u32 byte = 0; byte < width; ++byte) {
    const u8* plane = bytes.data() + 1 + byte * values.size();
    for (std::size_t i = 0; i < values.size(); ++i) values[i] |= u32{plane[i]} << (8 * byte);
  }
  return values;
}

Json saved_run_json(const SavedRun& saved) {
  return {saved.run.pair,           saved.run.step,         saved.run.leg,
          packed(saved.state.from), packed(saved.state.to), packed(saved.observed)};
}

}  // namespace

std::vector<SavedRun> PartialWork::runs_for(const PairSet& pairs, const Job& job) const {
  std::vector<SavedRun> usable;
  for (const auto& [begin, end] : pairs.ranges()) {
    for (auto saved = runs.lower_bound(begin); saved != runs.end() && saved->first < end; ++saved) {
      const Run& run = saved->second.run;
      if (run.step <= job.legs.at(run.leg).last_step) usable.push_back(saved->second);
    }
  }
  return usable;
}

void PartialWork::update(std::vector<SavedRun> newer, const PairSet& finished) {
  for (SavedRun& saved : newer) runs[saved.run.pair] = std::move(saved);
  for (const auto& [begin, end] : finished.ranges())
    runs.erase(runs.lower_bound(begin), runs.lower_bound(end));
}

u64 key_of(u64 subject, const Job& job) {
  Hasher hasher(subject);
  for (const Leg& leg : job.legs) {
    hasher.add(leg.seed)
        .add(static_cast<u64>(leg.end))
        .add(leg.stops_on_meeting() ? 0 : leg.last_step);
  }
  return hasher.add(job.bins).add(stream_version).value();
}

Json runs_json(const std::vector<SavedRun>& runs) {
  Json list = Json::array();
  for (const SavedRun& saved : runs) list.push_back(saved_run_json(saved));
  return list;
}

std::vector<SavedRun> read_runs(const Json& json) {
  std::vector<SavedRun> runs;
  for (const Json& saved : json) {
    const std::vector<u32> observed = unpacked(saved.at(5));
    runs.push_back({{saved.at(0), saved.at(1), saved.at(2), static_cast<u32>(observed.size())},
                    {unpacked(saved.at(3)), unpacked(saved.at(4))},
                    observed});
  }
  return runs;
}

std::string to_bytes(const Checkpoint& checkpoint) {
  Json list = Json::array();
  for (const auto& [key, work] : checkpoint) {
    Json runs = Json::array();
    Json trials = Json::array();
    for (const auto& [pair, saved] : work.runs) runs.push_back(saved_run_json(saved));
    for (const auto& [limit, trial] : work.trials)
      trials.push_back({limit, trial.unsettled, sample_json(trial.sample)});
    list.push_back({key, std::move(runs), std::move(trials)});
  }
  std::string body;
  Json::to_cbor(list, body);
  return header_for(body) + body;
}

std::optional<Checkpoint> read_checkpoint(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(header_for(body))) return std::nullopt;
  Checkpoint checkpoint;
  for (const Json& entry : Json::from_cbor(body)) {
    PartialWork& work = checkpoint[entry.at(0)];
    work.update(read_runs(entry.at(1)), {});
    for (const Json& trial : entry.at(2))
      work.trials[trial.at(0)] = {read_sample(trial.at(2)), trial.at(1)};
  }
  return checkpoint;
}

}  // namespace taumix
