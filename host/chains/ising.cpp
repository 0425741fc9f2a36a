#include "taumix/chains/ising.hpp"

#include <cmath>

#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"
#include "taumix/identity.hpp"

namespace taumix::ising {
namespace {

constexpr double largest_parameter = 1e6;

class Description final : public GraphChain {
 public:
  explicit Description(Parameters& parameters)
      : GraphChain(parameters),
        beta_(parameters.real("beta", -largest_parameter, largest_parameter)),
        field_(parameters.real("field", -largest_parameter, largest_parameter)) {
    const Dropped& dropped = graph()->dropped();
    require_simple(parameters,
                   {uneven_weights(*graph()),
                    dropped.weight_has_other_name
                        ? "one number on all its edges; if it is the coupling, call it 'weight'"
                        : "",
                    dropped.directions && dropped.weights != Weights::None
                        ? "weights on directed edges, but a coupling has no direction"
                        : "",
                    dropped.vertex_values
                        ? "values on its vertices or its diagonal, which may be fields; --field "
                          "takes one value for all"
                        : ""});
    if (!parameters.flag("simplify")) coupling_ = parameters.use_common_weight();
    if (!(std::abs(beta_ * coupling_) < largest_parameter)) {
      throw InputError(concat("--beta times the edges' weight must be below ", largest_parameter));
    }
  }

  State default_start() const override { return State(size()); }
  State far_from(const State& state) const override { return complement(state); }
  std::vector<State> remote_states(const State& start) const override {
    const Starts ground = ground_states();
    return {far_from(start), ground.from, ground.to};
  }
  std::string fault_in(const State& state) const override { return fault_unless_below(2, state); }
  std::optional<std::vector<State>> all_states(u32 limit) const override {
    return enumerate_states(size(), 2, limit);
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "identity") {
      return compile(Identity<HeatBath<AnyAdjacency>>{{{*graph(), memory}, strength(), field_}},
                     padded<AnyAdjacency>(side_by_side<u8>(starts.from, starts.to)));
    }
    return with_fastest_adjacency(*graph(), memory, [&]<class View>(View view) {
      return compile(Bounding<View>{{}, {view, strength(), field_}},
                     padded<View>(std::vector(size(), trit::unknown)));
    });
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return compile_for_enumeration(rule(memory), narrowed<u8>(start));
  }

  Probe probe(const std::optional<Starts>& starts, Memory& memory) const override {
    return agreement_probe(*this, rule(memory), starts ? *starts : ground_states(), memory);
  }

 private:
  double strength() const { return beta_ * coupling_; }
  HeatBath<Adjacency> rule(Memory& memory) const {
    return {{*graph(), memory}, strength(), field_};
  }

  /// The constant states; or for β < 0, two in which neighbors differ along a breadth-first search.
  Starts ground_states() const {
    State spins(size());
    std::vector<bool> reached(size());
    std::vector<u32> queue;
    for (u32 root = 0, next = 0; strength() < 0 && root < size(); ++root) {
      if (!reached[root]) queue.push_back(root);
      for (reached[root] = true; next < queue.size(); ++next) {
        for (const u32 w : graph()->neighbors(queue[next])) {
          if (reached[w]) continue;
          reached[w] = true;
          spins[w] = spins[queue[next]] ^ 1;
          queue.push_back(w);
        }
      }
    }
    return {spins, complement(spins)};
  }

  std::string model() const override {
    const std::string coupling = coupling_ == 1 ? "" : concat(", coupling ", coupling_);
    return concat("ising, β = ", beta_, coupling, ", field ", field_);
  }

  double beta_, field_;
  double coupling_ = 1;
};

}  // namespace

extern ChainType type() {
  return {
      .name = "ising",
      .summary = "heat-bath dynamics for the Ising model",
      .example = "--graph torus:16x16 --beta 0.3",
      .options = {graph_option,
                  graph_format_option,
                  graph_seed_option,
                  {"beta", "B", "the inverse temperature; negative for an antiferromagnet"},
                  {"field", "H", "the external field, not multiplied by beta", "0"},
                  {"simplify", "", "take every coupling to be 1, whatever the input's weights"}},
      .methods = {{"bounding", MethodKind::BoundingChain, "each spin plus, minus or unknown"},
                  {"identity", MethodKind::Pair, "the same vertex and coin in both copies"}},
      .create = create_chain<Description>};
}

}  // namespace taumix::ising
