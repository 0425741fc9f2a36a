// Small instances that between them reach every compiled variant of every method.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "tests/support/requests.hpp"

namespace taumix::test {

inline std::vector<Request> every_variant() {
  std::vector<Request> requests;
  const auto add = [&](const std::string& line) {
    std::ranges::copy(under_every_method(line), std::back_inserter(requests));
  };
  for (const char* graph : {"cube:3", "torus:3x3", "complete:7", "grid:2x3", "complete:6"}) {
    for (const char* chain : {"coloring --colors 16", "coloring --colors 15 --dynamics heat-bath",
                              "independent-set --fugacity 0.3", "ising --beta -0.1 --field 0.2"}) {
      add(concat(chain, " --graph ", graph));
    }
  }
  add("coloring --colors 64 --graph tree:2,2");
  add("ising --beta 0.05 --graph bipartite:2x19");
  add("independent-set-edge --graph grid:2x3");
  add("independent-set-edge --graph bipartite:1x6");
  add("independent-set-fixed --graph cycle:70 --size 4");
  add("move-to-top -n 9");
  add("transpositions -n 7");
  add("adjacent-transpositions -n 4");
  add("riffle -n 33");
  add("hypercube -n 11");
  add("cycle -n 7");
  add("graph-walk --graph path:4 --lazy");
  add("graph-walk --graph complete:5 --lazy");
  for (const char* method : {"identity", "jerrum", "disagreement-bits"}) {
    requests.push_back(request(concat("coloring --graph path:5 --colors 300 --method ", method)));
  }
  requests.push_back(request("coloring --graph path:5 --colors 40000 --method identity"));
  return requests;
}

/// A name that GoogleTest accepts.
inline std::string test_name(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return text;
}

inline std::string name_by_label(const testing::TestParamInfo<Request>& info) {
  return test_name(label(info.param));
}

/// Where pairs run, and how.
struct Machine {
  std::optional<Backend> backend;
  u32 threads = 0;
  u64 batch_pairs = 0, step_budget = 0;
  bool shared_memory = true;
  std::optional<GpuExecutor> executor;
  std::optional<bool> claims;
};

inline Result sampled_on(const Machine& machine, Request request) {
  request.execution = {machine.backend, machine.threads, machine.executor};
  return sampled(request, {},
                 {.batch_pairs = machine.batch_pairs,
                  .step_budget = machine.step_budget,
                  .shared_memory = machine.shared_memory,
                  .claims = machine.claims});
}

/// A cap spares the pilot.
inline Sample sample_of(Request request, u64 pairs, u64 cap, const Machine& machine) {
  request.pairs = pairs;
  request.max_steps = cap;
  return sampled_on(machine, request).sample;
}

}  // namespace taumix::test
