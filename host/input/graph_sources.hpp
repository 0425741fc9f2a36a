// The readers and generators behind load_graph.
#pragma once

#include <string>
#include <vector>

#include "host/input/edge_data.hpp"
#include "host/input/lines.hpp"
#include "taumix/detail/graph.hpp"

namespace taumix {

/// Refuses a graph past the limits or the memory at hand, before anything is allocated for it.
void check_graph_size(double vertices, double edges);
/// An empty list with room for the edges of a graph that passes that check.
std::vector<Edge> room_for_edges(double vertices, double edges);
/// The same for a file's header, whose claim may be larger than the file.
std::vector<Edge> room_for_declared(const LineReader& lines, u64 vertices, u64 edges);

/// `format` is as for --graph-format.
Graph read_graph(LineReader lines, std::string_view format);

bool is_dimacs(LineReader lines);
Graph read_dimacs(LineReader lines);

/// Unless the format is `certain`, it refuses a list that could as well mean something else.
Graph read_edge_list(LineReader lines, bool certain);

Graph read_matrix_market_graph(LineReader lines);

enum class Likeness : u8 { No, Maybe, Yes };
/// Maybe, if it could as well be an edge list.
Likeness metis_likeness(LineReader lines);
Graph read_metis(LineReader lines);

bool is_graph6(LineReader lines);
Graph read_graph6(LineReader lines);

std::vector<Edge> random_regular_edges(u32 vertices, u32 degree, u64 seed);
std::vector<Edge> gnp_edges(u32 vertices, double probability, u64 seed);

}  // namespace taumix
