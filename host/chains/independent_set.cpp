#include "taumix/chains/independent_set.hpp"

#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"
#include "taumix/identity.hpp"

namespace taumix::independent_set {
namespace {

class Description final : public IndependentSetChain {
 public:
  explicit Description(Parameters& parameters)
      : IndependentSetChain(parameters), fugacity_(parameters.real("fugacity", 0, 1e100)) {}

  std::vector<Theorem> theorems(double eps) const override {
    if (fugacity_ != 1 || graph()->max_degree() > 2) return {};
    const double n = size();
    return {{"path coupling without drift", "⌈log₂(1/ε)⌉·4n³",
             from_mean_coupling_time(2 * n * n * n, eps)}};
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "identity") {
      return compile(Identity<Glauber<AnyAdjacency>>{{{*graph(), memory}, fugacity_}},
                     padded<AnyAdjacency>(side_by_side<u8>(starts.from, starts.to)));
    }
    return with_fastest_adjacency(*graph(), memory, [&]<class View>(View view) {
      return compile(Bounding<View>{{}, {view, fugacity_}},
                     padded<View>(std::vector(size(), trit::unknown)));
    });
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return compile_for_enumeration(rule(memory), narrowed<u8>(start));
  }

  Probe probe(const std::optional<Starts>& starts, Memory& memory) const override {
    return agreement_probe(*this, rule(memory), starts, memory);
  }

 private:
  Glauber<Adjacency> rule(Memory& memory) const { return {{*graph(), memory}, fugacity_}; }

  std::string model() const override { return concat("independent-set, fugacity ", fugacity_); }

  double fugacity_;
};

}  // namespace

extern ChainType type() {
  return {.name = "independent-set",
          .summary = "Glauber dynamics for the hard-core model",
          .example = "--graph torus:16x16 --fugacity 1",
          .options = {graph_option,
                      graph_format_option,
                      graph_seed_option,
                      {"fugacity", "L", "the weight of each vertex in the set", "1"}},
          .methods = {{"bounding", MethodKind::BoundingChain, "each vertex in, out or unknown"},
                      {"identity", MethodKind::Pair, "the same vertex and coin in both copies"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::independent_set
