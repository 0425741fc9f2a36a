// The host's description of a chain: its options, states, methods and theorems.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "taumix/graph.hpp"
#include "taumix/memory.hpp"
#include "taumix/parameters.hpp"

namespace taumix {

struct Program;

/// One value for each vertex, coordinate or position.
using State = std::vector<u32>;

struct Starts {
  State from, to;

  bool operator==(const Starts&) const = default;
};

/// What a method's time T is. All but `Pair` are certificates: P[T > t] >= dbar(t) is proved.
enum class MethodKind : u8 {
  Pair,
  ExtremalPair,  // a certificate from the default starts only
  BoundingChain,
  DominatingProcess,
  StrongStationaryTime,
};

struct MethodInfo {
  std::string_view name;
  MethodKind kind;
  std::string_view summary;

  bool is_certificate() const { return kind != MethodKind::Pair; }
  bool has_starts() const { return kind == MethodKind::Pair || kind == MethodKind::ExtremalPair; }
};

/// A proved upper bound on τ(ε), before rounding up.
struct Theorem {
  std::string name, formula;
  double steps;
};

/// What the pilot should know before it tries a method.
struct Outlook {
  double step_cost = 1;     // roughly, relative to a step that reads no neighbor
  double meets_within = 0;  // steps in which it is proved likely to meet; 0 if unknown
};

class Chain {
 public:
  Chain() = default;
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  virtual ~Chain() = default;

  virtual std::string title() const = 0;
  /// The length of a state, and the steps in a sweep.
  virtual u32 size() const = 0;
  virtual const Graph* graph() const { return nullptr; }

  virtual State default_start() const = 0;
  /// A valid state that differs from `state` in as many places as a cheap rule can manage.
  virtual State far_from(const State& state) const = 0;
  /// What is wrong with a list of `size()` values; empty if it is a state.
  virtual std::string fault_in(const State& state) const = 0;

  /// Those whose conditions hold.
  virtual std::vector<Theorem> theorems(double /*eps*/) const { return {}; }
  virtual bool has_one_state() const { return false; }
  /// Why the chain cannot converge, where its structure shows that; else empty.
  virtual std::string defect() const { return {}; }
  /// Why a method does not apply to this instance; else empty.
  virtual std::string obstacle(std::string_view /*method*/) const { return {}; }
  virtual Outlook outlook(std::string_view /*method*/) const { return {}; }

  /// The program refers to this chain and to `memory`. `starts` is empty for a method without.
  virtual Program program(std::string_view method, const Starts& starts, Memory& memory) const = 0;
};

struct ChainType {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // options for a first run
  std::vector<OptionInfo> options;
  /// Certificates, then pair methods; of each, the one that is usually better comes first.
  std::vector<MethodInfo> methods;
  std::unique_ptr<Chain> (*create)(Parameters&);

  /// Throws InputError.
  const MethodInfo& method(std::string_view method_name) const;
};

template <class Description>
std::unique_ptr<Chain> create_chain(Parameters& parameters) {
  return std::make_unique<Description>(parameters);
}

/// Every chain that the build registered.
std::span<const ChainType> chain_types();

/// Throws InputError.
const ChainType& chain_type(std::string_view name);

}  // namespace taumix
