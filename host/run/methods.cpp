#include "host/run/methods.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/input/starts.hpp"

namespace taumix {

std::vector<MethodInfo> wanted_methods(const Request& request) {
  const ChainType& type = chain_type(request.chain);
  const bool has_starts = request.from || request.to || request.lag;
  if (!request.method.empty()) {
    const MethodInfo& method = type.method(request.method);
    if (has_starts && !method.has_starts()) {
      throw InputError(fmt::format(
          "{} covers all starts, so it takes no --from, --to or --lag; choose a pair method",
          method.name));
    }
    return {method};
  }
  if (has_starts || std::ranges::none_of(type.methods, &MethodInfo::is_certificate)) {
    const auto pair = std::ranges::find_if(type.methods, &MethodInfo::has_starts);
    if (pair == type.methods.end()) throw InputError("this chain has no method that takes starts");
    return {*pair};
  }
  std::vector<MethodInfo> certificates;
  std::ranges::copy_if(type.methods, std::back_inserter(certificates), &MethodInfo::is_certificate);
  return certificates;
}

std::string drop_inapplicable(const Chain& chain, std::vector<MethodInfo>& methods) {
  std::vector<std::string> obstacles;
  std::erase_if(methods, [&](const MethodInfo& method) {
    const std::string obstacle = chain.obstacle(method.name);
    if (!obstacle.empty()) obstacles.push_back(obstacle);
    return !obstacle.empty();
  });
  if (methods.size() > 1) {
    std::erase_if(methods,
                  [&](const MethodInfo& method) { return chain.outlook(method.name).never_meets; });
  }
  return fmt::format("{}", fmt::join(obstacles, "; "));
}

void settle_method(const Chain& chain, const MethodInfo& method, Result& result) {
  result.method = method;
  if (!method.has_starts()) return;
  const Request& request = result.request;
  if (request.lag) {
    const State start =
        request.from ? read_state(chain, "--from", *request.from) : chain.default_start();
    result.starts = {start, start};
    result.scope = Scope::OneStart;
    return;
  }
  result.starts = read_starts(chain, request.from, request.to);
  const bool proved_slowest =
      method.kind == MethodKind::ExtremalPair && result.starts == read_starts(chain);
  if (!proved_slowest) result.scope = Scope::Pair;
}

}  // namespace taumix
