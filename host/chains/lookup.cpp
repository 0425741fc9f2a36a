#include <fmt/format.h>

#include <algorithm>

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
  throw InputError(
      fmt::format("{} must be one of {}; not {}", what, fmt::join(names, ", "), in_quotes(name)));
}

}  // namespace

const MethodInfo& ChainType::method(std::string_view method_name) const {
  return find_named(methods, method_name, fmt::format("--method for {}", name));
}

const ChainType& chain_type(std::string_view name) {
  return find_named(chain_types(), name, "the chain");
}

}  // namespace taumix
