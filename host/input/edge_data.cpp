#include "host/input/edge_data.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/system_limits.hpp"
#include "host/base/text.hpp"

namespace taumix {

std::optional<double> weight_of(std::string_view field) {
  if (const auto weight = to_real(field)) return weight;
  if (field == "+" || field == "-") return field == "+" ? 1 : -1;
  if (is_missing(field) || folded(field) == "inf") return NAN;
  if (std::ranges::none_of(field, is_digit)) return std::nullopt;
  std::string with_point(field);
  std::ranges::replace(with_point, ',', '.');
  return to_real(with_point).value_or(NAN);
}

Graph EdgeData::to_graph(u64 vertices, std::span<Edge> edges) const {
  Graph graph(vertices, edges);
  Dropped& dropped = graph.origin().dropped;
  dropped.vertex_values = has_vertex_values;
  if (has_unnamed_numbers) {
    dropped.weights = Weights::Unnamed;
  } else if (weights_differ_ || first_weight_ == 0 || (repeats_add_up && dropped.repeats > 0)) {
    dropped.weights = Weights::Unequal;
  } else if (first_weight_.value_or(1) != 1) {
    dropped.weights = Weights::Equal;
    dropped.weight_has_other_name = weight_has_other_name;
    dropped.common_weight = first_weight_.value_or(1);
  }
  if (!weights_.empty() || direction != Direction::Undirected || dropped.loops > 0 ||
      (repeats_add_up && dropped.repeats > 0)) {
    require_memory(static_cast<double>(edges.size() * sizeof(Arc)),
                   "the edges' weights and directions");
    graph.origin().arcs.resize(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i)
      graph.origin().arcs[i] = {edges[i], i < weights_.size() ? weights_[i] : 1};
  }
  if (direction == Direction::Undirected) return graph;

  const auto downward = std::ranges::partition(edges, [](Edge edge) { return edge.u < edge.v; });
  const u32 down = Graph(vertices, downward).edge_count();
  const u32 up = Graph(vertices, edges.first(edges.size() - downward.size())).edge_count();
  const bool is_half = direction == Direction::DirectedUnlessTriangular && std::min(up, down) == 0;
  dropped.directions = std::min(up, down) < graph.edge_count() && !is_half;
  graph.origin().is_directed = !is_half;
  return graph;
}

}  // namespace taumix
