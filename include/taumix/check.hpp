// Tests a method on a small instance by enumeration: is it a coupling, does it contract, and does a
// certificate certify?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "taumix/request.hpp"

namespace taumix {

inline constexpr u32 max_check_states = 1024;

enum class Metric : u8 {
  Hamming,  // over all pairs
  Moves,    // the fewest moves between two states, over adjacent pairs
};

/// From "hamming" or "moves". Throws InputError.
Metric parse_metric(std::string_view text);

struct NamedPair {
  std::string x, y;
};

/// From this pair, one copy goes to `next` with the wrong probability.
struct MarginalFault {
  NamedPair pair;
  bool in_first_copy;
  std::string next;
  double under_coupling, under_chain;
};

struct Contraction {
  double beta = 0;                // the largest E[d(X′,Y′)] / d(X,Y)
  std::optional<NamedPair> pair;  // that attains it; none if there is one state
  u32 diameter = 0;
};

/// A certificate's exact survival curve beside dbar, from time 0 on.
struct Domination {
  std::vector<double> survival, dbar;
  std::optional<u64> first_failure;
};

struct PathCouplingBound {
  double eps;
  std::optional<u64> steps;
};

struct CheckResult {
  Request request;
  ChainSummary chain;
  MethodInfo method;
  Metric metric = Metric::Hamming;
  u32 states = 0;
  // The next three are for a method of two real copies.
  std::optional<MarginalFault> witness;
  std::optional<Contraction> contraction;  // none for a wrong coupling, or a disconnected metric
  std::vector<PathCouplingBound> bounds;
  std::optional<Domination> domination;  // for a certificate

  bool passed() const { return !witness && !(domination && domination->first_failure); }
  bool is_disconnected() const { return method.has_starts() && !witness && !contraction; }
};

/// Throws InputError, also for too large an instance.
CheckResult check(const Request& request, Metric metric = Metric::Hamming);

/// For a chain that is not registered. Of the request, only ε and the threads count.
CheckResult check(const Chain& chain, const MethodInfo& method, const Request& request,
                  Metric metric);

}  // namespace taumix
