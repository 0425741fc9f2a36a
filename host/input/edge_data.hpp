#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "taumix/detail/graph.hpp"

namespace taumix {

/// Reads the field after an edge's ends. A word is no weight, and gives none. A number that cannot
/// be read is NaN, which equals no other weight.
std::optional<double> weight_of(std::string_view field);

/// Collects what an input says of its edges besides their ends, so that a chain which it would
/// change can refuse the graph.
class EdgeData {
 public:
  enum class Direction : u8 {
    Undirected,
    Directed,
    DirectedUnlessTriangular,  // for a matrix, half of which may stand for the whole
  };

  Direction direction = Direction::Undirected;
  bool repeats_add_up = false;
  bool has_unnamed_numbers = false;
  bool weight_has_other_name = false;
  bool has_vertex_values = false;

  /// Notes the weight of the next edge in the list that `to_graph` will be given.
  void add(Edge edge, std::optional<double> weight) {
    if (weight && *weight != 1) {
      weights_.resize(count_, 1);
      weights_.push_back(*weight);
    }
    ++count_;
    compare(edge, weight);
  }

  /// Notes only whether a weight is like the others, for an edge that is not in that list.
  void compare(Edge edge, std::optional<double> weight) {
    if (edge.u == edge.v) {
      has_vertex_values |= weight.value_or(0) != 0;
      return;
    }
    if (!first_weight_) first_weight_ = weight.value_or(1);
    weights_differ_ |= weight.value_or(1) != *first_weight_;
  }

  /// Builds the simple graph, and notes what it leaves out. It may reorder the edges.
  Graph to_graph(u64 vertices, std::span<Edge> edges) const;

 private:
  std::size_t count_ = 0;
  std::vector<double> weights_;  // up to the last that is not 1
  std::optional<double> first_weight_;
  bool weights_differ_ = false;
};

}  // namespace taumix
