#include "taumix/chains/hypercube.hpp"

#include "host/chains/laws.hpp"
#include "host/chains/state_spaces.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/probe.hpp"

namespace taumix::hypercube {
namespace {

struct Model {
  u32 n;

  explicit Model(Parameters& parameters) : n(parameters.integer("n", 1, max_vertices)) {}

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain{concat("hypercube, n = ", n), n, bit_vectors(n)};
    chain.states.is_transitive = true;
    chain.one_copy = [this](Memory&) {
      return compile_for_enumeration(Walk{n}, plain_layout<u8>());
    };
    chain.probe = [this](const std::optional<Starts>&, Memory&) {
      const Measure<Weight> ones{"the number of ones", {n}, n + u64{1}, binomial_law(n)};
      return make_probe(Walk{n}, plain_layout<u8>(), ones, {State(n)});
    };
    chain.theorems = [this](double eps) { return std::vector{coupon_collector(n, eps)}; };
    return chain;
  }

  Program identity(Memory& /*memory*/) const {
    return compile_pair(Identity<Walk>{{n}}, plain_layout<u8>());
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"hypercube",
       "the lazy random walk on bit vectors",
       "-n 100",
       {{"n", "N", "the number of coordinates"}}},
      {{{"identity", MethodKind::ExtremalPair, "all zeros against all ones"}, &Model::identity}});
}

}  // namespace taumix::hypercube
