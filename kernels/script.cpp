#include "taumix/detail/script.hpp"

#include <algorithm>
#include <stdexcept>

#include "taumix/detail/error.hpp"

namespace taumix {

bool Script::next_path() {
  while (!path_.empty() && ++path_.back().taken == path_.back().options) path_.pop_back();
  depth_ = 0;
  draws_.clear();
  probability_ = 1;
  return !path_.empty();
}

double Script::estimated_paths() const {
  double paths = 1;
  for (const Choice& choice : path_) paths *= choice.options;
  return paths;
}

double Script::fewest_paths() const {
  double paths = 1;
  for (const Draw& draw : draws_) paths *= draw.outcomes;
  return paths;
}

u32 Script::choose(u32 options) {
  constexpr std::size_t deepest = 1'000'000;
  if (depth_ == deepest) {
    throw TooLarge("a step draws too often to enumerate; in a rejection loop, use more.retry");
  }
  if (depth_ == path_.size()) path_.push_back({0, options});
  return path_[depth_++].taken;
}

u32 Script::below(std::size_t index, u32 range, bool is_retry) {
  if (index < draws_.size()) return static_cast<u32>(draws_[index].least);

  std::vector<u64> tried;
  for (std::size_t i = index; is_retry && i > 0 && draws_[i - 1].is_retry; --i) {
    tried.push_back(draws_[i - 1].least);
  }
  if (tried.size() >= range) throw std::logic_error("a rule's rejection loop can never end");
  const auto options = static_cast<u32>(range - tried.size());
  u32 value = choose(options);
  probability_ /= options;
  std::ranges::sort(tried);
  for (const u64 earlier : tried) value += u32{earlier <= value};
  draws_.push_back({value, value, is_retry, is_retry ? 1 : range});
  return value;
}

std::size_t Script::up_to(std::size_t index, u64 last) {
  if (index == draws_.size()) draws_.push_back({0, last, false});
  return index;
}

bool Script::at_most(std::size_t index, u64 limit) {
  Draw& draw = draws_[index];
  if (limit < draw.least || limit >= draw.most) return limit >= draw.most;

  const auto width = [&] { return static_cast<double>(draw.most - draw.least) + 1; };
  const double before = width();
  const bool outcome = choose(2) == 0;
  ++draw.outcomes;
  if (outcome) {
    draw.most = limit;
  } else {
    draw.least = limit + 1;
  }
  probability_ *= width() / before;
  return outcome;
}

}  // namespace taumix
