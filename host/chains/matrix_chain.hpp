// What `matrix` and `graph-walk` share: everything but where the matrix comes from.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/chains/common.hpp"
#include "host/chains/weights.hpp"
#include "taumix/transitions.hpp"

namespace taumix::matrix {

class MatrixChain : public NumberedChain {
 public:
  u32 size() const final { return transitions_.size(); }
  const Transitions* matrix() const final { return &transitions_; }
  std::vector<Remark> remarks() const override;
  State far_from(const State& state) const final;
  std::vector<State> remote_states(const State& start) const final;

  std::vector<Theorem> theorems(double eps) const override;
  std::string defect() const override;
  Outlook outlook(std::string_view method) const final;

  Program program(std::string_view method, const Starts& starts, Memory& memory) const final;
  Program one_copy(const State& start, Memory& memory) const final;
  Probe probe(const std::optional<Starts>& starts, Memory& memory) const final;

  static std::vector<MethodInfo> methods();

 protected:
  explicit MatrixChain(Transitions transitions);

  /// ln ε / ln(1 − chance), for pairs that meet with that chance at every step.
  static double geometric_time(double chance, double complement, double eps);

 private:
  /// Empty where it is not known without solving for it.
  virtual std::vector<double> stationary_law() const { return {}; }
  virtual std::optional<WalkRows> walk_rows(Memory& /*memory*/) const { return {}; }
  /// They are built once, when a method first needs them.
  const AliasTable& aliases() const;
  Doeblin doeblin(Memory& memory) const;

  Transitions transitions_;
  WeightTable weights_;
  Overlap overlap_;
  mutable std::mutex building_;
  mutable std::optional<AliasTable> aliases_, rest_;
  mutable WeightTable minima_, rest_weights_;
};

}  // namespace taumix::matrix
