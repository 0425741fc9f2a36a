#include "host/cli/usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace taumix::cli {

namespace {

std::string_view role_of(const MethodInfo& method) {
  if (!method.is_certificate()) return "one pair";
  return method.is_declared ? "declared" : "certificate";
}

}  // namespace

std::string synopsis(const ChainType& type) {
  std::vector<std::string> parts;
  for (const OptionInfo& option : type.options) {
    if (option.placeholder.empty()) {
      parts.push_back(fmt::format("[{}]", dashed(option.name)));
    } else {
      const std::string part = fmt::format("{} {}", dashed(option.name), option.placeholder);
      parts.push_back(option.fallback.empty() ? part : fmt::format("[{}]", part));
    }
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string method_table(const ChainType& type) {
  std::string table;
  for (const MethodInfo& method : type.methods) {
    table += fmt::format("  {:<18} {:<12} {}\n", method.name, role_of(method), method.summary);
  }
  return table;
}

}  // namespace taumix::cli
