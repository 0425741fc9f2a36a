#include "host/sampling/sample_json.hpp"

#include "host/base/system_limits.hpp"

namespace taumix {
namespace {

Json histogram_json(const Histogram& histogram, const char* value_name) {
  // The library's containers allocate as they are destroyed, so they cannot survive running out.
  constexpr double bytes_per_bin = 16 * sizeof(Json);
  require_memory(bytes_per_bin * static_cast<double>(histogram.size()), "writing the histogram");
  Json values = Json::array();
  Json counts = Json::array();
  for (const auto& [value, count] : histogram) {
    values.push_back(value);
    counts.push_back(count);
  }
  Json json = Json::object();
  json[value_name] = std::move(values);
  json["count"] = std::move(counts);
  return json;
}

Histogram read_histogram(const Json& json, const char* value_name) {
  const Json& values = json.at(value_name);
  const Json& counts = json.at("count");
  expect(values.size() == counts.size(), "a histogram's lists differ in length");
  Histogram histogram;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Bin bin{read<u64>(values.at(i)), read<u64>(counts.at(i))};
    expect(bin.count > 0 && (i == 0 || bin.value > histogram.back().value),
           "a histogram is out of order, or has an empty bin");
    histogram.push_back(bin);
  }
  return histogram;
}

State read_state(const Json& json) {
  State state;
  for (const Json& value : json) state.push_back(read<u32>(value));
  return state;
}

}  // namespace

void expect(bool condition, const char* otherwise) {
  if (!condition) throw InputError(otherwise);
}

Json starts_json(const std::optional<Starts>& starts) {
  if (starts)
    require_memory(8.0 * sizeof(Json) * static_cast<double>(starts->from.size()),
                   "writing the starts");
  return starts ? Json{{"from", starts->from}, {"to", starts->to}} : Json();
}

std::optional<Starts> read_saved_starts(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Starts{read_state(json.at("from")), read_state(json.at("to"))};
}

Json pairs_json(const PairSet& pairs) {
  Json list = Json::array();
  for (const auto& [begin, end] : pairs.ranges()) list.push_back({begin, end});
  return list;
}

PairSet read_pairs(const Json& json) {
  std::vector<PairRange> ranges;
  for (const Json& range : json) ranges.push_back({read<u64>(range.at(0)), read<u64>(range.at(1))});
  PairSet pairs(ranges);
  expect(pairs.ranges() == ranges, "ranges of pairs overlap, or are out of order");
  return pairs;
}

Json sample_json(const Sample& sample) {
  Json json = Json::object();
  json["finished_pairs"] = pairs_json(sample.finished_pairs());
  const auto& censored = sample.censored_pairs();
  json["censored_pairs"] = censored ? pairs_json(*censored) : Json();
  json["observations"] = histogram_json(sample.observations(), "bin");
  json["histogram"] = histogram_json(sample.histogram(), "time");
  return json;
}

Sample read_sample(const Json& json) {
  const PairSet finished = read_pairs(json.at("finished_pairs"));
  const Json& listed = json.at("censored_pairs");
  const auto censored = listed.is_null() ? std::nullopt : std::optional(read_pairs(listed));
  const Histogram times = read_histogram(json.at("histogram"), "time");
  __uint128_t met = 0;
  for (const Bin& bin : times) met += bin.count;
  expect(censored ? met + censored->size() == finished.size() && (*censored - finished).empty()
                  : met <= finished.size(),
         "the histogram and the censored pairs do not add up to the finished ones");
  return {finished, censored, times, read_histogram(json.at("observations"), "bin")};
}

}  // namespace taumix
