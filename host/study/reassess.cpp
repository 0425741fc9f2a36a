#include <fmt/format.h>

#include <utility>

#include "host/base/names.hpp"
#include "host/request/loading.hpp"
#include "host/study/merge.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

void reassess_run(Result& result, const Options& options) {
  if (result.is_refuted) throw InputError(result.shortfall);
  const Request wanted = to_request(result.request.chain, options);
  if (options.contains("eps")) result.request.eps = wanted.eps;
  if (options.contains("confidence")) result.request.confidence = wanted.confidence;
  result = conclude(std::move(result));
}

}  // namespace

u64 mixing_time(Result result, double eps) {
  if (result.scope != Scope::AllStarts) throw InputError(std::string(caveat_of(result.scope)));
  if (result.standing != Standing::Finished) throw InputError(result.shortfall);
  // The lower bound's runs might not reach this ε, and only its share of the confidence matters.
  result.request.confidence = 1 - alpha_of(result.request);
  result.request.lower = false;
  result.lower.reset();
  reassess_run(result, {{"eps", fmt::to_string(eps)}});
  const auto upper = result.bounds.front().upper;
  if (!upper) throw InputError(result.shortfall);
  return *upper;
}

Document reassess(Document document, const Options& options) {
  if (options.empty()) return document;
  if (auto* result = std::get_if<Result>(&document)) {
    reassess_run(*result, options);
    return document;
  }
  auto* study = std::get_if<Study>(&document);
  if (study == nullptr)
    throw InputError("only a run or a study can be given another --eps or --confidence");
  for (const auto& [name, text] : options) study->request.options[name] = text;
  for (Result& run : runs_of(*study)) reassess_run(run, options);
  return document;
}

}  // namespace taumix
