#include <algorithm>

#include "host/report/json_parts.hpp"

namespace taumix {

std::string to_json(const ExactResult& result) {
  Json bounds = Json::array();
  for (const ExactBound& bound : result.bounds) {
    bounds.push_back(
        {{"eps", bound.eps},
         {"exact", or_null(bound.time)},
         {"approximate", bound.approximate},
         {"slowest_start", bound.time ? Json(result.states[bound.slowest_start]) : Json()}});
  }
  Json curve{{"time", Json::array()}, {"d", Json::array()}, {"dbar", Json::array()}};
  for (const auto& [time, d, dbar] : result.curve) {
    curve["time"].push_back(time);
    curve["d"].push_back(d);
    curve["dbar"].push_back(or_null(dbar));
  }
  return dump(sealed("exact", result.request, result.chain,
                     {{"states", result.states.empty() ? Json() : Json(result.states.size())},
                      {"from", or_null(result.request.from)},
                      {"bounds", bounds},
                      {"shortfall", or_null(result.shortfall)},
                      {"curve", curve},
                      {"state_names", result.states},
                      {"pi", result.stationary}}));
}

ExactResult read_exact(const Json& json, const Registry& chains) {
  ExactResult result{read_request(json, chains),
                     read_chain(json),
                     json.at("state_names"),
                     json.at("pi"),
                     {},
                     {},
                     read_optional<std::string>(json.at("shortfall")).value_or("")};
  expect(result.stationary.empty() || result.stationary.size() == result.states.size(),
         "pi and the states differ in number");

  const Json& curve = json.at("curve");
  for (std::size_t i = 0; i < curve.at("time").size(); ++i) {
    result.curve.push_back({read<u64>(curve.at("time").at(i)), curve.at("d").at(i),
                            read_optional<double>(curve.at("dbar").at(i))});
  }
  for (const Json& bound : json.at("bounds")) {
    const auto time = read_optional<u64>(bound.at("exact"));
    const auto start =
        !time ? result.states.begin()
              : std::ranges::find(result.states, read<std::string>(bound.at("slowest_start")));
    expect(!time || start != result.states.end(), "a slowest start is no state");
    result.bounds.push_back({read_eps(bound), time, bound.at("approximate"),
                             static_cast<u32>(start - result.states.begin())});
  }
  return result;
}

}  // namespace taumix
