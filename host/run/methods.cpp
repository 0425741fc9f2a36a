#include "host/run/methods.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/chains/starts.hpp"
#include "kernels/hasher.hpp"

namespace taumix {

std::vector<MethodInfo> wanted_methods(const Request& request) {
  const ChainType& type = request.chains.at(request.chain);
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
    const std::string obstacle = chain.outlook(method.name).obstacle;
    if (!obstacle.empty()) obstacles.push_back(obstacle);
    return !obstacle.empty();
  });
  if (methods.size() > 1) {
    std::erase_if(methods,
                  [&](const MethodInfo& method) { return chain.outlook(method.name).never_meets; });
  }
  return fmt::format("{}", fmt::join(obstacles, "; "));
}

u64 hash_of(const Starts& starts) {
  return Hasher().add_array(starts.from).add_array(starts.to).value();
}

std::optional<Starts> adopt_method(const StateSpace& states, const MethodInfo& method, Plan& plan) {
  plan.method = method;
  if (!method.has_starts()) return std::nullopt;
  const Request& request = plan.request;
  const bool is_default = !request.from && !request.to;
  Starts starts;
  if (request.lag) {
    starts.from = is_default ? states.default_start()
                             : read_state(states, "--from", request.from.value_or(""));
    starts.to = starts.from;
    plan.scope = Scope::OneStart;
    plan.start_name =
        states.labels.empty() ? brief_name(starts.from) : state_name(states, starts.from);
  } else {
    starts = read_starts(states, request.from, request.to);
    const bool is_slowest = method.kind == MethodKind::ExtremalPair &&
                            (is_default || starts == states.default_starts());
    if (!is_slowest) plan.scope = Scope::Pair;
  }

  // The chain can make its own starts again, so a file need not grow with them.
  constexpr std::size_t longest_listed = 4096;
  if (!is_default || starts.from.size() <= longest_listed) plan.starts = starts;
  plan.starts_hash = hash_of(starts);
  return starts;
}

}  // namespace taumix
