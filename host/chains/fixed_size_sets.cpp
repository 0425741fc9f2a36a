// A backtracking search, which is pruned by covering the vertices that are left with cliques: an
// independent set has at most one vertex in each.
#include "host/chains/fixed_size_sets.hpp"

#include <algorithm>
#include <numeric>

#include "taumix/detail/error.hpp"

namespace taumix {
namespace {

/// The search may look at this many vertices and edges for each state that it is allowed.
constexpr double work_per_state = 1e5;

/// Breadth first from vertices of low degree, so that a greedy cover leaves few vertices alone.
std::vector<u32> search_order(const Graph& graph) {
  std::vector<u32> roots(graph.vertex_count());
  std::ranges::iota(roots, 0);
  std::ranges::stable_sort(roots, {}, [&](u32 v) { return graph.degree(v); });
  std::vector<u32> order;
  std::vector<bool> reached(roots.size());
  const auto reach = [&](u32 v) {
    if (!reached[v]) order.push_back(v);
    reached[v] = true;
  };
  for (std::size_t next = 0; const u32 root : roots) {
    for (reach(root); next < order.size(); ++next) {
      for (const u32 w : graph.neighbors(order[next])) reach(w);
    }
  }
  return order;
}

class SetSearch {
 public:
  SetSearch(const Graph& graph, u32 size, double work)
      : graph_(graph),
        size_(size),
        work_left_(work),
        order_(search_order(graph)),
        members_beside_(order_.size()),
        covered_in_(order_.size()) {}

  /// Moves on to the next set, and returns false after the last.
  bool advance() {
    u32 place = 0;
    if (!chosen_.empty() && !backtrack(place)) return false;
    while (chosen_.size() < size_) {
      if (place == order_.size() && !backtrack(place)) return false;
      spend(1);
      if (members_beside_[order_[place]] == 0) choose(place);
      ++place;
    }
    return true;
  }

  std::vector<u32> members() {
    spend(size_);
    std::vector<u32> vertices(size_);
    std::ranges::transform(chosen_, vertices.begin(), [&](u32 place) { return order_[place]; });
    return vertices;
  }

 private:
  void spend(double work) {
    work_left_ -= work;
    if (work_left_ >= 0) return;
    throw TooLarge("the independent sets of this size are too hard to list; try a smaller graph");
  }

  void count_beside(u32 place, u32 change) {
    spend(graph_.degree(order_[place]));
    for (const u32 w : graph_.neighbors(order_[place])) members_beside_[w] += change;
  }

  void choose(u32 place) {
    chosen_.push_back(place);
    count_beside(place, 1);
  }

  /// Drops the latest members until the vertices after one of them could complete a set.
  bool backtrack(u32& place) {
    while (!chosen_.empty()) {
      count_beside(chosen_.back(), ~u32{0});
      place = chosen_.back() + 1;
      chosen_.pop_back();
      if (could_complete_from(place)) return true;
    }
    return false;
  }

  bool could_complete_from(u32 first) {
    ++covers_;
    const auto is_open = [&](u32 v) {
      return members_beside_[v] == 0 && covered_in_[v] != covers_;
    };
    std::size_t most = chosen_.size();
    std::vector<u32> clique;
    for (u32 place = first; place < order_.size() && most < size_; ++place) {
      const u32 v = order_[place];
      spend(1);
      if (!is_open(v)) continue;
      ++most;
      covered_in_[v] = covers_;
      clique.clear();
      for (const u32 w : graph_.neighbors(v)) {
        spend(1 + static_cast<double>(clique.size()));
        const auto is_beside = [&](u32 u) {
          return std::ranges::binary_search(graph_.neighbors(w), u);
        };
        if (place_of_[w] < first || !is_open(w) || !std::ranges::all_of(clique, is_beside))
          continue;
        clique.push_back(w);
        covered_in_[w] = covers_;
      }
    }
    return most >= size_;
  }

  std::vector<u32> inverse_order() const {
    std::vector<u32> places(order_.size());
    for (u32 place = 0; place < order_.size(); ++place) places[order_[place]] = place;
    return places;
  }

  const Graph& graph_;
  u32 size_;
  double work_left_;
  std::vector<u32> order_;
  std::vector<u32> place_of_ = inverse_order();
  std::vector<u32> chosen_;  // places in the order, ascending
  std::vector<u32> members_beside_;
  std::vector<u64> covered_in_;  // the number of the latest cover that took each vertex
  u64 covers_ = 0;
};

}  // namespace

std::optional<std::vector<State>> independent_sets_of_size(const Graph& graph, u32 size,
                                                           u32 limit) {
  SetSearch search(graph, size, work_per_state * limit);
  std::vector<std::vector<u32>> sets;
  while (search.advance()) {
    if (sets.size() == limit) return std::nullopt;
    sets.push_back(search.members());
  }

  std::vector<State> states(sets.size(), State(graph.vertex_count()));
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const u32 v : sets[i]) states[i][v] = 1;
  }
  std::ranges::sort(states);
  return states;
}

}  // namespace taumix
