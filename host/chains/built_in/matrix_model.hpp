// What `matrix` and `graph-walk` share: everything but where the matrix comes from.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/chains/weights.hpp"
#include "taumix/detail/chain.hpp"

namespace taumix::matrix {

class MatrixModel {
 public:
  /// The walk on a graph has a simpler way to draw a step, and a known stationary law.
  explicit MatrixModel(Transitions transitions, const Graph* walked = nullptr, bool lazy = false);

  template <class Model>
  static std::vector<MethodRow<Model>> methods() {
    using enum MethodKind;
    return {{{"grand", BoundingChain, "all states at once, each with its own draw"},
             &Model::grand,
             &Model::grand_outlook},
            {{"grand-shared", BoundingChain, "all states with one draw; may never meet"},
             &Model::grand_shared,
             &Model::grand_shared_outlook},
            {{"optimal", MethodKind::Pair, "the best chance of meeting at each step"},
             &Model::optimal,
             &Model::optimal_outlook},
            {{"doeblin", MethodKind::Pair, "together with the weight of the column minima"},
             &Model::doeblin,
             &Model::pair_outlook},
            {{"independent", MethodKind::Pair, "separate draws"},
             &Model::independent,
             &Model::pair_outlook},
            {{"shared", MethodKind::Pair, "one draw for both; may never meet"},
             &Model::shared,
             &Model::pair_outlook}};
  }

 protected:
  Chain outline(std::string title, std::span<const std::string> labels) const;
  /// Solves (1 − chance)^t = ε, for pairs that meet with that chance at every step.
  static double geometric_time(double chance, double complement, double eps);

  const Graph* walked_;
  bool lazy_;

 private:
  Program grand(Memory& memory) const;
  Program grand_shared(Memory& memory) const;
  Program optimal(Memory& memory) const;
  Program doeblin(Memory& memory) const;
  Program independent(Memory& memory) const;
  Program shared(Memory& memory) const;

  double row_length() const { return static_cast<double>(weights_.entry_count()) / size_; }
  double draw_cost() const;
  Outlook grand_outlook() const { return {4 * draw_cost()}; }
  /// Under a shared draw many copies may stay apart for good; otherwise few do for long.
  Outlook grand_shared_outlook() const { return {draw_cost() * size_ / 2}; }
  Outlook optimal_outlook() const { return {2 * draw_cost() + 2 * row_length()}; }
  Outlook pair_outlook() const { return {2 * draw_cost()}; }

  std::vector<Remark> remarks() const;
  Probe probe(Memory& memory) const;
  Program with_own_draws(Memory& memory, const auto& use) const;

  Transitions transitions_;
  u32 size_ = transitions_.size();
  WeightTable weights_;
  Overlap overlap_;
  // The rest is built once, when a method first needs it.
  mutable std::mutex building_;
  mutable std::optional<AliasTable> aliases_, rest_;
  mutable WeightTable minima_, rest_weights_;
};

}  // namespace taumix::matrix
