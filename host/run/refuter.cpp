#include "host/run/refuter.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "taumix/check.hpp"
#include "taumix/detail/stop.hpp"

namespace taumix {
namespace {

constexpr CheckLimits quick{.states = 128, .work = 1e8};
constexpr u32 smallest_ceiling = 2;
constexpr u32 largest_ceiling = 6;

Refutation in_words(const CheckResult& checked, const ChainSummary& instance) {
  const auto sentence = [&](std::string_view claim, const std::string& fact) {
    return fmt::format(
        "The method {} is declared to be a {}, but it is none, so it gives no bound. For {}{}, {}.",
        checked.method.name, claim, instance.title,
        instance.graph ? " on " + counted(instance.graph->vertices, "vertex", "vertices") : "",
        fact);
  };
  Refutation refutation;
  if (const auto& fault = checked.witness) {
    refutation.as_certificate = refutation.as_coupling =
        sentence("coupling", fmt::format("from {} and {} one copy does not move as the chain does",
                                         fault->pair.x, fault->pair.y));
  } else if (checked.domination && checked.domination->first_failure) {
    const u64 time = *checked.domination->first_failure;
    refutation.as_certificate =
        sentence("certificate",
                 fmt::format("P[T > {0}] = {1:.6g} is below dbar({0}) = {2:.6g}", time,
                             checked.domination->survival[time], checked.domination->dbar[time]));
  }
  return refutation;
}

}  // namespace

std::optional<Refutation> Refuter::test_instance(const LoadedChain& loaded,
                                                 const MethodInfo& method) {
  const std::pair key(loaded.summary.hash ^ loaded.chain.tables_hash, method.name);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  Request one_thread;
  one_thread.execution.threads = 1;
  try {
    return known_[key] =
               in_words(check(loaded.chain, {&method, 1}, one_thread, Metric::Hamming, quick),
                        loaded.summary);
  } catch (const TooLarge&) {
    return known_[key] = std::nullopt;
  }
}

Refutation Refuter::test(const LoadedChain& loaded, const MethodInfo& method,
                         const Request& request) {
  if (!method.is_declared) return {};
  if (const auto verdict = test_instance(loaded, method)) return *verdict;

  Request on_same_graph = request;
  on_same_graph.graph = loaded.chain.graph;
  for (u32 ceiling = smallest_ceiling; ceiling <= largest_ceiling; ++ceiling) {
    try {
      const auto verdict =
          test_instance(load_chain(on_same_graph, Use::Enumeration, ceiling), method);
      if (!verdict) break;
      if (!verdict->as_certificate.empty()) return *verdict;
    } catch (const Stopped&) {
      throw;
    } catch (const std::exception&) {
      continue;  // the chain has no such instance
    }
  }
  return {};
}

}  // namespace taumix
