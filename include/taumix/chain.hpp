// The host's description of a chain: its options, states, methods and theorems.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "taumix/graph.hpp"
#include "taumix/memory.hpp"
#include "taumix/parameters.hpp"
#include "taumix/transitions.hpp"

namespace taumix {

struct Program;
struct Probe;

/// One value for each vertex, coordinate or position; or the number of the state alone.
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
  std::string name;
  MethodKind kind;
  std::string summary;
  bool is_declared = false;  // taumix has no proof of its kind, only its author's word

  bool is_certificate() const { return kind != MethodKind::Pair; }
  bool has_starts() const { return kind == MethodKind::Pair || kind == MethodKind::ExtremalPair; }
};

/// A proved upper bound on τ(ε), before rounding up.
struct Theorem {
  std::string name, formula;
  double steps;
};

/// A fact about one instance, by name for programs and in words for people.
struct Remark {
  std::string name;
  Parameters::Value value;
  std::string text;
};

/// The remark that matters only to the methods which share one draw between all states.
inline constexpr std::string_view shared_draw_remark = "shared_draw_condition";

/// What the pilot should know before it tries a method.
struct Outlook {
  double step_cost = 1;     // roughly, relative to a step that reads no neighbor
  double meets_within = 0;  // steps in which it is proved likely to meet; 0 if unknown
  bool never_meets = false;
};

class Chain {
 public:
  Chain() = default;
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  virtual ~Chain() = default;

  virtual std::string title() const = 0;
  /// The steps in a sweep.
  virtual u32 size() const = 0;
  /// Whether a step changes about one of `size()` sites, so that sweeps are a useful unit.
  virtual bool has_sweeps() const { return true; }
  virtual u32 state_length() const { return size(); }
  /// Roughly, of a pair's cells for each value of a state.
  virtual u32 bytes_per_site() const { return 2; }
  virtual const Graph* graph() const { return nullptr; }
  /// For a chain that is given by its matrix.
  virtual const Transitions* matrix() const { return nullptr; }
  /// The names of the states, if the input gave any.
  virtual std::span<const std::string> labels() const { return {}; }
  /// Whatever else a reader of the result should know.
  virtual std::vector<Remark> remarks() const { return {}; }

  virtual State default_start() const = 0;
  /// A valid state that differs from `state` in as many places as a cheap rule can manage.
  virtual State far_from(const State& state) const = 0;
  Starts default_starts() const {
    State from = default_start();
    State to = far_from(from);
    return {std::move(from), std::move(to)};
  }
  /// States that are likely to lie in other wells than `start`, if the chain has several.
  virtual std::vector<State> remote_states(const State& start) const;
  /// What is wrong with a list of `state_length()` values; empty if it is a state.
  virtual std::string fault_in(const State& state) const = 0;
  /// Returns none if there are more than `limit`, and throws TooLarge if it cannot tell quickly.
  virtual std::optional<std::vector<State>> all_states(u32 limit) const = 0;
  /// The distance for path coupling; by default, the places in which two states differ.
  virtual u32 distance(const State& x, const State& y) const;
  /// Whether a symmetry of the chain takes any state to any other, so that all starts are alike.
  virtual bool is_transitive() const { return false; }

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
  /// The chain itself, for enumeration.
  virtual Program one_copy(const State& start, Memory& memory) const = 0;
  /// What to watch for a lower bound. It may use the user's starts, if there are any.
  virtual Probe probe(const std::optional<Starts>& starts, Memory& memory) const = 0;
};

struct ChainType {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // options for a first run
  std::vector<OptionInfo> options;
  /// Certificates, then pair methods; of each, the one that is usually better comes first.
  std::vector<MethodInfo> methods;
  std::unique_ptr<Chain> (*create)(Parameters&);
  std::string_view source = {};  // NOLINT(readability-redundant-member-init): names a user's code
  std::string_view program = "taumix";

  /// Throws InputError.
  const MethodInfo& method(std::string_view method_name) const;
};

template <class Description>
std::unique_ptr<Chain> create_chain(Parameters& parameters) {
  return std::make_unique<Description>(parameters);
}

/// The build writes this function.
std::vector<ChainType> built_in_chain_types();

/// Those, and any that were added.
std::span<const ChainType> chain_types();

/// Before any other use of the library. Throws InputError if a name is taken.
void add_chain_type(ChainType type);

/// Throws InputError.
const ChainType& chain_type(std::string_view name);

}  // namespace taumix
