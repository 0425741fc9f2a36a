// The pieces of the result format, which docs/results.md describes, each with its reader.
#pragma once

#include <optional>
#include <string>

#include "host/base/names.hpp"
#include "host/sampling/sample_json.hpp"
#include "taumix/output.hpp"

namespace taumix {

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
Request read_request(const Json& document, const Registry& chains);
MethodInfo read_method(const Json& document);

/// Moves an object's members to the end of another.
void append(Json& object, Json members);

/// A whole document: the format, the version and the kind; the members of `body`; a checksum.
Json sealed(std::string_view kind, Json body);
/// The same with the chain, the options and the command first.
Json sealed(std::string_view kind, const Request& request, const ChainSummary& chain, Json body);
std::string dump(const Json& document);

Json run_json(const Result& result, const Json& first_members);
Result read_run(const Json& json, const Registry& chains);
Study read_study(const Json& json, const Registry& chains);
ExactResult read_exact(const Json& json, const Registry& chains);
CheckResult read_check(const Json& json, const Registry& chains);

/// Adds to a document of format 1 the keys that format 2 has.
void migrate_from_format_1(Json& document);

/// Of any kind. It does not look at the checksum.
Document read_document(const Json& json, const Registry& chains = {});

}  // namespace taumix
