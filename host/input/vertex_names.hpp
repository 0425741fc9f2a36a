#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "host/base/text.hpp"
#include "host/input/edge_data.hpp"
#include "taumix/detail/graph.hpp"

namespace taumix {

/// Numbers an edge list's vertices from 0: in ascending order if all are numbers, and else as they
/// appear. Until then each has a key, which for most numbers is the number itself.
class VertexNames {
 public:
  /// Numbers up to the file's size go in a table, which then takes memory in proportion.
  explicit VertexNames(std::size_t file_size)
      : table_limit_(std::min<u64>(file_size, listed_bit)) {}

  u32 key_of_number(u64 number) {
    if (number >= table_limit_) return listed_key(large_numbers_, number);
    table_size_ = std::max(table_size_, number + 1);
    return static_cast<u32>(number);
  }
  /// "7", "07" and "7.0" are one vertex. The text must outlive this object.
  u32 key_of(std::string_view name);

  bool has_names() const { return !names_.empty(); }
  bool has_name(std::string_view name) const { return names_.contains(name); }

  /// From edges between keys.
  Graph to_graph(std::vector<Edge>& edges, const EdgeData& data) const;

 private:
  static constexpr u32 listed_bit = u32{1} << 31;

  u32 listed_count() const { return static_cast<u32>(large_numbers_.size() + names_.size()); }
  u32 listed_key(auto& map, auto name) {
    return listed_bit | map.try_emplace(name, listed_count()).first->second;
  }
  /// The table's keys, then the listed ones.
  std::size_t slot_of(u32 key) const {
    return key < listed_bit ? key : table_size_ + (key - listed_bit);
  }
  std::vector<u32> number_slots(const std::vector<Edge>& edges, u32& count) const;

  u64 table_limit_;
  u64 table_size_ = 0;
  std::unordered_map<u64, u32> large_numbers_;
  std::unordered_map<std::string_view, u32> names_;
};

}  // namespace taumix
