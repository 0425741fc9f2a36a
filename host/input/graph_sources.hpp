// The readers and generators behind load_graph.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "host/input/text.hpp"
#include "taumix/graph.hpp"

namespace taumix {

/// Refuses a graph past the limits, before anything is allocated for it.
void check_graph_size(double vertices, double edges);

/// A file's edges so far.
struct EdgeCollector {
  std::vector<Edge> edges;
  std::optional<double> first_weight;
  Weights weights = Weights::None;

  void add(Edge edge, double weight) {
    edges.push_back(edge);
    if (edge.u == edge.v) return;
    if (!first_weight) first_weight = weight;
    if (weight != 1) weights = std::max(weights, Weights::Equal);
    if (weight != *first_weight || weight <= 0) weights = Weights::Unequal;
  }
};

Graph read_graph_file(const std::string& path);
Graph read_dimacs(LineReader& lines);
Graph read_edge_list(LineReader& lines);

std::vector<Edge> random_regular_edges(u32 vertices, u32 degree, u64 seed);
std::vector<Edge> gnp_edges(u32 vertices, double probability, u64 seed);

}  // namespace taumix
