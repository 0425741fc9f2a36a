// The words for enumerations, which the text, the JSON and the command line share.
#pragma once

#include <string>
#include <string_view>

#include "taumix/check.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

constexpr std::string_view name_of(Backend backend) {
  return backend == Backend::Cuda ? "cuda" : "cpu";
}

constexpr std::string_view name_of(GpuExecutor executor) {
  return executor == GpuExecutor::Block ? "block" : "thread";
}

constexpr std::string_view name_of(Scope scope) {
  if (scope == Scope::OneStart) return "one-start";
  return scope == Scope::AllStarts ? "all-starts" : "pair";
}

/// Says what a method of less than all starts does not show.
constexpr std::string_view caveat_of(Scope scope) {
  if (scope == Scope::OneStart) {
    return "This is an estimate and not a certificate. It is for this start alone, and it misses "
           "any well that no run saw, which could raise it by any amount.";
  }
  return "After T(ε) steps the laws from these two starts are within ε of each other. This is not "
         "a bound on the mixing time: other starts may be far slower.";
}

constexpr std::string_view name_of(Standing standing) {
  if (standing == Standing::ShardFinished) return "shard-finished";
  return standing == Standing::Finished ? "finished" : "unfinished";
}

inline std::string name_of(const Shard& shard) {
  return std::to_string(shard.index) + '/' + std::to_string(shard.count);
}

constexpr std::string_view name_of(Metric metric) {
  return metric == Metric::Moves ? "moves" : "hamming";
}

constexpr std::string_view name_of(MethodKind kind) {
  switch (kind) {
    case MethodKind::ExtremalPair:
      return "extremal pair";
    case MethodKind::BoundingChain:
      return "bounding chain";
    case MethodKind::DominatingProcess:
      return "dominating process";
    case MethodKind::StrongStationaryTime:
      return "strong stationary time";
    case MethodKind::Pair:
      break;
  }
  return "pair";
}

/// An extremal pair is just a pair when it is given other starts.
constexpr MethodKind kind_in_scope(const MethodInfo& method, Scope scope) {
  return scope == Scope::AllStarts ? method.kind : MethodKind::Pair;
}

}  // namespace taumix
