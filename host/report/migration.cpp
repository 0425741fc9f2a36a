// Brings the files of earlier formats up to date, so that the readers know only the latest.
#include "host/chains/starts.hpp"
#include "host/report/json_parts.hpp"
#include "host/run/methods.hpp"

namespace taumix {
namespace {

void migrate_chain(Json& document) {
  // Only the chains of users have a source.
  const bool is_declared = document.at("chain").at("parameters").contains("source");
  document["declared"] = is_declared;
  if (Json& graph = document.at("chain").at("graph"); !graph.is_null()) {
    graph["directions_dropped"] = false;
    graph["vertex_values_dropped"] = false;
  }
}

void migrate_run(Json& run) {
  migrate_chain(run);
  // Format 2 rounds a cut above 1/2 one unit of 2^-64 higher, which changes the hash.
  run["input_hash_version"] = 1U;
  for (const char* key : {"refutation", "far_pairs", "exact_curve", "start_name", "starts_hash"}) {
    run[key] = nullptr;
  }
  if (const auto starts = read_saved_starts(run.at("starts"))) {
    run["starts_hash"] = hex(hash_of(*starts));
    if (!run.at("lag").is_null()) {
      const std::string name = run.at("options").value("from", brief_name(starts->from));
      run["start_name"] = name;
    }
  }
}

}  // namespace

void migrate_from_format_1(Json& document) {
  const Json kind = document.at("kind");
  if (kind == "run") migrate_run(document);
  if (kind == "exact" || kind == "check") migrate_chain(document);
  if (kind == "check") {
    document["omission"] = nullptr;
    document["methods"] = nullptr;
    document["out_of_reach"] = false;
  }
  if (kind != "scale") return;
  for (Json& run : document.at("points")) migrate_run(run);
}

}  // namespace taumix
