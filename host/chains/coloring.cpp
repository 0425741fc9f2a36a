#include "taumix/chains/coloring.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/chains/coloring_one_hot.hpp"
#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/chains/coloring/color_sets.hpp"
#include "taumix/error.hpp"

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

/// `none` is no color, and stands for no neighbor.
template <class View, class Color>
std::vector<Both<Color>> pair_cells(const Starts& starts, Color none) {
  return padded<View>(side_by_side<Color>(starts.from, starts.to), {none, none});
}

class Description final : public GraphChain {
 public:
  explicit Description(Parameters& parameters)
      : GraphChain(parameters),
        colors_(read_colors(parameters, graph()->max_degree())),
        dynamics_(parameters.choice("dynamics", {"metropolis", "heat-bath"}) == "metropolis"
                      ? Dynamics::Metropolis
                      : Dynamics::HeatBath) {}

  /// Greedy: each vertex in turn takes the smallest color that no earlier neighbor has.
  State default_start() const override {
    State coloring(size());
    std::vector<u32> blocked_for(colors_, size());
    for (u32 v = 0; v < size(); ++v) {
      for (const u32 w : graph()->neighbors(v)) {
        if (w < v) blocked_for[coloring[w]] = v;
      }
      while (blocked_for[coloring[v]] == v) ++coloring[v];
    }
    return coloring;
  }

  State far_from(const State& coloring) const override {
    State shifted = coloring;
    for (u32& color : shifted) color = (color + 1) % colors_;
    return shifted;
  }

  std::string fault_in(const State& coloring) const override {
    for (const auto [u, v] : graph()->edges()) {
      if (coloring[u] == coloring[v]) {
        return concat("the neighbors ", u, " and ", v, " (counting from 0) both have color ",
                      coloring[u]);
      }
    }
    return fault_unless_below(colors_, coloring);
  }

  std::optional<std::vector<State>> all_states(u32 limit) const override {
    return enumerate_states(size(), colors_, limit, [&](const State& coloring, u32 v) {
      return std::ranges::none_of(graph()->neighbors(v),
                                  [&](u32 w) { return w < v && coloring[w] == coloring[v]; });
    });
  }

  std::vector<Theorem> theorems(double eps) const override {
    std::vector<Theorem> theorems;
    for (const u32 factor : {2, 4}) {
      if (dynamics_ != Dynamics::Metropolis || colors_ <= factor * graph()->max_degree()) continue;
      theorems.push_back({factor == 2 ? "Jerrum's coupling" : "identity coupling",
                          concat("nq/(q−", factor, "Δ)·ln(n/ε)"), contraction_time(factor, eps)});
    }
    return theorems;
  }

  bool has_one_state() const override { return colors_ == 1; }

  std::string obstacle(std::string_view method) const override {
    constexpr u32 limit = ColorSets<Adjacency, u64>::max_colors;
    if (method != "color-sets" || colors_ <= limit) return {};
    return concat("color-sets takes at most ", limit, " colors");
  }

  Outlook outlook(std::string_view method) const override {
    const double degree = graph()->mean_degree();
    double cost = GraphChain::outlook(method).step_cost;
    if (method == "color-sets") cost += 8 + degree * degree / 2;
    if (method == "jerrum") cost *= 6;
    if (dynamics_ == Dynamics::HeatBath && method != "disagreement-bits") {
      cost = (cost + 4) * colors_ / (colors_ - degree);
    }
    // Above 2Δ the bits contract under either dynamics, and Jerrum's pair stays among them.
    const bool contracts = colors_ > 2 * graph()->max_degree() &&
                           (method == "disagreement-bits" || method == "jerrum");
    return {.step_cost = cost,
            .meets_within = contracts ? contraction_time(2, 0.01) : 0,
            .never_meets = method == "disagreement-bits" && !contracts && graph()->is_regular()};
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "color-sets") return color_sets(memory);
    return dynamics_ == Dynamics::Metropolis
               ? program_for<Dynamics::Metropolis>(method, starts, memory)
               : program_for<Dynamics::HeatBath>(method, starts, memory);
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return with_rule(
        memory, [&](auto rule) { return compile_for_enumeration(rule, narrowed<u16>(start)); });
  }

  Probe probe(const std::optional<Starts>& starts, Memory& memory) const override {
    return with_rule(memory,
                     [&](auto rule) { return agreement_probe(*this, rule, starts, memory); });
  }

 private:
  template <Dynamics Kind>
  using OneCopy = Glauber<Kind, Adjacency, u16>;

  template <class Use>
  std::invoke_result_t<Use, OneCopy<Dynamics::Metropolis>> with_rule(Memory& memory,
                                                                     Use use) const {
    const Adjacency view(*graph(), memory);
    return dynamics_ == Dynamics::Metropolis ? use(OneCopy<Dynamics::Metropolis>{view, colors_})
                                             : use(OneCopy<Dynamics::HeatBath>{view, colors_});
  }

  std::string model() const override {
    return concat("coloring, ", dynamics_ == Dynamics::Metropolis ? "Metropolis" : "heat-bath",
                  ", ", colors_, colors_ == 1 ? " color" : " colors");
  }

  double contraction_time(u32 degree_factor, double eps) const {
    return coupon_collector(size(), eps).steps * colors_ /
           (colors_ - degree_factor * graph()->max_degree());
  }

  template <Dynamics Kind>
  Program program_for(std::string_view method, const Starts& starts, Memory& memory) const {
    if (method == "identity") return identity<Kind>(starts, memory);
    if (method == "jerrum") {
      return compile(Jerrum<Kind>{{{*graph(), memory}, colors_}},
                     pair_cells<AnyAdjacency, u16>(starts, max_colors));
    }
    return with_fastest_adjacency(*graph(), memory, [&]<class View>(View view) {
      return compile(DisagreementBits<Kind, View>{view, colors_},
                     padded<View>(std::vector<u8>(size(), has_one_state() ? 0 : 1)));
    });
  }

  template <Dynamics Kind>
  Program identity(const Starts& starts, Memory& memory) const {
    const auto packed = [&]<class View, class Color>(View view, Color) {
      return compile(PackedIdentity<Kind, View, Color>{{view, colors_}},
                     pair_cells<View, Color>(starts, PackedPair<Color>::max_colors));
    };
    if constexpr (Kind == Dynamics::Metropolis) {
      if (memory.backend() == Backend::Cpu && colors_ <= max_one_hot_colors &&
          size() <= cpu::most_cached_vertices) {
        return one_hot_identity(*graph(), colors_, starts, memory);
      }
      if (colors_ <= PackedPair<u8>::max_colors) {
        return with_fastest_adjacency(*graph(), memory,
                                      [&](auto view) { return packed(view, u8{}); });
      }
    }
    const AnyAdjacency view(*graph(), memory);
    if (colors_ <= PackedPair<u16>::max_colors) return packed(view, u16{});
    return compile(Identity<Glauber<Kind, AnyAdjacency, u16>>{{view, colors_}},
                   pair_cells<AnyAdjacency, u16>(starts, max_colors));
  }

  Program color_sets(Memory& memory) const {
    const auto with_masks = [&]<class View, class Mask>(View view, Mask) {
      const ColorSets<View, Mask> rule{view, colors_, dynamics_};
      return compile(rule, std::vector<Mask>(size(), rule.full_mask()));
    };
    if (colors_ > 16) return with_masks(Adjacency(*graph(), memory), u64{});
    return with_regular_adjacency(
        *graph(), memory, [&](auto view) { return with_masks(view, u16{}); },
        [&] { return with_masks(Adjacency(*graph(), memory), u16{}); });
  }

  u32 colors_;
  Dynamics dynamics_;
};

}  // namespace

extern ChainType type() {
  return {.name = "coloring",
          .summary = "Glauber dynamics on proper colorings",
          .example = "--graph torus:16x16 --colors 9",
          .options = {graph_option,
                      graph_format_option,
                      graph_seed_option,
                      {"colors", "Q", "the number of colors, more than the maximum degree"},
                      {"dynamics", "KIND", "metropolis or heat-bath", "metropolis"}},
          .methods = {{"disagreement-bits", MethodKind::DominatingProcess,
                       "where any pair may disagree; meets for q > 2Δ"},
                      {"color-sets", MethodKind::BoundingChain,
                       "each vertex's possible colors; for low degrees and q ≤ 64"},
                      {"jerrum", MethodKind::Pair, "the same vertex, with blocked colors paired"},
                      {"identity", MethodKind::Pair, "the same vertex and color in both copies"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::coloring
