#include "host/files/json_parts.hpp"

#include <fmt/format.h>

#include <charconv>

#include "host/input/memory_limit.hpp"
#include "host/output/names.hpp"

namespace taumix {
namespace {

Parameters::Value read_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<u64>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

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

std::string hex(u64 hash) { return fmt::format("{:016x}", hash); }

u64 read_hex(const Json& json) {
  const auto text = json.get<std::string>();
  u64 hash = 0;
  std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  expect(hex(hash) == text, "a hash is not 16 hexadecimal digits");
  return hash;
}

double read_eps(const Json& bound) {
  const double eps = bound.at("eps");
  expect(eps > 0 && eps < 1, "an eps is not between 0 and 1");
  return eps;
}

Json chain_json(const Request& request, const ChainSummary& summary) {
  Json parameters = Json::object();
  for (const auto& parameter : summary.parameters) {
    std::visit([&](const auto& value) { parameters[parameter.first] = value; }, parameter.second);
  }
  Json chain{{"name", request.chain},     {"title", summary.title},
             {"size", summary.size},      {"has_sweeps", summary.has_sweeps},
             {"parameters", parameters},  {"hash", hex(summary.hash)},
             {"remarks", Json::object()}, {"graph", nullptr}};
  if (const auto& graph = summary.graph) {
    chain["graph"] = {{"vertices", graph->vertices},
                      {"edges", graph->edges},
                      {"max_degree", graph->max_degree},
                      {"repeats_dropped", graph->dropped.repeats},
                      {"loops_dropped", graph->dropped.loops},
                      {"weights_dropped", graph->dropped.weights != Weights::None},
                      {"directions_dropped", graph->dropped.directions},
                      {"vertex_values_dropped", graph->dropped.vertex_values}};
  }
  for (const Remark& remark : summary.remarks) {
    std::visit([&](const auto& value) { chain[remark.name] = value; }, remark.value);
    chain["remarks"][remark.name] = remark.text;
  }
  return chain;
}

ChainSummary read_chain(const Json& document) {
  const Json& json = document.at("chain");
  ChainSummary chain{
      json.at("title"),         read<u32>(json.at("size")), json.at("has_sweeps"), {}, {}, {},
      read_hex(json.at("hash"))};
  for (const auto& item : json.at("parameters").items()) {
    chain.parameters[item.key()] = read_value(item.value());
  }
  if (const Json& graph = json.at("graph"); !graph.is_null()) {
    chain.graph = {
        read<u32>(graph.at("vertices")),
        read<u32>(graph.at("edges")),
        read<u32>(graph.at("max_degree")),
        {.repeats = read<u64>(graph.at("repeats_dropped")),
         .loops = read<u64>(graph.at("loops_dropped")),
         .weights = read<bool>(graph.at("weights_dropped")) ? Weights::Unequal : Weights::None,
         .directions = graph.at("directions_dropped"),
         .vertex_values = graph.at("vertex_values_dropped")}};
  }
  for (const auto& item : json.at("remarks").items()) {
    chain.remarks.push_back({item.key(), read_value(json.at(item.key())), item.value()});
  }
  expect(chain.size > 0 && (!chain.graph || chain.graph->vertices > 0), "the chain has no size");
  return chain;
}

Request read_request(const Json& document) {
  return to_request(document.at("chain").at("name"), document.at("options").get<Options>());
}

MethodInfo read_method(const Json& document) {
  using enum MethodKind;
  return {document.at("method"),
          read_named(document.at("method_kind"),
                     {Pair, ExtremalPair, BoundingChain, DominatingProcess, StrongStationaryTime}),
          {},
          document.at("declared")};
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
