#include "host/base/names.hpp"
#include "host/report/json_parts.hpp"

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

Json method_json(const MethodCheck& checked) {
  const auto& contraction = checked.contraction;
  const bool was_checked = checked.omission.empty();
  Json bounds = Json::array();
  for (const auto& [eps, steps] : checked.bounds)
    bounds.push_back({{"eps", eps}, {"path_coupling", or_null(steps)}});
  return {
      {"method", checked.method.name},
      {"method_kind", name_of(checked.method.kind)},
      {"declared", checked.method.is_declared},
      {"passed", was_checked ? Json(checked.passed()) : Json()},
      {"omission", or_null(checked.omission)},
      {"out_of_reach", checked.is_out_of_reach},
      {"marginals", was_checked && checked.method.has_starts() ? Json(!checked.witness) : Json()},
      {"witness", witness_json(checked.witness)},
      {"disconnected", checked.is_disconnected()},
      {"beta", contraction ? Json(contraction->beta) : Json()},
      {"pair", contraction && contraction->pair ? pair_json(*contraction->pair) : Json()},
      {"diameter", contraction ? Json(contraction->diameter) : Json()},
      {"bounds", bounds},
      {"certificate", domination_json(checked.domination)}};
}

MethodCheck read_method_check(const Json& json) {
  MethodCheck checked;
  checked.method = read_method(json);
  checked.omission = read_optional<std::string>(json.at("omission")).value_or("");
  checked.is_out_of_reach = json.at("out_of_reach");
  if (const Json& fault = json.at("witness"); !fault.is_null()) {
    checked.witness = {read_pair(fault.at("pair")), fault.at("copy") == "x", fault.at("next"),
                       fault.at("under_coupling"), fault.at("under_chain")};
  }
  if (const Json& beta = json.at("beta"); !beta.is_null()) {
    const Json& pair = json.at("pair");
    checked.contraction = {beta, pair.is_null() ? std::nullopt : std::optional(read_pair(pair)),
                           read<u32>(json.at("diameter"))};
  }
  for (const Json& bound : json.at("bounds")) {
    checked.bounds.push_back({read_eps(bound), read_optional<u64>(bound.at("path_coupling"))});
  }
  if (!json.at("certificate").is_null())
    checked.domination = read_domination(json.at("certificate"));
  return checked;
}

}  // namespace

std::string to_json(const CheckResult& result) {
  Json body{{"states", result.states}, {"metric", name_of(result.metric)}};
  append(body, method_json(result));
  Json& methods = body["methods"];
  for (const MethodCheck& checked : result.methods) {
    if (result.methods.size() > 1) methods.push_back(method_json(checked));
  }
  return dump(sealed("check", result.request, result.chain, std::move(body)));
}

CheckResult read_check(const Json& json, const Registry& chains) {
  CheckResult result{read_method_check(json),
                     read_request(json, chains),
                     read_chain(json),
                     read_named(json.at("metric"), {Metric::Hamming, Metric::Moves}),
                     read<u32>(json.at("states")),
                     {}};
  for (const Json& checked : json.at("methods"))
    result.methods.push_back(read_method_check(checked));
  if (result.methods.empty()) result.methods.push_back(read_method_check(json));
  return result;
}

}  // namespace taumix
