#include "taumix/chains/coloring.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/chains/coloring_one_hot.hpp"
#include "host/chains/graph_model.hpp"
#include "host/chains/laws.hpp"
#include "taumix/chains/coloring/color_sets.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::coloring {
namespace {

constexpr u32 max_colors = std::numeric_limits<u16>::max();

u32 read_colors(Parameters& parameters, u32 max_degree) {
  if (max_degree >= max_colors) {
    throw InputError(concat("coloring needs a maximum degree below ", max_colors,
                            ", the most colors it takes, but this graph has ", max_degree));
  }
  return parameters.integer("colors", max_degree + 1, max_colors, "more than the maximum degree");
}

struct Model : GraphModel {
  u32 colors;
  bool heat_bath;

  explicit Model(Parameters& parameters)
      : GraphModel(parameters),
        colors(read_colors(parameters, graph.max_degree())),
        heat_bath(parameters.choice("dynamics", {"metropolis", "heat-bath"}) == "heat-bath") {}

  /// Calls `use.operator()<Kind>()` for this model's dynamics.
  auto with_dynamics(auto use) const {
    return heat_bath ? use.template operator()<Dynamics::HeatBath>()
                     : use.template operator()<Dynamics::Metropolis>();
  }

  Chain describe(Parameters& parameters) const {
    const std::string title =
        concat("coloring, ", heat_bath ? "heat-bath, " : "Metropolis, ", colors,
               colors == 1 ? " color" : " colors", on_graph(parameters));
    Chain chain = with_dynamics([&]<Dynamics Kind>() {
      return outline(title, proper_colorings(graph, colors), plain_layout<u16>(),
                     [this](Memory& memory) {
                       return Glauber<Kind, Adjacency, u16>{{graph, memory}, colors};
                     });
    });
    chain.theorems = [this](double eps) {
      std::vector<Theorem> theorems;
      for (const u32 factor : {2, 4}) {
        if (heat_bath || colors <= factor * graph.max_degree()) continue;
        theorems.push_back({factor == 2 ? "Jerrum's coupling" : "identity coupling",
                            concat("nq/(q−", factor, "Δ)·ln(n/ε)"), contraction_time(factor, eps)});
      }
      return theorems;
    };
    return chain;
  }

  Program bits(Memory& memory) const {
    return with_fastest_adjacency(graph, memory, [&]<class View>(View view) {
      return with_dynamics([&]<Dynamics Kind>() {
        return compile_process<View>(DisagreementBits<Kind, View>{view, colors},
                                     std::vector<u8>(n, colors == 1 ? 0 : 1));
      });
    });
  }

  /// Above 2Δ the bits contract under either dynamics.
  Outlook bits_outlook() const {
    if (colors > 2 * graph.max_degree())
      return {single_site().step_cost, contraction_time(2, 0.01)};
    return {.step_cost = single_site().step_cost, .never_meets = graph.is_regular()};
  }

  Program color_sets(Memory& memory) const {
    const auto with_masks = [&]<class View, class Mask>(View view, Mask) {
      const auto all_colors = static_cast<Mask>(~u64{0} >> (64 - colors));
      return compile_process(
          ColorSets<View, Mask>{view, colors,
                                heat_bath ? Dynamics::HeatBath : Dynamics::Metropolis},
          std::vector(n, all_colors));
    };
    if (colors > 16) return with_masks(Adjacency(graph, memory), u64{});
    return with_regular_adjacency(
        graph, memory, [&](auto view) { return with_masks(view, u16{}); },
        [&] { return with_masks(Adjacency(graph, memory), u16{}); });
  }

  Outlook color_sets_outlook() const {
    constexpr u32 limit = ColorSets<Adjacency, u64>::max_colors;
    if (colors > limit) return {.obstacle = concat("color-sets takes at most ", limit, " colors")};
    return {with_retries(single_site().step_cost + (8 + std::pow(graph.mean_degree(), 2) / 2))};
  }

  Program jerrum(Memory& memory) const {
    return with_dynamics([&]<Dynamics Kind>() {
      return compile_pair(Jerrum<Kind>{{{graph, memory}, colors}},
                          layout<AnyAdjacency, u16>(max_colors));
    });
  }

  /// The pair's disagreements stay among the bits.
  Outlook jerrum_outlook() const {
    return {with_retries(6 * single_site().step_cost), bits_outlook().meets_within};
  }

  Program identity(Memory& memory) const {
    const bool is_cached = memory.backend() == Backend::Cpu && n <= cpu::most_cached_vertices;
    if (!heat_bath && is_cached && colors <= max_one_hot_colors)
      return one_hot_identity(graph, colors, memory);
    if (!heat_bath && colors <= PackedPair<u8>::max_colors) {
      return with_fastest_adjacency(graph, memory, [&]<class View>(View view) {
        return compile_pair(PackedIdentity<Dynamics::Metropolis, View, u8>{{view, colors}},
                            layout<View, u8>());
      });
    }
    return with_dynamics([&]<Dynamics Kind>() {
      const Glauber<Kind, AnyAdjacency, u16> chain{{graph, memory}, colors};
      return colors <= PackedPair<u16>::max_colors
                 ? compile_pair(PackedIdentity<Kind, AnyAdjacency, u16>{chain},
                                layout<AnyAdjacency, u16>())
                 : compile_pair(Identity<Glauber<Kind, AnyAdjacency, u16>>{chain},
                                layout<AnyAdjacency, u16>(max_colors));
    });
  }

  Outlook identity_outlook() const { return {with_retries(single_site().step_cost)}; }

  /// The largest value is no color, and stands for no neighbor.
  template <class View, class Color>
  static Layout<Color> layout(Color largest = PackedPair<Color>::max_colors) {
    return padded<View>(plain_layout<Color>(), largest);
  }

  double with_retries(double cost) const {
    return heat_bath ? (cost + 4) * colors / (colors - graph.mean_degree()) : cost;
  }

  double contraction_time(u32 degree_factor, double eps) const {
    return coupon_collector(n, eps).steps * colors / (colors - degree_factor * graph.max_degree());
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"coloring", "Glauber dynamics on proper colorings", "--graph torus:16x16 --colors 9",
       graph_options({{"colors", "Q", "the number of colors, more than the maximum degree"},
                      {"dynamics", "KIND", "metropolis or heat-bath", "metropolis"}})},
      {{{"disagreement-bits", MethodKind::DominatingProcess,
         "where any pair may disagree; meets for q > 2Δ"},
        &Model::bits,
        &Model::bits_outlook},
       {{"color-sets", MethodKind::BoundingChain,
         "each vertex's possible colors; for low degrees and q ≤ 64"},
        &Model::color_sets,
        &Model::color_sets_outlook},
       {{"jerrum", MethodKind::Pair, "the same vertex, with blocked colors paired"},
        &Model::jerrum,
        &Model::jerrum_outlook},
       {{"identity", MethodKind::Pair, "the same vertex and color in both copies"},
        &Model::identity,
        &Model::identity_outlook}});
}

}  // namespace taumix::coloring
