#include "taumix/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/input/graph_sources.hpp"
#include "host/output/numbers.hpp"
#include "taumix/error.hpp"

namespace taumix {

void check_graph_size(double vertices, double edges) {
  if (vertices < 1 || vertices > static_cast<double>(max_vertices) ||
      edges > static_cast<double>(max_edges)) {
    throw InputError(fmt::format(
        "a graph may have 1 to {} vertices and up to {} edges, but this one has {} and {}",
        grouped(max_vertices), grouped(max_edges), rounded(vertices), rounded(edges)));
  }
}

Graph::Graph(u64 vertex_count, std::span<const Edge> edges, Weights weights)
    : dropped_{.weights = weights} {
  check_graph_size(static_cast<double>(vertex_count), static_cast<double>(edges.size()));

  // A counting sort by vertex. Filling each row from its end leaves `offsets_` at the beginnings.
  offsets_.resize(vertex_count + 1);
  for (const auto [u, v] : edges) {
    if (std::max(u, v) >= vertex_count) {
      throw InputError(fmt::format("edge {}-{} names a vertex above {}", u, v, vertex_count - 1));
    }
    offsets_[u] += u32{u != v};
    offsets_[v] += u32{u != v};
    dropped_.loops += u64{u == v};
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  neighbors_.resize(offsets_.back());
  for (const auto [u, v] : edges) {
    if (u == v) continue;
    neighbors_[--offsets_[u]] = v;
    neighbors_[--offsets_[v]] = u;
  }

  u32 kept = 0;
  min_degree_ = ~u32{0};
  for (u32 v = 0; v < vertex_count; ++v) {
    const auto row = std::span(neighbors_).subspan(offsets_[v], degree(v));
    std::ranges::sort(row);
    offsets_[v] = kept;
    for (const u32 w : row) {
      if (kept == offsets_[v] || neighbors_[kept - 1] != w) neighbors_[kept++] = w;
    }
    min_degree_ = std::min(min_degree_, kept - offsets_[v]);
    max_degree_ = std::max(max_degree_, kept - offsets_[v]);
  }
  dropped_.repeats = (neighbors_.size() - kept) / 2;
  offsets_.back() = kept;
  neighbors_.resize(kept);
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> list;
  list.reserve(edge_count());
  for (u32 u = 0; u < vertex_count(); ++u) {
    for (const u32 v : neighbors(u)) {
      if (u < v) list.push_back({u, v});
    }
  }
  return list;
}

}  // namespace taumix
