// What the JSON of every command shares.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "taumix/request.hpp"

namespace taumix {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// The whole document: the format, the version and the chain, then the members of `body`.
std::string to_document(std::string_view kind, const Request& request, const ChainSummary& chain,
                        const Json& body);

}  // namespace taumix
