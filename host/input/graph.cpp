#include "taumix/detail/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/base/numbers.hpp"
#include "host/base/system_limits.hpp"
#include "host/input/graph_sources.hpp"
#include "kernels/hasher.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/huge_pages.hpp"

namespace taumix {
namespace {

/// `edge_bytes` is what an edge has yet to take.
void check_size(double vertices, double edges, double edge_bytes) {
  if (vertices < 1 || vertices > static_cast<double>(max_vertices) ||
      edges > static_cast<double>(max_edges)) {
    throw InputError(fmt::format(
        "a graph may have 1 to {} vertices and up to {} edges, but this one has {} and {}",
        grouped(max_vertices), grouped(max_edges), rounded(vertices), rounded(edges)));
  }
  require_memory(
      vertices * sizeof(u32) + edges * edge_bytes,
      fmt::format("a graph of {} vertices and {} edges", rounded(vertices), rounded(edges)));
}

}  // namespace

void check_graph_size(double vertices, double edges) {
  check_size(vertices, edges, sizeof(Edge) + 2 * sizeof(u32));
}

std::vector<Edge> room_for_edges(double vertices, double edges) {
  check_graph_size(vertices, edges);
  std::vector<Edge> list;
  reserve_in_huge_pages(list, static_cast<std::size_t>(edges));
  return list;
}

Graph::Graph(u64 vertex_count, std::span<const Edge> edges) {
  check_size(static_cast<double>(vertex_count), static_cast<double>(edges.size()), 2 * sizeof(u32));

  // A counting sort by vertex. Filling each row from its end leaves `offsets_` at the beginnings.
  reserve_in_huge_pages(offsets_, vertex_count + 1);
  offsets_.resize(vertex_count + 1);
  for (const auto [u, v] : edges) {
    if (std::max(u, v) >= vertex_count) {
      throw InputError(fmt::format("edge {}-{} names a vertex above {}", u, v, vertex_count - 1));
    }
    offsets_[u] += u32{u != v};
    offsets_[v] += u32{u != v};
    origin_.dropped.loops += u64{u == v};
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  reserve_in_huge_pages(neighbors_, offsets_.back());
  neighbors_.resize(offsets_.back());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    // In a large graph both tables miss the cache, and the second's address waits for the first.
    if (i + 32 < edges.size()) {
      for (const u32 end : {edges[i + 32].u, edges[i + 32].v}) __builtin_prefetch(&offsets_[end]);
      for (const u32 end : {edges[i + 16].u, edges[i + 16].v})
        __builtin_prefetch(neighbors_.data() + offsets_[end]);
    }
    const auto [u, v] = edges[i];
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
  origin_.dropped.repeats = (neighbors_.size() - kept) / 2;
  offsets_.back() = kept;
  neighbors_.resize(kept);
}

u64 Graph::hash(u64 so_far) const {
  return Hasher(so_far).add_array(offsets_).add_array(neighbors_).value();
}

Graph Graph::piece(u32 count) const {
  std::vector<u32> members;
  const auto reach = [&](u32 v) {
    if (members.size() < count && !std::ranges::contains(members, v)) members.push_back(v);
  };
  for (u32 next = 0, root = 0; members.size() < count;) {
    if (next == members.size()) {
      reach(root++);
    } else {
      for (const u32 w : neighbors(members[next++])) reach(w);
    }
  }
  std::vector<Edge> inside;
  for (u32 i = 0; i < count; ++i) {
    for (u32 j = 0; j < i; ++j) {
      if (std::ranges::binary_search(neighbors(members[i]), members[j])) inside.push_back({j, i});
    }
  }
  return {count, inside};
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
