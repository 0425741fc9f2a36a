#include "host/input/vertex_names.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/system_limits.hpp"
#include "taumix/detail/huge_pages.hpp"

namespace taumix {
namespace {

constexpr u32 unused = ~u32{0};

}  // namespace

u32 VertexNames::key_of(std::string_view name) {
  if (const auto number = to_integer(name)) return key_of_number(*number);
  const auto real = to_real(name);
  const bool is_whole = real && *real >= 0 && *real < 0x1p53 && *real == std::floor(*real);
  return is_whole ? key_of_number(static_cast<u64>(*real)) : listed_key(names_, name);
}

std::vector<u32> VertexNames::number_slots(const std::vector<Edge>& edges, u32& count) const {
  const std::size_t slots = table_size_ + listed_count();
  require_memory(static_cast<double>(slots * sizeof(u32)), "numbering the vertices");
  std::vector<u32> vertex;
  reserve_in_huge_pages(vertex, slots);
  vertex.resize(slots, unused);
  if (has_names()) {
    for (const auto [u, v] : edges) {
      for (const std::size_t slot : {slot_of(u), slot_of(v)}) {
        if (vertex[slot] == unused) vertex[slot] = count++;
      }
    }
    return vertex;
  }

  for (const auto [u, v] : edges) vertex[slot_of(u)] = vertex[slot_of(v)] = 0;
  for (u32& number : std::span(vertex).first(table_size_)) {
    if (number != unused) number = count++;
  }
  std::vector<std::pair<u64, u32>> large(large_numbers_.begin(), large_numbers_.end());
  std::ranges::sort(large);
  for (const auto& [number, index] : large) vertex[table_size_ + index] = count++;
  return vertex;
}

Graph VertexNames::to_graph(std::vector<Edge>& edges, const EdgeData& data) const {
  u32 count = 0;
  const std::vector<u32> vertex = number_slots(edges, count);
  if (listed_count() == 0 && count == table_size_) return data.to_graph(count, edges);

  for (Edge& edge : edges) edge = {vertex[slot_of(edge.u)], vertex[slot_of(edge.v)]};
  Graph graph = data.to_graph(count, edges);
  require_memory(static_cast<double>(count) * sizeof(std::string), "naming the vertices");
  std::vector<std::string> labels;
  reserve_in_huge_pages(labels, count);
  labels.resize(count);
  for (u32 number = 0; number < table_size_; ++number) {
    if (vertex[number] != unused) labels[vertex[number]] = std::to_string(number);
  }
  for (const auto& [number, index] : large_numbers_)
    labels[vertex[table_size_ + index]] = std::to_string(number);
  for (const auto& [name, index] : names_) labels[vertex[table_size_ + index]] = name;
  graph.origin().labels = std::move(labels);
  return graph;
}

}  // namespace taumix
