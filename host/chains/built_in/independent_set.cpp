#include "taumix/chains/independent_set.hpp"

#include "host/chains/graph_model.hpp"
#include "host/chains/laws.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::independent_set {
namespace {

struct Model : GraphModel {
  double fugacity;

  explicit Model(Parameters& parameters)
      : GraphModel(parameters), fugacity(parameters.real("fugacity", 0, 1e100)) {
    coin.add_cut(1, fugacity);
  }

  Chain describe(Parameters& parameters) const {
    Chain chain = outline(concat("independent-set, fugacity ", fugacity, on_graph(parameters)),
                          independent_sets(graph), plain_layout<u8>(),
                          [this](Memory& memory) { return Glauber<Adjacency>{{graph, memory}}; });
    if (fugacity != 1 || graph.max_degree() > 2) return chain;
    chain.theorems = [this](double eps) -> std::vector<Theorem> {
      return {{"path coupling without drift", "⌈log₂(1/ε)⌉·4n³",
               from_mean_coupling_time(2.0 * n * n * n, eps)}};
    };
    return chain;
  }

  Program bounding(Memory& memory) const {
    return with_fastest_adjacency(graph, memory, [&]<class View>(View view) {
      return with_coin(
          compile_process<View>(Bounding<View>{{}, {view}}, std::vector(n, trit::unknown)));
    });
  }

  Program identity(Memory& memory) const {
    return with_coin(compile_pair(Identity<Glauber<AnyAdjacency>>{{{graph, memory}}},
                                  padded<AnyAdjacency>(plain_layout<u8>())));
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"independent-set", "Glauber dynamics for the hard-core model",
       "--graph torus:16x16 --fugacity 1",
       graph_options({{"fugacity", "L", "the weight of each vertex in the set", "1"}})},
      {{{"bounding", MethodKind::BoundingChain, "each vertex in, out or unknown"},
        &Model::bounding,
        &Model::single_site},
       {{"identity", MethodKind::Pair, "the same vertex and coin in both copies"},
        &Model::identity,
        &Model::single_site}});
}

}  // namespace taumix::independent_set
