// Tests a method on a small instance by enumeration: is it a coupling, does it contract, and does a
// certificate certify?
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "taumix/request.hpp"

namespace taumix {

inline constexpr u32 max_check_states = 1024;

struct CheckLimits {
  u32 states = max_check_states;
  double work = 6e10;  // for each method; about a nanosecond of one core is 1
};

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

struct MethodCheck {
  MethodInfo method;
  std::string omission;          // why it was not checked; else empty
  bool is_out_of_reach = false;  // it applies, but is too large to check
  // The next three are for a method of two real copies.
  std::optional<MarginalFault> witness;
  std::optional<Contraction> contraction;  // none for a wrong coupling, or a disconnected metric
  std::vector<PathCouplingBound> bounds;
  std::optional<Domination> domination;  // for a certificate

  bool passed() const { return !witness && !(domination && domination->first_failure); }
  bool is_disconnected() const {
    return omission.empty() && method.has_starts() && !witness && !contraction;
  }
};

/// Of several methods, it leads with the first that fails, or else the first that was checked.
struct CheckResult : MethodCheck {
  Request request;
  ChainSummary chain;
  Metric metric = Metric::Hamming;
  u32 states = 0;
  std::vector<MethodCheck> methods;  // all that were asked for
};

/// Checks the request's method, or else all. Throws InputError, also for too large an instance.
CheckResult check(const Request& request, Metric metric = Metric::Hamming);

/// For a chain that is not registered. Of the request, only ε and the threads count.
CheckResult check(const Chain& chain, std::span<const MethodInfo> methods, const Request& request,
                  Metric metric, const CheckLimits& limits = {});

}  // namespace taumix
