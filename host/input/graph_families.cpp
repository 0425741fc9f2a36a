#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "host/input/graph_sources.hpp"

namespace taumix {
namespace {

/// What follows the colon, split.
struct Arguments {
  std::string_view pattern;
  Fields fields;
  u64 seed;

  u32 integer(std::size_t index, std::string_view name, u64 least, u64 most = max_vertices) const {
    return static_cast<u32>(
        parse_integer(fmt::format("{} in {}", name, pattern), fields[index], least, most));
  }
};

Graph lattice(const std::vector<u32>& sides, bool wraps) {
  double vertices = 1;
  for (const u32 side : sides) vertices *= side;
  double edge_count = 0;
  for (const u32 side : sides)
    edge_count += vertices / side * (wraps && side > 2 ? side : side - 1);
  std::vector<Edge> edges = room_for_edges(vertices, edge_count);

  const auto count = static_cast<u32>(vertices);
  u32 stride = count;
  for (const u32 side : sides) {
    stride /= side;
    for (u32 v = 0; v < count; ++v) {
      if (v / stride % side + 1 < side) {
        edges.push_back({v, v + stride});
      } else if (wraps && side > 2) {
        edges.push_back({v, v - (side - 1) * stride});
      }
    }
  }
  Graph graph(count, edges);
  graph.origin().lattice = {sides, wraps};
  return graph;
}

template <bool Wraps>
Graph box(const Arguments& arguments) {
  std::vector<u32> sides(arguments.fields.size());
  for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = arguments.integer(i, "each side", 1);
  return lattice(sides, Wraps);
}

Graph path(const Arguments& arguments) { return lattice({arguments.integer(0, "N", 1)}, false); }

Graph cycle(const Arguments& arguments) { return lattice({arguments.integer(0, "N", 3)}, true); }

Graph cube(const Arguments& arguments) {
  return lattice(std::vector<u32>(arguments.integer(0, "D", 0, 26), 2), false);
}

Graph complete(const Arguments& arguments) {
  const u32 n = arguments.integer(0, "N", 1);
  std::vector<Edge> edges = room_for_edges(n, n * (n - 1.0) / 2);
  for (u32 v = 0; v < n; ++v) {
    for (u32 u = 0; u < v; ++u) edges.push_back({u, v});
  }
  return {n, edges};
}

Graph bipartite(const Arguments& arguments) {
  const u32 left = arguments.integer(0, "A", 1);
  const u32 right = arguments.integer(1, "B", 1);
  std::vector<Edge> edges = room_for_edges(left + right, static_cast<double>(left) * right);
  for (u32 u = 0; u < left; ++u) {
    for (u32 v = left; v < left + right; ++v) edges.push_back({u, v});
  }
  return {left + right, edges};
}

double tree_size(const Arguments& arguments) {
  const u32 arity = arguments.integer(0, "ARITY", 1);
  const u32 depth = arguments.integer(1, "DEPTH", 0);
  return arity == 1 ? depth + 1 : std::round((std::pow(arity, depth + 1) - 1) / (arity - 1));
}

Graph tree(const Arguments& arguments) {
  const u32 arity = arguments.integer(0, "ARITY", 1);
  const double vertices = tree_size(arguments);
  std::vector<Edge> edges = room_for_edges(vertices, vertices - 1);
  for (u32 v = 1; v < vertices; ++v) edges.push_back({(v - 1) / arity, v});
  return {static_cast<u64>(vertices), edges};
}

Graph regular(const Arguments& arguments) {
  const u32 n = arguments.integer(0, "N", 1);
  const u32 degree = arguments.integer(1, "D", 0, n - 1);
  if (n % 2 == 1 && degree % 2 == 1) {
    throw InputError(fmt::format("regular:{},{} cannot exist: N or D must be even", n, degree));
  }
  return {n, random_regular_edges(n, degree, arguments.seed)};
}

Graph gnp(const Arguments& arguments) {
  const u32 n = arguments.integer(0, "N", 1);
  const auto p = to_real(arguments.fields[1]);
  if (!p || *p < 0 || *p > 1) {
    throw InputError(fmt::format("P in gnp:N,P must be a number from 0 to 1, not {}",
                                 in_quotes(arguments.fields[1])));
  }
  return {n, gnp_edges(n, *p, arguments.seed)};
}

// These count a family's vertices roughly where an argument is wrong, which building it reports.
double number_at(const Arguments& arguments, std::size_t index) {
  return to_real(arguments.fields[index]).value_or(0);
}
double first_number(const Arguments& arguments) { return number_at(arguments, 0); }
double both_sides(const Arguments& arguments) {
  return number_at(arguments, 0) + number_at(arguments, 1);
}
double cube_size(const Arguments& arguments) { return std::exp2(number_at(arguments, 0)); }
double box_size(const Arguments& arguments) {
  double vertices = 1;
  for (std::size_t i = 0; i < arguments.fields.size(); ++i) vertices *= number_at(arguments, i);
  return vertices;
}

struct Family {
  GraphFamily shown;
  char separator;
  std::size_t fewest_fields, most_fields;
  Graph (*build)(const Arguments&);
  double (*count_vertices)(const Arguments&) = first_number;

  std::string_view prefix() const { return shown.pattern.substr(0, shown.pattern.find(':') + 1); }

  Arguments split(std::string_view source, u64 seed) const {
    Arguments arguments{shown.pattern, {}, seed};
    split_at(separator, source.substr(prefix().size()), arguments.fields);
    if (arguments.fields.size() < fewest_fields || arguments.fields.size() > most_fields) {
      throw InputError(
          fmt::format("graph {} must have the form {}", in_quotes(source), shown.pattern));
    }
    return arguments;
  }
};

constexpr std::array<Family, 10> families{{
    {{"path:N", "N vertices in a row"}, ',', 1, 1, path},
    {{"cycle:N", "N vertices in a ring"}, ',', 1, 1, cycle},
    {{"complete:N", "every edge on N vertices"}, ',', 1, 1, complete},
    {{"bipartite:AxB", "every edge between A vertices and B others"},
     'x',
     2,
     2,
     bipartite,
     both_sides},
    {{"grid:AxB[xC]", "a square or cubic lattice"}, 'x', 2, 3, box<false>, box_size},
    {{"torus:AxB[xC]", "a lattice with periodic boundaries"}, 'x', 2, 3, box<true>, box_size},
    {{"cube:D", "the hypercube with 2^D vertices"}, ',', 1, 1, cube, cube_size},
    {{"tree:ARITY,DEPTH", "a complete rooted tree; depth 0 is the root alone"},
     ',',
     2,
     2,
     tree,
     tree_size},
    {{"regular:N,D", "a random simple graph with all degrees D"}, ',', 2, 2, regular},
    {{"gnp:N,P", "a random graph that has each edge with probability P"}, ',', 2, 2, gnp},
}};

}  // namespace

std::vector<GraphFamily> graph_families() {
  std::vector<GraphFamily> shown(families.size());
  std::ranges::transform(families, shown.begin(), &Family::shown);
  return shown;
}

bool is_random_family(std::string_view source) {
  return std::ranges::any_of(families, [&](const Family& family) {
    return source.starts_with(family.prefix()) && (family.build == regular || family.build == gnp);
  });
}

double vertices_in_family(std::string_view source) {
  for (const Family& family : families) {
    if (source.starts_with(family.prefix())) return family.count_vertices(family.split(source, 0));
  }
  return 0;
}

Graph load_graph(const std::string& source, u64 seed, std::string_view format) {
  for (const Family& family : families) {
    if (!source.starts_with(family.prefix())) continue;
    if (format != "auto") {
      throw InputError(
          fmt::format("--graph-format is for files, but {} is a family", in_quotes(source)));
    }
    return family.build(family.split(source, seed));
  }

  std::error_code ignored;
  if (!std::filesystem::exists(source, ignored) && source.contains(':')) {
    throw InputError(fmt::format("graph {} is neither a file nor a family that `taumix list` shows",
                                 in_quotes(source)));
  }
  return read_graph(LineReader(source), format);
}

}  // namespace taumix
