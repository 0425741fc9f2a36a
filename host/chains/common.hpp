// What the descriptions of several chains share.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/input/starts.hpp"
#include "taumix/chain.hpp"

namespace taumix {

/// A chain with one value for each vertex.
class GraphChain : public Chain {
 public:
  explicit GraphChain(Parameters& parameters);

  std::string title() const override { return model() + on_graph_; }
  u32 size() const override { return graph_->vertex_count(); }
  const Graph* graph() const final { return graph_.get(); }
  Outlook outlook(std::string_view method) const override;

 private:
  /// The title, less the graph.
  virtual std::string model() const = 0;

  std::shared_ptr<const Graph> graph_;
  std::string on_graph_;
};

/// A chain whose states are independent sets, as lists of 0 and 1.
class IndependentSetChain : public GraphChain {
 public:
  using GraphChain::GraphChain;

  State default_start() const override { return far_from(State(size())); }
  /// A maximal set that avoids `state`.
  State far_from(const State& state) const override;
  std::string fault_in(const State& state) const override;
  std::optional<std::vector<State>> all_states(u32 limit) const override;

 protected:
  /// Adds vertices to `set` while it has fewer than `limit`, those of low degree first, and only
  /// those that have the value `wanted` in `other`. Returns its size.
  u32 grow(State& set, u32 limit, const State& other, u32 wanted) const;
};

/// A shuffle. A state lists the cards from the top down.
class DeckChain : public Chain {
 public:
  explicit DeckChain(Parameters& parameters);

  u32 size() const override { return cards_; }
  u32 bytes_per_site() const override { return 16; }
  State default_start() const override;
  State far_from(const State& deck) const override { return {deck.rbegin(), deck.rend()}; }
  std::string fault_in(const State& state) const override;
  std::optional<std::vector<State>> all_states(u32 limit) const override;
  bool is_transitive() const override { return true; }
  bool has_one_state() const override { return cards_ == 1; }

 private:
  u32 cards_;
};

/// A chain whose state is one number below its size.
class NumberedChain : public Chain {
 public:
  bool has_sweeps() const final { return false; }
  u32 state_length() const final { return 1; }
  State default_start() const final { return {0}; }
  std::string fault_in(const State& state) const final;
  std::optional<std::vector<State>> all_states(u32 limit) const final;
  bool has_one_state() const final { return size() == 1; }
};

/// " on torus:4x4 (16 vertices, 32 edges, maximum degree 4)"
std::string on_graph(Parameters& parameters);

/// Throws InputError, unless told to simplify, if the graph's input had one of these `features`
/// that is not empty. Each would make this another chain, and is named with its remedy.
void require_simple(Parameters& parameters, std::initializer_list<std::string_view> features);

/// Names the edges' weights as such a feature, unless they are all equal.
std::string_view uneven_weights(const Graph& graph);

/// Whether the values up to a position can begin a state, given that those before it can.
using Admits = std::function<bool(const State&, u32 position)>;

/// The admitted lists of values below `values`, in ascending order; none if there are more than
/// `limit`. Every admitted beginning must lead to a state, so that the search has no dead ends.
std::optional<std::vector<State>> enumerate_states(u32 length, u32 values, u32 limit,
                                                   const Admits& admits = {});

inline constexpr OptionInfo cards_option{"n", "N", "the number of cards"};

/// Names the first value that is not below `limit`, if any.
std::string fault_unless_below(u32 limit, const State& state);

/// Swaps 0 and 1.
State complement(State state);

/// n·ln(n/ε): by then every one of n coupons has been drawn, but for a chance of ε.
Theorem coupon_collector(u32 n, double eps);

/// A mean coupling time of at most `mean` from any starts leaves half of all pairs, at most, after
/// twice as long. Hence ⌈log₂(1/ε)⌉·⌈2·mean⌉.
double from_mean_coupling_time(double mean, double eps);

}  // namespace taumix
