// Powers of a transition matrix, and the distances that they give.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/exact/dense.hpp"
#include "taumix/detail/transitions.hpp"

namespace taumix {

/// Every operation spends from an allowance of work, and throws TooLarge once that is used up. Work
/// counts about a nanosecond of one core as 1, so that limits are the same on every machine.
class Powers {
 public:
  /// The chain must have one closed class, for π to be defined.
  Powers(const Transitions& transitions, u32 threads, double work);

  Dense identity() const;
  Dense stationary_law(std::span<const u32> closed_class, bool transitive);

  /// From all rows of P^t to all rows of P^(t+1). `spare` is a buffer of the same shape.
  void step_all(Dense& power, Dense& spare);
  /// One step from each of any number of laws.
  Dense step_each(const Dense& laws);
  Dense product(const Dense& laws, const Dense& power);

  double step_all_cost() const;
  double square_cost() const;

  /// The distance of each of those rows from `law`.
  std::vector<double> distances(const Dense& laws, std::span<const u32> rows,
                                std::span<const double> law);

  /// dbar from all rows of a power. It spends from `allowance` instead, and gives up if that is not
  /// enough. `center` is any law near the rows.
  std::optional<double> diameter(const Dense& power, std::span<const double> center,
                                 bool transitive, double& allowance) const;

 private:
  void spend(double work);

  const Transitions& transitions_;
  u32 threads_;
  double work_left_;
};

}  // namespace taumix
