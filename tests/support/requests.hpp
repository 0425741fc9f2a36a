// Requests from short command lines, for the tests and the benchmark.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "host/run/experiment.hpp"

namespace taumix::test {

/// From "CHAIN --option value ...", with the chain's options, --method, --from and --to.
inline Request request(const std::string& line) {
  Request parsed;
  parsed.execution.backend = Backend::Cpu;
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

/// Does what `estimate` does, but for solving the chain and looking for a lag.
inline Result sampled(const Request& request, const Observer& observer = {},
                      const Tuning& tuning = {}) {
  Workspace workspace{.extras = Workspace::Extras::Never, .tuning = tuning};
  Experiment experiment(load_chain(request), request, workspace);
  experiment.run(observer);
  return experiment.result();
}

/// That instance under each method of its chain.
inline std::vector<Request> under_every_method(const std::string& line) {
  std::vector<Request> requests;
  for (const MethodInfo& method : Registry().at(request(line).chain).methods) {
    requests.push_back(request(concat(line, " --method ", method.name)));
  }
  return requests;
}

inline std::vector<Request> example_of_every_method() {
  std::vector<Request> requests;
  const auto add = [&](const std::string& line) {
    std::ranges::copy(under_every_method(line), std::back_inserter(requests));
  };
  for (const ChainType& type : Registry().types()) {
    // `matrix` needs a file, and has the same rules as `graph-walk`.
    if (type.name != "matrix") add(concat(type.name, " ", type.example));
  }
  add(concat("coloring --dynamics heat-bath ", Registry().at("coloring").example));
  return requests;
}

/// "coloring/jerrum/colors=9/graph=torus:16x16"
inline std::string label(const Request& request) {
  std::string text = concat(request.chain, "/", request.method);
  for (const auto& [name, value] : request.options) text += concat("/", name, "=", value);
  return text;
}

}  // namespace taumix::test
