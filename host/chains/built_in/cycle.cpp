#include "taumix/chains/cycle.hpp"

#include <algorithm>

#include "host/chains/laws.hpp"
#include "host/chains/state_spaces.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/probe.hpp"

namespace taumix::cycle {
namespace {

struct Model {
  u32 n;

  explicit Model(Parameters& parameters) : n(parameters.integer("n", 1, max_vertices)) {}

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain{concat("cycle, n = ", n), n, numbered_states(n)};
    chain.has_sweeps = false;
    chain.states.far_from = [this](const State& x) { return State{(x[0] + n / 2) % n}; };
    chain.states.is_transitive = true;
    chain.one_copy = [this](Memory&) {
      return compile_for_enumeration(Walk{n}, plain_layout<u32>());
    };
    chain.probe = [this](const std::optional<Starts>&, Memory&) {
      Measure<DistanceFromCenter> distance{
          "the distance from the expected position", {n}, n / 2 + 1};
      distance.law.resize(distance.values);
      for (u32 x = 0; x < n; ++x) distance.law[std::min(x, n - x)] += 1.0 / n;
      return make_probe(Walk{n}, plain_layout<u32>(), distance, {State(1)});
    };
    chain.theorems = [this](double eps) -> std::vector<Theorem> {
      return {{"gambler's ruin", "⌈log₂(1/ε)⌉·⌈n²/2⌉", from_mean_coupling_time(0.25 * n * n, eps)}};
    };
    return chain;
  }

  Program opposite(Memory& /*memory*/) const {
    return compile_pair(Opposite{{n}}, plain_layout<u32>());
  }
  Outlook outlook() const { return {1, 2.0 * n * n}; }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>({"cycle",
                            "the lazy walk around a directed cycle",
                            "-n 52",
                            {{"n", "N", "the number of states"}}},
                           {{{"opposite", MethodKind::ExtremalPair,
                              "from opposite states, one copy moves when the other stays"},
                             &Model::opposite,
                             &Model::outlook}});
}

}  // namespace taumix::cycle
