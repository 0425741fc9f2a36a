// Random graphs that are the same on every platform: Philox, integers, and of floating point only
// multiplication, which IEEE 754 fixes to the bit.
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "host/base/system_limits.hpp"
#include "host/input/graph_sources.hpp"
#include "taumix/rule/stream.hpp"

namespace taumix {
namespace {

using Random = SpareWords<Philox>;

/// One attempt of Steger and Wormald's method: join random free edge ends that would make neither
/// a loop nor a repeat, until none are left or no such two remain.
class Pairing {
 public:
  Pairing(u32 vertices, u32 degree)
      : degree_(degree), filled_(vertices), rows_(std::size_t{vertices} * degree) {
    free_ends_.reserve(rows_.size());
    edges_.reserve(rows_.size() / 2);
    for (u32 v = 0; v < vertices; ++v) free_ends_.insert(free_ends_.end(), degree, v);
  }

  bool complete(Random& random) {
    for (u64 failures = 0; !free_ends_.empty();) {
      const u32 i = random.below(static_cast<u32>(free_ends_.size()));
      const u32 j = random.below(static_cast<u32>(free_ends_.size()));
      if (can_join(free_ends_[i], free_ends_[j])) {
        join(i, j);
        failures = 0;
      } else if (++failures % 64 == 0 && is_stuck()) {
        return false;
      }
    }
    return true;
  }

  std::vector<Edge> take_edges() { return std::move(edges_); }

 private:
  std::span<const u32> row(u32 v) const {
    return std::span(rows_).subspan(std::size_t{v} * degree_, filled_[v]);
  }

  bool can_join(u32 u, u32 v) const { return u != v && !std::ranges::contains(row(u), v); }

  bool is_stuck() const {
    return std::ranges::none_of(free_ends_, [&](u32 u) {
      return std::ranges::any_of(free_ends_, [&](u32 v) { return can_join(u, v); });
    });
  }

  void join(u32 i, u32 j) {
    const u32 u = free_ends_[i];
    const u32 v = free_ends_[j];
    edges_.push_back({u, v});
    rows_[std::size_t{u} * degree_ + filled_[u]++] = v;
    rows_[std::size_t{v} * degree_ + filled_[v]++] = u;
    for (const u32 used : {std::max(i, j), std::min(i, j)}) {
      free_ends_[used] = free_ends_.back();
      free_ends_.pop_back();
    }
  }

  u32 degree_;
  std::vector<u32> filled_;
  std::vector<u32> rows_;
  std::vector<u32> free_ends_;
  std::vector<Edge> edges_;
};

std::vector<Edge> complement(const Graph& graph) {
  const double n = graph.vertex_count();
  std::vector<Edge> edges = room_for_edges(n, n * (n - 1) / 2 - graph.edge_count());
  for (u32 u = 0; u < graph.vertex_count(); ++u) {
    for (u32 v = u + 1; v < graph.vertex_count(); ++v) {
      if (!std::ranges::binary_search(graph.neighbors(u), v)) edges.push_back({u, v});
    }
  }
  return edges;
}

}  // namespace

std::vector<Edge> random_regular_edges(u32 vertices, u32 degree, u64 seed) {
  const double ends = static_cast<double>(vertices) * degree;
  check_graph_size(vertices, ends / 2);
  require_memory((3 * ends + vertices) * sizeof(u32), "drawing this regular graph");
  const bool dense = u64{2} * degree > vertices;
  Random random({seed, 0, 0}, Purpose::Graph);
  while (true) {
    Pairing pairing(vertices, dense ? vertices - 1 - degree : degree);
    if (pairing.complete(random)) {
      return dense ? complement(Graph(vertices, pairing.take_edges())) : pairing.take_edges();
    }
  }
}

std::vector<Edge> gnp_edges(u32 vertices, double probability, u64 seed) {
  const double mean = probability * vertices * (vertices - 1) / 2;
  std::vector<Edge> edges = room_for_edges(vertices, mean);
  edges.reserve(static_cast<std::size_t>(mean + 6 * std::sqrt(mean)));  // growing would double it

  // The gap to the next edge is the largest g with (1 − p)^g >= a uniform fraction, bit by bit.
  constexpr double finest = 0x1p-53;
  std::vector<double> powers{1 - probability};  // (1 − p)^(2^i)
  while (powers.back() >= finest && powers.size() < 56)
    powers.push_back(powers.back() * powers.back());
  Random random({seed, 0, 0}, Purpose::Graph);
  const auto gap = [&] {
    const double fraction = static_cast<double>((random.double_word() >> 11) + 1) * finest;
    u64 skipped = 0;
    double reached = 1;
    for (std::size_t i = powers.size(); i-- > 0;) {
      if (reached * powers[i] < fraction) continue;
      reached *= powers[i];
      skipped += u64{1} << i;
    }
    return skipped;
  };

  u64 u = gap();
  for (u32 v = 1; v < vertices; u -= v++) {
    for (; u < v; u += 1 + gap()) edges.push_back({static_cast<u32>(u), v});
  }
  return edges;
}

}  // namespace taumix
