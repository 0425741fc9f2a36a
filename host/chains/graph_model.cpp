#include "host/chains/graph_model.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "taumix/detail/error.hpp"

namespace taumix {

std::vector<OptionInfo> graph_options(std::initializer_list<OptionInfo> others) {
  std::vector options{graph_option, graph_format_option, graph_seed_option};
  options.insert(options.end(), others);
  return options;
}

std::string on_graph(Parameters& parameters) {
  const Graph& graph = *parameters.graph();
  return fmt::format(" on {} ({}, {}, maximum degree {})", parameters.graph_name(),
                     counted(graph.vertex_count(), "vertex", "vertices"),
                     counted(graph.edge_count(), "edge"), grouped(graph.max_degree()));
}

void require_simple(Parameters& parameters, std::initializer_list<std::string_view> features) {
  const auto* feature = std::ranges::find_if_not(features, &std::string_view::empty);
  if (parameters.flag("simplify") || feature == features.end()) return;
  throw InputError(fmt::format(
      "{} has {}; --simplify ignores that, and answers for another chain on the bare graph",
      parameters.graph_name(), *feature));
}

std::string_view uneven_weights(const Graph& graph) {
  if (graph.origin().dropped.weights == Weights::Unnamed) {
    return "numbers on its edges that may be weights; call the one that is the weight 'weight'";
  }
  return graph.origin().dropped.weights == Weights::Unequal
             ? "unequal edge weights or parallel edges, which this chain cannot take"
             : "";
}

}  // namespace taumix
