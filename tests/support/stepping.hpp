// Drives a rule by hand, for comparing it with a plain model of the same step.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "taumix/detail/program.hpp"
#include "taumix/detail/script.hpp"

namespace taumix::test {

template <Rule R>
class Stepper {
 public:
  Stepper(R rule, std::vector<typename R::Cell> start)
      : rule_(rule), draws_(to_draws(rule.draws())), cells_(std::move(start)) {}

  const std::vector<typename R::Cell>& cells() const { return cells_; }

  /// Every outcome is equally likely here, whatever its real probability.
  Move random_move(u32 cuts = 0) {
    const auto a = static_cast<u32>(random_() % draws_.a_range);
    return {a, static_cast<u32>(random_() % (draws_.b_range + cuts))};
  }

  void apply(Move move) {
    const CellArray array{cells_.data()};
    take_step(rule_, move, array, SpareWords<Philox>({1, 0, step_++}, Purpose::More));
  }

 private:
  R rule_;
  Draws draws_;
  std::vector<typename R::Cell> cells_;
  std::mt19937_64 random_{1};
  u64 step_ = 0;
};

/// The same for a compiled rule that takes nothing from `more`.
class ProgramStepper {
 public:
  ProgramStepper(Program program, const Starts& starts)
      : program_(std::move(program).starting_at(starts)) {}

  Starts states() const {
    return program_.decode(program_.start.words.data(), program_.start.count);
  }
  bool has_cells_of(const Starts& states) const {
    return program_.encode(states).words == program_.start.words;
  }
  u64 first_word() const { return program_.start.words[0]; }

  Move random_move() {
    return {static_cast<u32>(random_() % program_.draws.a_range),
            static_cast<u32>(random_() % program_.draws.b_range)};
  }

  void apply(Move move) {
    Script script;
    program_.code.follow_script(program_.rule.get(), move, script, program_.start.words.data(),
                                program_.start.count);
  }

 private:
  Program program_;
  std::mt19937_64 random_{1};
};

/// The i-th smallest member that only `left` has trades places with the i-th that only `right` has.
template <class Set>
u32 swapped_image(u32 value, const Set& left, const Set& right) {
  std::vector<u32> only_left;
  std::vector<u32> only_right;
  std::ranges::set_difference(left, right, std::back_inserter(only_left));
  std::ranges::set_difference(right, left, std::back_inserter(only_right));
  for (std::size_t i = 0; i < std::min(only_left.size(), only_right.size()); ++i) {
    if (value == only_left[i]) return only_right[i];
    if (value == only_right[i]) return only_left[i];
  }
  return value;
}

}  // namespace taumix::test
