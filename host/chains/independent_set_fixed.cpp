#include "taumix/chains/independent_set_fixed.hpp"

#include <algorithm>
#include <cmath>

#include "host/chains/common.hpp"
#include "host/chains/fixed_size_sets.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"

namespace taumix::independent_set_fixed {
namespace {

class Description final : public IndependentSetChain {
 public:
  explicit Description(Parameters& parameters)
      : IndependentSetChain(parameters),
        k_(parameters.integer("size", 1, size(), "the number of vertices")) {}

  State far_from(const State& state) const override {
    State set(size());
    grow(set, k_, state, 0);
    if (grow(set, k_, state, 1) < k_) {
      throw InputError(concat("a greedy search found no two independent sets of size ", k_,
                              "; if there are, give them with --from and --to"));
    }
    return set;
  }

  std::string fault_in(const State& state) const override {
    std::string fault = IndependentSetChain::fault_in(state);
    const auto members = static_cast<u32>(std::ranges::count(state, 1));
    if (!fault.empty() || members == k_) return fault;
    return concat("its size is ", members, ", not ", k_);
  }

  std::optional<std::vector<State>> all_states(u32 limit) const override {
    return independent_sets_of_size(*graph(), k_, limit);
  }

  /// The size of X∖Y.
  u32 distance(const State& x, const State& y) const override {
    return IndependentSetChain::distance(x, y) / 2;
  }

  std::vector<Theorem> theorems(double eps) const override {
    std::vector<Theorem> theorems;
    for (const u32 factor : {2, 3}) {
      if (slack(factor) <= 0) continue;
      theorems.push_back(
          {factor == 2 ? "swapped coupling" : "matched coupling",
           concat("kn·ln(k/ε)/(n−", factor, "(Δ+1)(k−1))"),
           static_cast<double>(k_) * size() * (std::log(k_) - std::log(eps)) / slack(factor)});
    }
    return theorems;
  }

  bool has_one_state() const override { return k_ == size() && graph()->edge_count() == 0; }

  std::string obstacle(std::string_view method) const override {
    if (method != "birth-death" || slack(2) > 0 || has_one_state()) return {};
    return concat("birth-death needs n > 2(Δ+1)(k−1), which here allows a --size of at most ",
                  (size() - 1) / (2 * (graph()->max_degree() + 1)) + 1);
  }

  Outlook outlook(std::string_view method) const override {
    return {.step_cost = method == "birth-death" ? 2 : 20 + 4 * graph()->mean_degree(),
            .meets_within = slack(2) > 0 ? theorems(0.01).front().steps : 0};
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "birth-death") {
      return compile(BirthDeath{size(), k_, graph()->max_degree()}, {has_one_state() ? 0 : k_});
    }
    Memory host;
    const bool swapped = method == "swapped";
    return compile(Coupling({*graph(), memory}, k_, swapped),
                   Coupling({*graph(), host}, k_, swapped).cells_of(starts.from, starts.to));
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return compile_for_enumeration(Relocation{{*graph(), memory}, k_}, Relocation::cells_of(start));
  }

  Probe probe(const std::optional<Starts>& given, Memory& memory) const override {
    const Starts starts = given ? *given : read_starts(*this);
    return make_probe(Relocation{{*graph(), memory}, k_}, agreement<u32>(starts, memory),
                      {Relocation::cells_of(starts.from), Relocation::cells_of(starts.to)});
  }

 private:
  std::string model() const override { return concat("independent-set-fixed, size ", k_); }

  double slack(u32 factor) const {
    return size() - factor * (graph()->max_degree() + 1.0) * (k_ - 1);
  }

  u32 k_;
};

}  // namespace

extern ChainType type() {
  return {.name = "independent-set-fixed",
          .summary = "moving one vertex of an independent set of fixed size",
          .example = "--graph torus:16x16 --size 10",
          .options = {graph_option,
                      graph_format_option,
                      graph_seed_option,
                      {"size", "K", "the number of vertices in a set"}},
          .methods = {{"birth-death", MethodKind::DominatingProcess,
                       "a walk above any pair's distance; needs n > 2(Δ+1)(k−1)"},
                      {"swapped", MethodKind::Pair,
                       "matched vertices move, blocked targets are paired"},
                      {"matched", MethodKind::Pair, "matched vertices move to the same target"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::independent_set_fixed
