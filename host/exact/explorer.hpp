// Turns a rule into a matrix, by enumerating the moves of the same code that the kernels run.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/program.hpp"
#include "taumix/chain.hpp"
#include "taumix/error.hpp"
#include "taumix/random/script.hpp"
#include "taumix/transitions.hpp"

namespace taumix {

/// An instance is beyond what can be enumerated or solved.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// Numbers the arrays of cells that it is given or that it reaches.
class Explorer {
 public:
  /// Throws TooLarge once it has spent `work`, which counts about a nanosecond as 1.
  Explorer(Program program, double work);

  /// The number of another start of the same rule.
  u32 add(const Program& start);
  u32 size() const { return static_cast<u32>(cells_.size()); }
  std::string_view cells(u32 index) const { return *cells_[index]; }
  /// Whether a method has met there.
  bool has_met(u32 index) const { return met_[index]; }

  std::vector<Entry> successors(u32 index);

  /// Refuses at once if so many calls of `successors` would cost too much even without `more`.
  void require_work_for(double states) const;
  /// The same, judging by the work so far.
  void require_work_to_finish(double fraction_done) const;

 private:
  u32 intern(const std::vector<u64>& cells, bool met);
  double step_cost() const;

  Program program_;
  std::vector<double> b_law_;
  double work_, work_left_;
  Script script_;
  std::string key_;
  std::unordered_map<std::string, u32> numbers_;
  std::vector<const std::string*> cells_;
  std::vector<bool> met_;
};

/// A chain with all its states in a list.
struct EnumeratedChain {
  std::vector<State> states;
  Transitions transitions;
};

/// Throws TooLarge.
EnumeratedChain enumerate_chain(const Chain& chain, u32 most_states, double work);

/// P[T > t] of a method's start, for t from 0 to `steps`. Throws TooLarge.
std::vector<double> exact_survival(const Program& program, u32 steps, double work);

}  // namespace taumix
