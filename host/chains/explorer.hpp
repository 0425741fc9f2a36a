// Turns a rule into a matrix, by enumerating the moves of the same code that the kernels run.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "taumix/detail/chain.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/program.hpp"
#include "taumix/detail/script.hpp"
#include "taumix/detail/transitions.hpp"

namespace taumix {

/// Whether an enumeration takes the cuts that the kernels use, or the model's own before rounding.
enum class Cuts : u8 { Rounded, Unrounded };

/// Rarer steps are raised to this, so that none underflows and cuts a state off. That moves π by
/// less than double precision does, on any chain that mixes soon enough to be solved.
inline constexpr double least_probability = 1e-36;

/// Numbers the arrays of cells that it is given or that it reaches.
class Explorer {
 public:
  /// Begins with these states as number 0, unless the program has a start. Throws TooLarge once it
  /// has spent `work`, which counts about a nanosecond as 1.
  Explorer(Program program, const Starts& first, double work, Cuts cuts = Cuts::Rounded);

  u32 add(const Starts& states) { return intern(program_.encode(states).words); }
  u32 size() const { return static_cast<u32>(cells_.size()); }
  State state(u32 index) const;
  /// Whether a method has met there.
  bool has_met(u32 index) const { return met_[index]; }

  std::vector<Entry> successors(u32 index);

  /// Refuses at once if so many calls of `successors` would cost too much even without `more`.
  void require_work_for(double states) const;
  /// The same, judging by the work so far.
  void require_work_to_finish(double fraction_done) const;
  /// From now on every state that is reached will be explored, unless it has met. So `successors`
  /// refuses as soon as the states found so far would cost too much.
  void expect_to_explore_all();

 private:
  u32 intern(const std::vector<u64>& cells);
  double step_cost() const;
  void budget_for(std::vector<u64> cells);

  Program program_;
  std::vector<double> b_law_;
  double work_, work_left_;
  bool explores_all_ = false;
  double least_total_work_ = 0;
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
  double rounding = 0;  // the most by which a row can differ from the model's, in total variation
};

/// Throws TooLarge.
EnumeratedChain enumerate_chain(const Chain& chain, u32 most_states, double work,
                                Cuts cuts = Cuts::Rounded);

/// P[T > t] of a method's start, for t from 0 to `steps`. Throws TooLarge.
std::vector<double> exact_survival(const Program& program, u32 steps, double work);

}  // namespace taumix
