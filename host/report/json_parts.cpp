#include "host/report/json_parts.hpp"

#include <fmt/format.h>

#include <charconv>

#include "host/base/names.hpp"

namespace taumix {
namespace {

Parameters::Value read_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<u64>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

}  // namespace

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
  if (summary.tables_hash) chain["tables_hash"] = hex(*summary.tables_hash);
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
  if (json.contains("tables_hash")) chain.tables_hash = read_hex(json.at("tables_hash"));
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

Request read_request(const Json& document, const Registry& chains) {
  return to_request(document.at("chain").at("name"), document.at("options").get<Options>(), chains);
}

MethodInfo read_method(const Json& document) {
  using enum MethodKind;
  return {document.at("method"),
          read_named(document.at("method_kind"),
                     {Pair, ExtremalPair, BoundingChain, DominatingProcess, StrongStationaryTime}),
          {},
          document.at("declared")};
}

}  // namespace taumix
