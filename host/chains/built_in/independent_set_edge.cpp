#include "taumix/chains/independent_set_edge.hpp"

#include <cmath>

#include "host/chains/graph_model.hpp"
#include "host/chains/laws.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::independent_set_edge {
namespace {

struct Model : GraphModel {
  std::vector<Edge> edges = graph.edges();

  explicit Model(Parameters& parameters) : GraphModel(parameters) {
    if (edges.empty()) throw InputError("independent-set-edge needs a graph with an edge");
  }

  Chain describe(Parameters& parameters) const {
    Chain chain = outline("independent-set-edge" + on_graph(parameters), independent_sets(graph),
                          layout(), [this](Memory& memory) { return rule(memory); });
    chain.defect = [this]() -> std::string {
      for (u32 v = 0; v < n; ++v) {
        if (graph.degree(v) > 0) continue;
        return concat("vertex ", v, " (counting from 0) has no edge, so no move ever changes it. ",
                      "Remove the isolated vertices, or use another chain, independent-set");
      }
      return {};
    };
    if (graph.min_degree() < 1 || graph.max_degree() > 4) return chain;
    chain.theorems = [this](double eps) -> std::vector<Theorem> {
      return {{"path coupling without drift", "⌈log₂(1/ε)⌉·3n²·|E|",
               from_mean_coupling_time(1.5 * n * n * graph.edge_count(), eps)}};
    };
    return chain;
  }

  Program bounding(Memory& memory) const {
    return compile_process<AnyAdjacency>(Bounding{{}, rule(memory)}, std::vector(n, trit::unknown));
  }
  Program identity(Memory& memory) const {
    return compile_pair(Identity<EdgeMoves>{rule(memory)}, layout());
  }

  Outlook outlook() const {
    // An edge's end is a vertex chosen in proportion to its degree.
    double squares = 0;
    for (u32 v = 0; v < n; ++v) squares += std::pow(graph.degree(v), 2);
    return {4 + squares / (2.0 * graph.edge_count()) / 2};
  }

  EdgeMoves rule(Memory& memory) const {
    return {{graph, memory}, graph.edge_count(), memory.place_derived(edges)};
  }
  static Layout<u8> layout() { return padded<AnyAdjacency>(plain_layout<u8>()); }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"independent-set-edge", "edge moves on independent sets", "--graph torus:16x16",
       graph_options()},
      {{{"bounding", MethodKind::BoundingChain, "each vertex in, out or unknown"},
        &Model::bounding,
        &Model::outlook},
       {{"identity", MethodKind::Pair, "the same edge and move in both copies"},
        &Model::identity,
        &Model::outlook}});
}

}  // namespace taumix::independent_set_edge
