#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "taumix/rule/adjacency.hpp"

namespace taumix {

inline constexpr u64 max_vertices = 100'000'000;
inline constexpr u64 max_edges = 1'000'000'000;

enum class Weights : u8 {
  None,  // or all 1
  Equal,
  Unequal,  // or parallel edges that add up
  Unnamed,  // the edges carry numbers, and nothing says which is the weight
};

/// What the input held beyond a simple graph.
struct Dropped {
  u64 repeats = 0;
  u64 loops = 0;
  Weights weights = Weights::None;
  double common_weight = 1;            // where the weights are equal
  bool weight_has_other_name = false;  // such as "year"
  bool directions = false;             // some edge of a directed input has no reverse
  bool vertex_values = false;          // as a loop with a weight is
};

/// An edge as the input gave it, which may be a loop or a repeat.
struct Arc {
  Edge ends;
  double weight;
};

/// The shape of a path, a cycle, a grid, a torus or a cube. The last coordinate varies fastest.
struct Lattice {
  std::vector<u32> sides;
  bool wraps = false;
};

/// What a graph's source said of it, besides which vertices are adjacent.
struct GraphOrigin {
  Dropped dropped;
  std::vector<std::string> labels;  // empty if the vertices were numbered from 0 without gaps
  std::vector<Arc> arcs;            // empty if they would only repeat the simple graph
  bool is_directed = false;
  std::optional<Lattice> lattice;
};

/// A simple undirected graph, with each vertex's neighbors in ascending order.
class Graph {
 public:
  /// Drops and counts loops and repeated edges. Throws InputError.
  Graph(u64 vertex_count, std::span<const Edge> edges);

  u32 vertex_count() const { return static_cast<u32>(offsets_.size() - 1); }
  u32 edge_count() const { return offsets_.back() / 2; }
  u32 min_degree() const { return min_degree_; }
  u32 max_degree() const { return max_degree_; }
  bool is_regular() const { return min_degree_ == max_degree_; }
  double mean_degree() const { return 2.0 * edge_count() / vertex_count(); }
  const GraphOrigin& origin() const { return origin_; }
  GraphOrigin& origin() { return origin_; }
  /// Continues a hash with the simple graph.
  u64 hash(u64 so_far = 0) const;

  u32 degree(u32 v) const { return offsets_[v + 1] - offsets_[v]; }
  std::span<const u32> neighbors(u32 v) const {
    return std::span(neighbors_).subspan(offsets_[v], degree(v));
  }
  /// Each edge once, with u < v, in ascending order.
  std::vector<Edge> edges() const;

  /// The subgraph on the first `count` vertices that a breadth-first search reaches.
  Graph piece(u32 count) const;

  /// The compressed sparse rows behind `neighbors`.
  const std::vector<u32>& offsets() const { return offsets_; }
  const std::vector<u32>& neighbor_table() const { return neighbors_; }

 private:
  std::vector<u32> offsets_;
  std::vector<u32> neighbors_;
  u32 min_degree_ = 0;
  u32 max_degree_ = 0;
  GraphOrigin origin_;
};

struct GraphFamily {
  std::string_view pattern;  // such as "torus:AxB[xC]"
  std::string_view summary;
};

std::vector<GraphFamily> graph_families();

/// Whether the graph that `source` names depends on a seed.
bool is_random_family(std::string_view source);

/// The vertices of the graph that a family would build, and 0 for a file. Throws InputError.
double vertices_in_family(std::string_view source);

/// A family such as "torus:16x16", the path of a file, or "-" for standard input. Random families
/// depend on `seed` alone, on every platform. `format` is as for --graph-format. Throws InputError.
Graph load_graph(const std::string& source, u64 seed = 1, std::string_view format = "auto");

}  // namespace taumix
