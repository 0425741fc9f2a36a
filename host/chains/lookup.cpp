#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/input/text.hpp"
#include "taumix/chain.hpp"

namespace taumix {
namespace {

const auto& find_named(const auto& candidates, std::string_view name, std::string_view what) {
  std::vector<std::string_view> names;
  for (const auto& candidate : candidates) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
  }
  throw InputError(fmt::format("{} must be one of {}{}", what, fmt::join(names, ", "),
                               name.empty() ? "" : "; not " + in_quotes(name)));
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
