#include "taumix/chains/ising.hpp"

#include "host/chains/common.hpp"
#include "kernels/compile.hpp"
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
    if (!parameters.flag("simplify") && graph()->dropped().unequal_weights) {
      throw InputError(concat(parameters.graph_name(),
                              " has edges of unequal weight, but ising couples all neighbors "
                              "alike; add --simplify to ignore the weights"));
    }
  }

  State default_start() const override { return State(size()); }
  State far_from(const State& state) const override { return complement(state); }
  std::string fault_in(const State& state) const override { return fault_unless_below(2, state); }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "identity") {
      return compile(Identity<HeatBath<Adjacency>>{{{*graph(), memory}, beta_, field_}},
                     side_by_side<u8>(starts.from, starts.to));
    }
    return with_fastest_adjacency(*graph(), memory, [&]<class View>(View view) {
      return compile(Bounding<View>{{}, {view, beta_, field_}}, std::vector(size(), trit::unknown));
    });
  }

 private:
  std::string model() const override { return concat("ising, β = ", beta_, ", field ", field_); }

  double beta_, field_;
};

}  // namespace

ChainType type() {
  return {.name = "ising",
          .summary = "heat-bath dynamics for the Ising model",
          .example = "--graph torus:16x16 --beta 0.3",
          .options = {graph_option,
                      graph_seed_option,
                      {"beta", "B", "the inverse temperature; negative for an antiferromagnet"},
                      {"field", "H", "the external field, not multiplied by beta", "0"},
                      {"simplify", "", "ignore a file's unequal edge weights"}},
          .methods = {{"bounding", MethodKind::BoundingChain, "each spin plus, minus or unknown"},
                      {"identity", MethodKind::Pair, "the same vertex and coin in both copies"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::ising
