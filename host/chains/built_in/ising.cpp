#include "taumix/chains/ising.hpp"

#include <algorithm>
#include <cmath>

#include "host/chains/graph_model.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::ising {
namespace {

constexpr double largest_parameter = 1e6;

struct Model : GraphModel {
  double beta, field, coupling = 1;
  u32 disfavored = 0;

  explicit Model(Parameters& parameters)
      : GraphModel(parameters),
        beta(parameters.real("beta", -largest_parameter, largest_parameter)),
        field(parameters.real("field", -largest_parameter, largest_parameter)) {
    const Dropped& dropped = graph.origin().dropped;
    require_simple(parameters,
                   {uneven_weights(graph),
                    dropped.weight_has_other_name
                        ? "one number on all its edges; if it is the coupling, call it 'weight'"
                        : "",
                    dropped.directions && dropped.weights != Weights::None
                        ? "weights on directed edges, but a coupling has no direction"
                        : "",
                    dropped.vertex_values
                        ? "values on its vertices or its diagonal, which may be fields; --field "
                          "takes one value for all"
                        : ""});
    if (!parameters.flag("simplify")) coupling = parameters.use_common_weight();
    if (!(std::abs(beta * coupling) < largest_parameter)) {
      throw InputError(concat("--beta times the edges' weight must be below ", largest_parameter));
    }
    disfavored = beta * coupling < 0 ? 1 : 0;
    // The neighbors' sum m takes the values that HeatBath::level_of numbers.
    const double degree = graph.max_degree();
    for (u32 level = 0; level <= 2 * graph.max_degree(); level += graph.is_regular() ? 2 : 1) {
      const double log_odds =
          (disfavored == 0 ? 2 : -2) * std::fma(beta * coupling, level - degree, field);
      coin.add_cut(std::exp(std::min(log_odds, 0.0)), std::exp(std::min(-log_odds, 0.0)));
    }
    std::ranges::sort(coin.cuts);  // rounding can swap two that nearly tie
  }

  Chain describe(Parameters& parameters) const {
    Chain chain = outline(
        concat("ising, β = ", beta, coupling == 1 ? "" : concat(", coupling ", coupling),
               ", field ", field, on_graph(parameters)),
        bit_vectors(n), plain_layout<u8>(),
        [this](Memory& memory) { return HeatBath<Adjacency>{{graph, memory}, disfavored}; });
    chain.probe = [this, probe = chain.probe](const std::optional<Starts>& given, Memory& memory) {
      return probe(given ? *given : ground_states(), memory);
    };
    chain.states.remote = [this](const State& start) {
      const Starts ground = ground_states();
      return std::vector{bit_vectors(n).far_from(start), ground.from, ground.to};
    };
    return chain;
  }

  Program bounding(Memory& memory) const {
    return with_fastest_adjacency(graph, memory, [&]<class View>(View view) {
      return with_coin(compile_process<View>(Bounding<View>{{}, {view, disfavored}},
                                             std::vector(n, trit::unknown)));
    });
  }

  Program identity(Memory& memory) const {
    return with_coin(compile_pair(Identity<HeatBath<AnyAdjacency>>{{{graph, memory}, disfavored}},
                                  padded<AnyAdjacency>(plain_layout<u8>())));
  }

  /// The constant states; or for β < 0, two in which neighbors differ along a breadth-first search.
  Starts ground_states() const {
    State spins(n);
    std::vector<bool> reached(n);
    std::vector<u32> queue;
    for (u32 root = 0, next = 0; disfavored == 1 && root < n; ++root) {
      if (!reached[root]) queue.push_back(root);
      for (reached[root] = true; next < queue.size(); ++next) {
        for (const u32 w : graph.neighbors(queue[next])) {
          if (reached[w]) continue;
          reached[w] = true;
          spins[w] = spins[queue[next]] ^ 1;
          queue.push_back(w);
        }
      }
    }
    return {spins, bit_vectors(n).far_from(spins)};
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"ising", "heat-bath dynamics for the Ising model", "--graph torus:16x16 --beta 0.3",
       graph_options(
           {{"beta", "B", "the inverse temperature; negative for an antiferromagnet"},
            {"field", "H", "the external field, not multiplied by beta", "0"},
            {"simplify", "", "take every coupling to be 1, whatever the input's weights"}})},
      {{{"bounding", MethodKind::BoundingChain, "each spin plus, minus or unknown"},
        &Model::bounding,
        &Model::single_site},
       {{"identity", MethodKind::Pair, "the same vertex and coin in both copies"},
        &Model::identity,
        &Model::single_site}});
}

}  // namespace taumix::ising
