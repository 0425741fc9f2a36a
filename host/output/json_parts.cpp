#include "host/output/json_parts.hpp"

#include <fmt/format.h>

#include "taumix/output.hpp"

namespace taumix {
namespace {

Json chain_json(const Request& request, const ChainSummary& summary) {
  Json parameters = Json::object();
  for (const auto& parameter : summary.parameters) {
    std::visit([&](const auto& value) { parameters[parameter.first] = value; }, parameter.second);
  }
  Json chain{{"name", request.chain},
             {"title", summary.title},
             {"size", summary.size},
             {"parameters", parameters},
             {"graph", nullptr}};
  if (const auto& graph = summary.graph) {
    chain["graph"] = {{"vertices", graph->vertices},
                      {"edges", graph->edges},
                      {"max_degree", graph->max_degree},
                      {"repeats_dropped", graph->dropped.repeats},
                      {"loops_dropped", graph->dropped.loops},
                      {"weights_dropped", graph->dropped.weights != Weights::None}};
  }
  for (const Remark& remark : summary.remarks) {
    std::visit([&](const auto& value) { chain[remark.name] = value; }, remark.value);
  }
  return chain;
}

}  // namespace

std::string version() { return TAUMIX_VERSION; }

std::string to_document(std::string_view kind, const Request& request, const ChainSummary& chain,
                        const Json& body) {
  Json document{{"format", result_format},
                {"version", version()},
                {"kind", kind},
                {"chain", chain_json(request, chain)}};
  document.update(body);

  // A line for each key: indenting throughout would give every number of an array its own.
  std::vector<std::string> lines;
  for (const auto& item : document.items()) {
    lines.push_back(fmt::format("  \"{}\": {}", item.key(),
                                item.value().dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace taumix
