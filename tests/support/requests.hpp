// Requests from short command lines, for the tests and the benchmark.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "taumix/estimate.hpp"

namespace taumix::test {

/// From "CHAIN --option value ...", with the chain's options, --method, --from and --to.
inline Request request(const std::string& line) {
  Request parsed;
  parsed.execution.backend = Backend::Cpu;
  parsed.exact_if_cheap = false;
  std::istringstream words(line);
  words >> parsed.chain;
  for (std::string name; words >> name;) {
    name.erase(0, name.find_first_not_of('-'));
    std::string value;
    if (name != "lazy" && name != "simplify" && name != "normalize" && name != "transpose")
      words >> value;
    if (name == "method") {
      parsed.method = value;
    } else if (name == "from") {
      parsed.from = value;
    } else if (name == "to") {
      parsed.to = value;
    } else {
      parsed.options[name] = value;
    }
  }
  return parsed;
}

/// That instance under each method of its chain.
inline std::vector<Request> under_every_method(const std::string& line) {
  std::vector<Request> requests;
  for (const MethodInfo& method : chain_type(request(line).chain).methods) {
    requests.push_back(request(concat(line, " --method ", method.name)));
  }
  return requests;
}

inline std::vector<Request> example_of_every_method() {
  std::vector<Request> requests;
  const auto add = [&](const std::string& line) {
    std::ranges::copy(under_every_method(line), std::back_inserter(requests));
  };
  for (const ChainType& type : chain_types()) {
    // `matrix` needs a file, and has the same rules as `graph-walk`.
    if (type.name != "matrix") add(concat(type.name, " ", type.example));
  }
  add(concat("coloring --dynamics heat-bath ", chain_type("coloring").example));
  return requests;
}

/// "coloring/jerrum/colors=9/graph=torus:16x16"
inline std::string label(const Request& request) {
  std::string text = concat(request.chain, "/", request.method);
  for (const auto& [name, value] : request.options) text += concat("/", name, "=", value);
  return text;
}

}  // namespace taumix::test
