#include "taumix/chains/cycle.hpp"

#include <algorithm>

#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/error.hpp"

namespace taumix::cycle {
namespace {

class Description final : public NumberedChain {
 public:
  explicit Description(Parameters& parameters) : n_(parameters.integer("n", 1, max_vertices)) {}

  std::string title() const override { return concat("cycle, n = ", n_); }
  u32 size() const override { return n_; }
  State far_from(const State& state) const override { return {(state[0] + n_ / 2) % n_}; }
  bool is_transitive() const override { return true; }

  std::vector<Theorem> theorems(double eps) const override {
    return {{"gambler's ruin", "⌈log₂(1/ε)⌉·⌈n²/2⌉", from_mean_coupling_time(0.25 * n_ * n_, eps)}};
  }
  Outlook outlook(std::string_view /*method*/) const override { return {1, 2.0 * n_ * n_}; }

  Program program(std::string_view /*method*/, const Starts& starts,
                  Memory& /*memory*/) const override {
    return compile(Opposite{{n_}}, side_by_side<u32>(starts.from, starts.to));
  }

  Program one_copy(const State& start, Memory& /*memory*/) const override {
    return compile_for_enumeration(Walk{n_}, start);
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& /*memory*/) const override {
    std::vector<double> law(n_ / 2 + 1);
    for (u32 x = 0; x < n_; ++x) law[std::min(x, n_ - x)] += 1.0 / n_;
    return make_probe(Walk{n_},
                      Measure<DistanceFromCenter>{
                          "the distance from the expected position", {n_}, law.size(), law},
                      {{0}, {}});
  }

 private:
  u32 n_;
};

}  // namespace

extern ChainType type() {
  return {.name = "cycle",
          .summary = "the lazy walk around a directed cycle",
          .example = "-n 52",
          .options = {{"n", "N", "the number of states"}},
          .methods = {{"opposite", MethodKind::ExtremalPair,
                       "from opposite states, one copy moves when the other stays"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::cycle
