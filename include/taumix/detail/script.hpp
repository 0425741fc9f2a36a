// Enumerates a rule's state-dependent draws in place of making them. The rule is run once for each
// path through its tree of choices.
#pragma once

#include <cstddef>
#include <vector>

#include "taumix/rule/portable.hpp"

namespace taumix {

class Script {
 public:
  /// Of the path so far.
  double probability() const { return probability_; }
  /// How many choices the path has made, and how many paths there are if all are like it.
  std::size_t choices() const { return depth_; }
  double estimated_paths() const;
  /// A cautious count of the paths, from the outcomes that this one has shown each draw to have.
  double fewest_paths() const;
  /// Moves on to the next path. After the last it returns false, and is ready for another tree.
  bool next_path();

  // `index` counts a rule's draws. A copy of `more` asks for the same ones again.
  u32 below(std::size_t index, u32 range, bool is_retry);
  std::size_t up_to(std::size_t index, u64 last);  // returns the index
  bool at_most(std::size_t index, u64 limit);

 private:
  struct Choice {
    u32 taken, options;
  };
  /// What the path has revealed of one draw.
  struct Draw {
    u64 least, most;
    bool is_retry;
    u32 outcomes = 1;
  };

  u32 choose(u32 options);

  std::vector<Choice> path_;
  std::size_t depth_ = 0;
  std::vector<Draw> draws_;
  double probability_ = 1;
};

/// Stands in for SpareWords. Rules are compiled for the GPU too, but never run there with this.
class ScriptedWords {
 public:
#ifdef __CUDA_ARCH__
#define TAUMIX_ON_HOST(call) 0
#else
#define TAUMIX_ON_HOST(call) call
#endif

  struct Uniform {
    Script* script;
    std::size_t index;

    TAUMIX_HD bool at_most([[maybe_unused]] u64 limit) const {
      return TAUMIX_ON_HOST(script->at_most(index, limit));
    }
  };

  explicit ScriptedWords(Script& script) : script_(&script) {}

  TAUMIX_HD u32 below([[maybe_unused]] u32 range) {
    return TAUMIX_ON_HOST(script_->below(used_++, range, false));
  }
  TAUMIX_HD u32 retry([[maybe_unused]] u32 range) {
    return TAUMIX_ON_HOST(script_->below(used_++, range, true));
  }
  TAUMIX_HD Uniform up_to([[maybe_unused]] u64 last) {
    return {script_, TAUMIX_ON_HOST(script_->up_to(used_++, last))};
  }
#undef TAUMIX_ON_HOST

 private:
  Script* script_;
  std::size_t used_ = 0;
};

}  // namespace taumix
