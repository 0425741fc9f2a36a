#include "taumix/chains/hypercube.hpp"

#include "host/chains/common.hpp"
#include "host/chains/laws.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"
#include "taumix/identity.hpp"

namespace taumix::hypercube {
namespace {

class Description final : public Chain {
 public:
  explicit Description(Parameters& parameters) : n_(parameters.integer("n", 1, max_vertices)) {}

  std::string title() const override { return concat("hypercube, n = ", n_); }
  u32 size() const override { return n_; }

  State default_start() const override { return State(size()); }
  State far_from(const State& state) const override { return complement(state); }
  std::string fault_in(const State& state) const override { return fault_unless_below(2, state); }
  std::optional<std::vector<State>> all_states(u32 limit) const override {
    return enumerate_states(size(), 2, limit);
  }
  bool is_transitive() const override { return true; }

  std::vector<Theorem> theorems(double eps) const override { return {coupon_collector(n_, eps)}; }

  Program program(std::string_view /*method*/, const Starts& starts,
                  Memory& /*memory*/) const override {
    return compile(Identity<Walk>{{n_}}, side_by_side<u8>(starts.from, starts.to));
  }

  Program one_copy(const State& start, Memory& /*memory*/) const override {
    return compile_for_enumeration(Walk{n_}, narrowed<u8>(start));
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& /*memory*/) const override {
    return make_probe(Walk{n_},
                      Measure<Weight>{"the number of ones", {n_}, n_ + u64{1}, binomial_law(n_)},
                      {default_start(), {}});
  }

 private:
  u32 n_;
};

}  // namespace

extern ChainType type() {
  return {.name = "hypercube",
          .summary = "the lazy random walk on bit vectors",
          .example = "-n 100",
          .options = {{"n", "N", "the number of coordinates"}},
          .methods = {{"identity", MethodKind::ExtremalPair, "all zeros against all ones"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::hypercube
