#include "host/files/json_parts.hpp"
#include "host/output/names.hpp"

namespace taumix {
namespace {

Json pair_json(const NamedPair& pair) { return {{"x", pair.x}, {"y", pair.y}}; }

Json witness_json(const std::optional<MarginalFault>& fault) {
  if (!fault) return {};
  return {{"pair", pair_json(fault->pair)},
          {"copy", fault->in_first_copy ? "x" : "y"},
          {"next", fault->next},
          {"under_coupling", fault->under_coupling},
          {"under_chain", fault->under_chain}};
}

Json domination_json(const std::optional<Domination>& domination) {
  if (!domination) return {};
  return {{"holds", !domination->first_failure},
          {"first_failure", or_null(domination->first_failure)},
          {"survival", domination->survival},
          {"dbar", domination->dbar}};
}

NamedPair read_pair(const Json& json) { return {json.at("x"), json.at("y")}; }

Domination read_domination(const Json& json) {
  Domination read{json.at("survival"), json.at("dbar"),
                  read_optional<u64>(json.at("first_failure"))};
  expect(
      read.survival.size() == read.dbar.size() && read.first_failure.value_or(0) < read.dbar.size(),
      "the certificate's curves do not match");
  return read;
}

}  // namespace

std::string to_json(const CheckResult& result) {
  const auto& contraction = result.contraction;
  Json bounds = Json::array();
  for (const auto& [eps, steps] : result.bounds)
    bounds.push_back({{"eps", eps}, {"path_coupling", or_null(steps)}});
  return dump(
      sealed("check", result.request, result.chain,
             {{"method", result.method.name},
              {"method_kind", name_of(result.method.kind)},
              {"states", result.states},
              {"passed", result.passed()},
              {"marginals", result.method.has_starts() ? Json(!result.witness) : Json()},
              {"witness", witness_json(result.witness)},
              {"metric", name_of(result.metric)},
              {"disconnected", result.is_disconnected()},
              {"beta", contraction ? Json(contraction->beta) : Json()},
              {"pair", contraction && contraction->pair ? pair_json(*contraction->pair) : Json()},
              {"diameter", contraction ? Json(contraction->diameter) : Json()},
              {"bounds", bounds},
              {"certificate", domination_json(result.domination)}}));
}

CheckResult read_check(const Json& json) {
  CheckResult result;
  result.request = read_request(json);
  result.chain = read_chain(json);
  result.method = read_method(json);
  result.metric = read_named(json.at("metric"), {Metric::Hamming, Metric::Moves});
  result.states = read<u32>(json.at("states"));
  if (const Json& fault = json.at("witness"); !fault.is_null()) {
    result.witness = {read_pair(fault.at("pair")), fault.at("copy") == "x", fault.at("next"),
                      fault.at("under_coupling"), fault.at("under_chain")};
  }
  if (const Json& beta = json.at("beta"); !beta.is_null()) {
    const Json& pair = json.at("pair");
    result.contraction = {beta, pair.is_null() ? std::nullopt : std::optional(read_pair(pair)),
                          read<u32>(json.at("diameter"))};
  }
  for (const Json& bound : json.at("bounds")) {
    result.bounds.push_back({read_eps(bound), read_optional<u64>(bound.at("path_coupling"))});
  }
  if (!json.at("certificate").is_null())
    result.domination = read_domination(json.at("certificate"));
  return result;
}

}  // namespace taumix
