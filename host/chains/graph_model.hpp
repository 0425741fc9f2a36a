// What the descriptions of chains on graphs share.
#pragma once

#include <string>
#include <string_view>

#include "host/chains/state_spaces.hpp"
#include "taumix/detail/probe.hpp"
#include "taumix/detail/views.hpp"

namespace taumix {

struct GraphModel {
  const Graph& graph;
  u32 n = graph.vertex_count();
  Draws coin;  // the cuts of the chain's draws, if it has any

  explicit GraphModel(Parameters& parameters) : graph(*parameters.graph()) {}

  /// On an irregular graph the loop over neighbors ends in a mispredicted branch.
  Outlook single_site() const { return {(graph.is_regular() ? 1 : 4) + graph.mean_degree() / 3}; }

  Program with_coin(Program program) const {
    program.draws.cuts = coin.cuts;
    program.draws.unrounded_cuts = coin.unrounded_cuts;
    return program;
  }

  /// Describes a chain from the rule that `rule_in(memory)` gives, whose first cells are the state.
  template <class Cell>
  Chain outline(std::string title, const StateSpace& states, const Layout<Cell>& layout,
                auto rule_in) const {
    return {std::move(title), n, states,
            [=, this](Memory& memory) {
              return with_coin(compile_for_enumeration(rule_in(memory), layout));
            },
            [=, this](const std::optional<Starts>& given, Memory& memory) {
              Probe probe = agreement_probe(rule_in(memory), layout,
                                            given ? *given : states.default_starts(), memory);
              probe.program = with_coin(std::move(probe.program));
              return probe;
            }};
  }
};

/// The options that name a graph, and then these.
std::vector<OptionInfo> graph_options(std::initializer_list<OptionInfo> others = {});

/// " on torus:4x4 (16 vertices, 32 edges, maximum degree 4)"
std::string on_graph(Parameters& parameters);

/// Throws InputError, unless told to simplify, if the graph's input had one of these `features`
/// that is not empty. Each would make this another chain, and is named with its remedy.
void require_simple(Parameters& parameters, std::initializer_list<std::string_view> features);

/// Names the edges' weights as such a feature, unless they are all equal.
std::string_view uneven_weights(const Graph& graph);

}  // namespace taumix
