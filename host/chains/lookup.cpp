#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/input/text.hpp"
#include "taumix/chain.hpp"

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
    const bool is_described =
        folded(concat(candidate.name, candidate.summary)).find(word) != std::string::npos;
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

std::vector<ChainType>& registry() {
  static std::vector<ChainType> types = built_in_chain_types();
  return types;
}

}  // namespace

std::span<const ChainType> chain_types() { return registry(); }

void add_chain_type(ChainType type) {
  if (std::ranges::count(registry(), type.name, &ChainType::name) > 0) {
    throw InputError(fmt::format("there is already a chain called {}", type.name));
  }
  registry().push_back(std::move(type));
}

const MethodInfo& ChainType::method(std::string_view method_name) const {
  return find_named(methods, method_name, fmt::format("--method for {}", name));
}

const ChainType& chain_type(std::string_view name) {
  return find_named(chain_types(), name, "the chain");
}

}  // namespace taumix
