#include "taumix/detail/transitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

namespace taumix {
namespace {

std::vector<u32> component_of_each(const Transitions& transitions) {
  std::vector<std::pair<u32, u32>> arcs;
  arcs.reserve(transitions.entry_count());
  for (u32 x = 0; x < transitions.size(); ++x) {
    for (const Entry& entry : transitions.row(x)) arcs.emplace_back(x, entry.column);
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, arcs.begin(),
                                                   arcs.end(), transitions.size());
  std::vector<u32> component(transitions.size());
#ifndef __clang_analyzer__  // it loses count of Boost's shared arrays
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
#endif
  return component;
}

u32 period_of(const Transitions& transitions, const std::vector<u32>& closed_class) {
  const std::vector<u32> level = distances_from(transitions, closed_class.front());
  u32 period = 0;
  for (const u32 x : closed_class) {
    for (const Entry& entry : transitions.row(x)) {
      period = std::gcd(period, level[x] + 1 - level[entry.column]);
    }
  }
  return period;
}

/// The first few, for a message.
std::string listed(const auto& items, const auto& describe) {
  constexpr std::size_t shown = 6;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(items.size(), shown); ++i)
    parts.push_back(describe(items[i]));
  if (items.size() > shown) parts.emplace_back("...");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void Transitions::add_row(std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, {}, &Entry::column);
  for (const Entry& entry : entries) {
    if (entry.probability == 0) continue;
    if (entries_.size() > offsets_.back() && entries_.back().column == entry.column) {
      entries_.back().probability += entry.probability;
    } else {
      entries_.push_back(entry);
    }
  }
  offsets_.push_back(entries_.size());
}

void Transitions::step(std::span<const double> law, std::span<double> next) const {
  for (u32 x = 0; x < size(); ++x) {
    if (law[x] == 0) continue;
    for (const auto& [column, probability] : row(x)) next[column] += law[x] * probability;
  }
}

std::vector<u32> distances_from(const Transitions& transitions, u32 source) {
  std::vector<u32> distance(transitions.size(), unreachable);
  distance[source] = 0;
  std::vector<u32> queue{source};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const Entry& entry : transitions.row(queue[i])) {
      if (distance[entry.column] != unreachable) continue;
      distance[entry.column] = distance[queue[i]] + 1;
      queue.push_back(entry.column);
    }
  }
  return distance;
}

std::string cannot_converge(const std::string& defect) {
  return fmt::format("The chain cannot converge: {}.", defect);
}

Structure structure_of(const Transitions& transitions) {
  const std::vector<u32> component = component_of_each(transitions);
  std::vector<std::vector<u32>> classes(std::ranges::max(component) + 1);
  for (u32 x = 0; x < transitions.size(); ++x) classes[component[x]].push_back(x);

  std::erase_if(classes, [&](const std::vector<u32>& members) {
    return std::ranges::any_of(members, [&](u32 x) {
      return std::ranges::any_of(transitions.row(x), [&](const Entry& entry) {
        return component[entry.column] != component[x];
      });
    });
  });
  std::ranges::sort(classes);
  const u32 period = period_of(transitions, classes.front());
  return {std::move(classes), period};
}

std::string Structure::defect(const std::function<std::string(u32)>& name) const {
  if (closed_classes.size() > 1) {
    const auto members = [&](const std::vector<u32>& states) {
      return fmt::format("{{{}}}", listed(states, name));
    };
    return fmt::format("it is reducible, with {} closed classes: {}", closed_classes.size(),
                       listed(closed_classes, members));
  }
  return period > 1 ? fmt::format("it is periodic, with period {}", period) : "";
}

}  // namespace taumix
