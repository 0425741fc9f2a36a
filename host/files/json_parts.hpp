// The pieces of the result format, which docs/results.md describes, each with its reader. A reader
// throws InputError or Json::exception for whatever is out of place.
#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "host/output/names.hpp"
#include "taumix/output.hpp"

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

template <class Enum>
Enum read_named(const Json& json, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (name_of(value) == json.get<std::string>()) return value;
  }
  throw InputError("it has a word that this version does not know");
}

std::string hex(u64 hash);
u64 read_hex(const Json& json);
double read_eps(const Json& bound);

Json chain_json(const Request& request, const ChainSummary& summary);
ChainSummary read_chain(const Json& document);
Request read_request(const Json& document);
MethodInfo read_method(const Json& document);

Json starts_json(const std::optional<Starts>& starts);
std::optional<Starts> read_saved_starts(const Json& json);
Json pairs_json(const PairSet& pairs);
PairSet read_pairs(const Json& json);
Json sample_json(const Sample& sample);
Sample read_sample(const Json& json);

/// Moves an object's members to the end of another.
void append(Json& object, Json members);

/// A whole document: the format, the version and the kind; the members of `body`; a checksum.
Json sealed(std::string_view kind, Json body);
/// The same with the chain, the options and the command first.
Json sealed(std::string_view kind, const Request& request, const ChainSummary& chain, Json body);
std::string dump(const Json& document);

Json run_json(const Result& result, const Json& first_members);
Result read_run(const Json& json);
Study read_study(const Json& json);
ExactResult read_exact(const Json& json);
CheckResult read_check(const Json& json);

/// Adds to a document of format 1 the keys that format 2 has.
void migrate_from_format_1(Json& document);

/// Of any kind. It does not look at the checksum.
Document read_document(const Json& json);

}  // namespace taumix
