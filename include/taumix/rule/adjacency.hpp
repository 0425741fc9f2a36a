// The views of a Graph that rules hold. Each hands out a vertex's neighbors in chunks of a width
// that is known when compiling, so that loops over them unroll and have no branch to mispredict.
#pragma once

#include "taumix/rule/portable.hpp"

namespace taumix {

struct alignas(8) Edge {
  u32 u, v;

  bool operator==(const Edge&) const = default;
};

struct Neighbors {
  const u32* first;
  u32 count;

  TAUMIX_HD const u32* begin() const { return first; }
  TAUMIX_HD const u32* end() const { return first + count; }
};

template <u32 Width>
struct alignas(Width % 4 == 0 ? 16 : 4 * lowest_bit(Width)) Chunk {
  std::array<u32, Width> vertices;

  /// Loads are scarcer than shifts: a GPU fetches four vertices at once, and a CPU two.
  TAUMIX_HD void load_for(const auto& visit) const {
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
      memcpy(&two, &vertices[i], sizeof two);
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

  Adjacency(const auto& graph, auto& memory)
      : vertices(graph.vertex_count()),
        min_degree(graph.min_degree()),
        max_degree(graph.max_degree()),
        offsets(memory.place_derived(graph.offsets())),
        table(memory.place_derived(graph.neighbor_table())) {}

  TAUMIX_HD u32 degree(u32 v) const { return offsets[v + 1] - offsets[v]; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {table + offsets[v], degree(v)}; }
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const {
    for (const u32 w : neighbors(v)) visit(std::array<u32, 1>{w});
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

  RegularAdjacency(const auto& graph, auto& memory)
      : vertices(graph.vertex_count()),
        chunks(
            reinterpret_cast<const Chunk<Degree>*>(memory.place_derived(graph.neighbor_table()))) {}

  TAUMIX_HD static u32 degree(u32 /*v*/) { return Degree; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {chunks[v].vertices.data(), Degree}; }
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const { chunks[v].load_for(visit); }
};

/// Any graph. Chunks are filled up with a vertex past the last, whose cell must change no step and
/// be settled: see `padded`.
template <u32 Width>
struct PaddedAdjacency : Adjacency {
  static constexpr bool is_padded = true;
  const Chunk<Width>* chunks;  // each vertex's first, and then all the others
  const u32* second_chunks;

  PaddedAdjacency(const auto& graph, auto& memory) : Adjacency(graph, memory) {
    auto [table, seconds] = padded_rows(graph, Width);
    chunks = reinterpret_cast<const Chunk<Width>*>(memory.place_derived(std::move(table)));
    second_chunks = memory.place_derived(std::move(seconds));
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): rules know their view's type
  TAUMIX_HD void for_each_chunk(u32 v, const auto& visit) const {
    const u32 end = second_chunks[v + 1];
    chunks[v].load_for(visit);
    for (u32 chunk = second_chunks[v]; chunk != end; ++chunk) chunks[chunk].load_for(visit);
  }
};

/// A view that is quick on any graph of small degrees.
using AnyAdjacency = PaddedAdjacency<4>;

/// Wide chunks spare a CPU some mispredicted branches, which a GPU does not have.
using WideAdjacency = PaddedAdjacency<8>;

/// On a graph up to this degree a step takes less time than the branches around it.
inline constexpr u32 short_step_degree = 6;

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
