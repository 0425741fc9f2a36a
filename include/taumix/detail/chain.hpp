// The host's description of a chain: its options, states, methods and theorems.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "taumix/detail/memory.hpp"
#include "taumix/detail/parameters.hpp"
#include "taumix/detail/program.hpp"

namespace taumix {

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

/// What is known of a method on one instance before it is tried.
struct Outlook {
  double step_cost = 1;     // roughly, relative to a step that reads no neighbor
  double meets_within = 0;  // steps in which it is proved likely to meet; 0 if unknown
  bool never_meets = false;
  std::string obstacle;  // why the method does not apply; else empty
};

/// Copies of a chain and a statistic, whose law tells how far they are from stationarity.
struct Probe {
  static constexpr u32 most_bins = 4096;
  std::string statistic;
  u32 bins;
  Program program;
  std::vector<State> starts;  // one if the law is known, and else two
  std::vector<double> law;    // of the bins under π
};

struct StateSpace {
  u32 length = 1;
  std::function<State()> default_start;
  /// Gives a valid state that differs from this one in as many places as a cheap rule can manage.
  std::function<State(const State&)> far_from;
  /// Says what is wrong with a list of `length` values, or nothing if it is a state.
  std::function<std::string(const State&)> fault_in;
  /// Gives none if there are more than the limit, and throws TooLarge if it cannot tell quickly.
  std::function<std::optional<std::vector<State>>(u32 limit)> all;
  /// If set, gives the states that are likely to lie in other wells than this one.
  std::function<std::vector<State>(const State&)> remote;

  std::span<const std::string> labels;  // the states' names, if the input gave any
  u32 bytes_per_site = 2;               // roughly what a pair's cells take for each value
  u32 places_per_move = 1;              // the unit of distance for path coupling
  bool has_one_state = false;
  bool is_transitive = false;  // a symmetry of the chain takes any state to any other

  Starts default_starts() const;
};

/// One instance of a chain. Its programs refer to it, and to the memory that they are given.
struct Chain {
  struct Recipe {
    std::function<Program(Memory&)> build;  // a pair method's program has no start yet
    std::function<Outlook()> outlook;
  };

  std::string title;
  u32 size = 0;  // the steps in a sweep
  StateSpace states;
  /// Compiles the chain itself, for enumeration.
  std::function<Program(Memory&)> one_copy;
  /// Gives what to watch for a lower bound. It may use the user's starts, if there are any.
  std::function<Probe(const std::optional<Starts>&, Memory&)> probe;
  /// If set, gives the theorems whose conditions hold.
  std::function<std::vector<Theorem>(double eps)> theorems;
  /// If set, says why the chain cannot converge, or nothing if its structure does not show that.
  std::function<std::string()> defect;
  std::vector<Remark> remarks;
  bool has_sweeps = true;               // a step changes about one of `size` sites
  const Transitions* matrix = nullptr;  // for a chain that is given by its matrix
  u64 tables_hash = 0;                  // of what a user's rule places in memory

  // `chain_type` fills in the rest.
  std::shared_ptr<const Graph> graph;
  std::map<std::string, Recipe> recipes;  // by method
  std::shared_ptr<const void> model;      // which the functions refer to

  Outlook outlook(const std::string& method) const { return recipes.at(method).outlook(); }
  /// Only a pair method takes starts.
  Program program(const std::string& method, const Starts& starts, Memory& memory) const {
    return recipes.at(method).build(memory).starting_at(starts);
  }
};

struct ChainType {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // options for a first run
  std::vector<OptionInfo> options;
  /// Certificates come first, and among equals the one that is usually better.
  std::vector<MethodInfo> methods;
  std::function<Chain(Parameters&)> create;
  std::string_view source;  // names a user's code
  std::string_view program = "taumix";

  /// Throws InputError.
  const MethodInfo& method(std::string_view method_name) const;
};

/// One row of a model's table of methods.
template <class Model>
struct MethodRow {
  MethodInfo info;
  Program (Model::*build)(Memory&) const;
  Outlook (Model::*outlook)() const = nullptr;
};

/// Completes a type from a model and its methods. The model is made from the parameters, and has
/// `Chain describe(Parameters&) const`.
template <class Model>
ChainType chain_type(ChainType type, const std::vector<MethodRow<Model>>& rows) {
  for (const MethodRow<Model>& row : rows) type.methods.push_back(row.info);
  type.create = [rows](Parameters& parameters) {
    const auto model = std::make_shared<const Model>(parameters);
    Chain chain = model->describe(parameters);
    for (const MethodRow<Model>& row : rows) {
      chain.recipes[row.info.name] = {
          [model, build = row.build](Memory& memory) { return (*model.*build)(memory); },
          [model, outlook = row.outlook] { return outlook ? (*model.*outlook)() : Outlook(); }};
    }
    chain.graph = parameters.graph_if_read();
    chain.model = model;
    return chain;
  };
  return type;
}

/// The chains that a request can name. It begins with the built-in ones, and is cheap to copy.
class Registry {
 public:
  Registry();

  std::span<const ChainType> types() const { return *types_; }
  /// Returns null for an unknown name.
  const ChainType* find(std::string_view name) const;
  /// Throws InputError for an unknown name.
  const ChainType& at(std::string_view name) const;
  /// Adds a chain, or replaces the one of that name. Copies of this registry do not change.
  void put(ChainType type);

 private:
  std::shared_ptr<const std::vector<ChainType>> types_;
};

/// The build writes this function.
std::vector<ChainType> built_in_chain_types();

}  // namespace taumix
