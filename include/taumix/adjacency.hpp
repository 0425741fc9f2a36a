// The views of a Graph that rules hold. Each hands out a vertex's neighbors in chunks of a width
// that is known when compiling, so that loops over them unroll and have no branch to mispredict.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

#include "taumix/graph.hpp"
#include "taumix/huge_pages.hpp"
#include "taumix/memory.hpp"
#include "taumix/portable.hpp"

namespace taumix {

struct Neighbors {
  const u32* first;
  u32 count;

  TAUMIX_HD const u32* begin() const { return first; }
  TAUMIX_HD const u32* end() const { return first + count; }
};

template <u32 Width>
struct alignas(std::gcd(4 * Width, 32)) Chunk {
  std::array<u32, Width> vertices;

  /// Loads are scarcer than shifts: a GPU fetches four vertices at once, and a CPU two.
  TAUMIX_HD void show_to(const auto& visit) const {
#ifdef __CUDA_ARCH__
    // Known to be read-only, it may be loaded before the stores of earlier steps.
    Chunk copy;
    using Part =
        std::conditional_t<Width % 4 == 0, uint4, std::conditional_t<Width % 2 == 0, uint2, u32>>;
    for (u32 i = 0; i < sizeof(Chunk) / sizeof(Part); ++i) {
      const Part part = __ldg(reinterpret_cast<const Part*>(this) + i);
      memcpy(copy.vertices.data() + i * sizeof part / sizeof(u32), &part, sizeof part);
    }
    visit(copy.vertices);
#else
    std::array<u32, Width> copy;
    copy.back() = vertices.back();
    for (u32 i = 0; i + 1 < Width; i += 2) {
      u64 two = 0;
      std::memcpy(&two, &vertices[i], sizeof two);
      copy[i] = low_half(two);
      copy[i + 1] = high_half(two);
    }
    visit(copy);
#endif
  }
};

/// Any graph, one neighbor at a time.
struct Adjacency {
  static constexpr u32 degree_limit = ~u32{0};
  static constexpr bool is_padded = false;
  u32 vertices, min_degree, max_degree;
  const u32* offsets;
  const u32* table;

  Adjacency(const Graph& graph, Memory& memory)
      : vertices(graph.vertex_count()),
        min_degree(graph.min_degree()),
        max_degree(graph.max_degree()),
        offsets(memory.place(graph.offsets())),
        table(memory.place(graph.neighbor_table())) {}

  TAUMIX_HD u32 degree(u32 v) const { return offsets[v + 1] - offsets[v]; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {table + offsets[v], degree(v)}; }
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const {
    for (const u32 w : neighbors(v)) visit(std::array<u32, 1>{w});
  }

  /// What v's number leads to, and then what that leads to.
  void prefetch(u32 v) const { __builtin_prefetch(offsets + v); }
  void prefetch_further(u32 v) const {
    __builtin_prefetch(table + offsets[v]);
    __builtin_prefetch(table + offsets[v + 1]);
  }
};

/// A regular graph.
template <u32 Degree>
struct RegularAdjacency {
  static constexpr u32 degree_limit = Degree;
  static constexpr u32 min_degree = Degree;
  static constexpr u32 max_degree = Degree;
  static constexpr bool is_padded = false;
  u32 vertices;
  const Chunk<Degree>* chunks;

  RegularAdjacency(const Graph& graph, Memory& memory)
      : vertices(graph.vertex_count()),
        chunks(reinterpret_cast<const Chunk<Degree>*>(memory.place(graph.neighbor_table()))) {}

  TAUMIX_HD static u32 degree(u32 /*v*/) { return Degree; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {chunks[v].vertices.data(), Degree}; }
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const { chunks[v].show_to(visit); }

  void prefetch(u32 v) const {
    __builtin_prefetch(chunks + v);
    if (Degree % 4 != 0) __builtin_prefetch(&chunks[v].vertices.back());  // it may span two lines
  }
  static void prefetch_further(u32 /*v*/) {}
};

/// The number of chunks to which every vertex's are filled up, so that reading all costs least.
struct Padding {
  u32 chunks = 1;
  u64 cost = 0;  // in reads
};
Padding best_padding(const Graph& graph, u32 width);

/// Any graph. Chunks are filled up with a vertex past the last, whose cell must change no step and
/// be settled: see `padded`.
template <u32 Width>
struct PaddedAdjacency : Adjacency {
  static constexpr bool is_padded = true;
  const Chunk<Width>* chunks;  // each vertex's first, and then all the others
  const u32* second_chunks;

  PaddedAdjacency(const Graph& graph, Memory& memory) : Adjacency(graph, memory) {
    const u32 least_chunks = best_padding(graph, Width).chunks;
    std::vector<u32> seconds;
    reserve_in_huge_pages(seconds, vertices + 1);
    seconds.push_back(vertices);
    for (u32 v = 0; v < vertices; ++v) {
      const u32 own_chunks = std::max((graph.degree(v) + Width - 1) / Width, least_chunks);
      seconds.push_back(seconds[v] + own_chunks - 1);
    }

    Chunk<Width> empty;
    empty.vertices.fill(vertices);
    std::vector<Chunk<Width>> filled;
    reserve_in_huge_pages(filled, seconds.back());
    filled.resize(seconds.back(), empty);
    for (u32 v = 0; v < vertices; ++v) {
      for (u32 i = 0; const u32 w : graph.neighbors(v)) {
        filled[i < Width ? v : seconds[v] + i / Width - 1].vertices[i % Width] = w;
        ++i;
      }
    }
    chunks = memory.place(std::move(filled));
    second_chunks = memory.place(std::move(seconds));
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): rules know their view's type
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const {
    const u32 end = second_chunks[v + 1];
    chunks[v].show_to(visit);
    for (u32 chunk = second_chunks[v]; chunk != end; ++chunk) chunks[chunk].show_to(visit);
  }

  void prefetch(u32 v) const {
    __builtin_prefetch(offsets + v);
    __builtin_prefetch(second_chunks + v);
    __builtin_prefetch(chunks + v);
  }
  void prefetch_further(u32 v) const {
    __builtin_prefetch(chunks + second_chunks[v]);
    __builtin_prefetch(chunks + second_chunks[v + 1] - 1);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

/// A view that is quick on any graph of small degrees.
using AnyAdjacency = PaddedAdjacency<4>;

/// The cells of the vertices, and for a padded view the cell that stands for no neighbor.
template <class View, class Cell>
std::vector<Cell> padded(std::vector<Cell> cells, Cell no_neighbor = {}) {
  if (View::is_padded) cells.push_back(no_neighbor);
  return cells;
}

/// Calls `use` with a regular view of `graph` if there is one, and else `otherwise`. Every view is
/// a further kernel to compile, so this is for the most used methods.
auto with_regular_adjacency(const Graph& graph, Memory& memory, auto use, auto otherwise) {
  const u32 degree = graph.is_regular() ? graph.max_degree() : 0;
  if (degree == 3) return use(RegularAdjacency<3>(graph, memory));
  if (degree == 4) return use(RegularAdjacency<4>(graph, memory));
  if (degree == 6) return use(RegularAdjacency<6>(graph, memory));
  return otherwise();
}

/// The same with a padded view for any other graph. Wide chunks make each read a little cheaper.
auto with_fastest_adjacency(const Graph& graph, Memory& memory, auto use) {
  return with_regular_adjacency(graph, memory, use, [&] {
    return best_padding(graph, 4).cost < best_padding(graph, 8).cost * 7 / 8
               ? use(AnyAdjacency(graph, memory))
               : use(PaddedAdjacency<8>(graph, memory));
  });
}

TAUMIX_HD void for_each_neighbor(const auto& graph, u32 v, const auto& visit) {
  graph.for_each_chunk(v, [&](const auto& chunk) {
    for (const u32 w : chunk) visit(w);
  });
}

/// The bitwise OR of the cells next to v.
TAUMIX_HD auto union_around(const auto& graph, u32 v, const auto& cells) {
  decltype(cells[v]) bits = 0;
  for_each_neighbor(graph, v, [&](u32 w) { bits |= cells[w]; });
  return bits;
}

/// The sum of the cells next to v.
TAUMIX_HD u32 sum_around(const auto& graph, u32 v, const auto& cells) {
  u32 sum = 0;
  for_each_neighbor(graph, v, [&](u32 w) { sum += cells[w]; });
  return sum;
}

}  // namespace taumix
