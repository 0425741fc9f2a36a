#include "taumix/chains/independent_set_edge.hpp"

#include <cmath>

#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"
#include "taumix/identity.hpp"

namespace taumix::independent_set_edge {
namespace {

class Description final : public IndependentSetChain {
 public:
  explicit Description(Parameters& parameters)
      : IndependentSetChain(parameters), edges_(graph()->edges()) {
    if (edges_.empty()) throw InputError("independent-set-edge needs a graph with an edge");
  }

  std::vector<Theorem> theorems(double eps) const override {
    if (graph()->min_degree() < 1 || graph()->max_degree() > 4) return {};
    const double n = size();
    return {{"path coupling without drift", "⌈log₂(1/ε)⌉·3n²·|E|",
             from_mean_coupling_time(1.5 * n * n * graph()->edge_count(), eps)}};
  }

  std::string defect() const override {
    for (u32 v = 0; v < size(); ++v) {
      if (graph()->degree(v) == 0) {
        return concat("vertex ", v, " (counting from 0) has no edge, so no move ever changes it. ",
                      "Remove the isolated vertices, or use another chain, independent-set");
      }
    }
    return {};
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    const EdgeMoves chain = rule(memory);
    if (method == "identity") {
      return compile(Identity<EdgeMoves>{chain},
                     padded<AnyAdjacency>(side_by_side<u8>(starts.from, starts.to)));
    }
    return compile(Bounding{{}, chain}, padded<AnyAdjacency>(std::vector(size(), trit::unknown)));
  }

  Outlook outlook(std::string_view /*method*/) const override {
    // An edge's end is a vertex chosen in proportion to its degree.
    double squares = 0;
    for (u32 v = 0; v < size(); ++v) squares += std::pow(graph()->degree(v), 2);
    return {.step_cost = 4 + squares / (2.0 * graph()->edge_count()) / 2};
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return compile_for_enumeration(rule(memory), padded<AnyAdjacency>(narrowed<u8>(start)));
  }

  Probe probe(const std::optional<Starts>& starts, Memory& memory) const override {
    const Starts states = starts ? *starts : read_starts(*this);
    return make_probe(rule(memory), agreement<u8>(states, memory),
                      {padded<AnyAdjacency>(states.from), padded<AnyAdjacency>(states.to)});
  }

 private:
  EdgeMoves rule(Memory& memory) const {
    return {{*graph(), memory}, graph()->edge_count(), memory.place(edges_)};
  }

  std::string model() const override { return "independent-set-edge"; }

  std::vector<Edge> edges_;
};

}  // namespace

extern ChainType type() {
  return {.name = "independent-set-edge",
          .summary = "edge moves on independent sets",
          .example = "--graph torus:16x16",
          .options = {graph_option, graph_format_option, graph_seed_option},
          .methods = {{"bounding", MethodKind::BoundingChain, "each vertex in, out or unknown"},
                      {"identity", MethodKind::Pair, "the same edge and move in both copies"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::independent_set_edge
