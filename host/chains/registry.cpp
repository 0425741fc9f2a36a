#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/base/text.hpp"
#include "taumix/detail/chain.hpp"

namespace taumix {
namespace {

/// Whether one letter added, dropped or changed makes one word of the other.
bool is_one_edit(std::string_view x, std::string_view y) {
  if (x.size() < y.size()) std::swap(x, y);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(x, y).in2 - y.begin());
  if (same == x.size()) return true;
  return x.substr(same + 1) == y.substr(same + (x.size() == y.size() ? 1 : 0));
}

const auto& find_named(const auto& candidates, std::string_view name, std::string_view what) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> likely;
  const std::string word = folded(name);
  for (const auto& candidate : candidates) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
    const bool is_described = folded(concat(candidate.name, candidate.summary)).contains(word);
    if (word.size() > 3 && (is_described || is_one_edit(word, folded(candidate.name)))) {
      likely.push_back(candidate.name);
    }
  }
  const std::string all = fmt::format("{} must be one of {}", what, fmt::join(names, ", "));
  if (name.empty()) throw InputError(all);
  const std::string hint =
      likely.empty() ? "" : fmt::format(". Did you mean {}?", fmt::join(likely, " or "));
  throw InputError(fmt::format("{}; not {}{}", all, in_quotes(name), hint));
}

}  // namespace

Registry::Registry() {
  static const auto built_in =
      std::make_shared<const std::vector<ChainType>>(built_in_chain_types());
  types_ = built_in;
}

const ChainType* Registry::find(std::string_view name) const {
  const auto type = std::ranges::find(*types_, name, &ChainType::name);
  return type == types_->end() ? nullptr : &*type;
}

const ChainType& Registry::at(std::string_view name) const {
  return find_named(*types_, name, "the chain");
}

void Registry::put(ChainType type) {
  std::vector<ChainType> types = *types_;
  const auto same = std::ranges::find(types, type.name, &ChainType::name);
  (same == types.end() ? types.emplace_back() : *same) = std::move(type);
  types_ = std::make_shared<const std::vector<ChainType>>(std::move(types));
}

const MethodInfo& ChainType::method(std::string_view method_name) const {
  return find_named(methods, method_name, fmt::format("--method for {}", name));
}

}  // namespace taumix
