// Samples and states as JSON, which result files, checkpoints and ranks share. A reader throws
// InputError or Json::exception for whatever is out of place.
#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "taumix/detail/error.hpp"
#include "taumix/detail/layout.hpp"
#include "taumix/detail/sample.hpp"

namespace taumix {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void expect(bool condition, const char* otherwise);

/// The library would cast -1 or 2.5 to a count without a word.
template <class T>
T read(const Json& json) {
  if constexpr (std::is_same_v<T, u32> || std::is_same_v<T, u64>) {
    expect(json.is_number_unsigned() && json.get<u64>() <= std::numeric_limits<T>::max(),
           "a count is not a whole number in its range");
  }
  return json.get<T>();
}

template <class T>
std::optional<T> read_optional(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(read<T>(json));
}

Json starts_json(const std::optional<Starts>& starts);
std::optional<Starts> read_saved_starts(const Json& json);
Json pairs_json(const PairSet& pairs);
PairSet read_pairs(const Json& json);
Json sample_json(const Sample& sample);
Sample read_sample(const Json& json);

}  // namespace taumix
