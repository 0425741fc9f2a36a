// Results as text, tables, files and pictures.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "taumix/check.hpp"
#include "taumix/estimate.hpp"
#include "taumix/exact.hpp"
#include "taumix/study.hpp"

namespace taumix {

inline constexpr int result_format = 2;

std::string version();

/// Whatever a result file can hold.
using Document = std::variant<Result, Study, ExactResult, CheckResult>;

/// "run", "scale", "exact" or "check".
std::string_view command_of(const Document& document);

std::string to_text(const Result& result);
std::string to_text(const Study& study);
std::string to_text(const ExactResult& result);
std::string to_text(const CheckResult& result);
/// The part of a study's text that belongs to one point, for printing as each ends. The last point
/// of a curve has the fit.
std::string to_text(const Study& study, std::size_t curve, std::size_t point);

std::string to_json(const Result& result);
std::string to_json(const Study& study);
std::string to_json(const ExactResult& result);
std::string to_json(const CheckResult& result);

/// Throws InputError, also for a file that was cut short or edited.
Document load(const std::string& path, const Registry& chains = {});
Document from_json(const std::string& text);

/// A run or a study for other --eps and --confidence, as typed. Theorems and exact values need the
/// chain, so a new ε has none.
Document reassess(Document document, const Options& options);

/// From time 0 on. An unfinished run has none, since its fast pairs end first.
std::vector<SurvivalPoint> known_curve(const Result& result);

/// The survival curve and its confidence band, with a row for each step of the curve.
std::string to_csv(const Result& result);
/// A row for each point.
std::string to_csv(const Study& study);
std::string to_csv(const ExactResult& result);

/// One figure of all the documents. Throws InputError if they cannot share one.
std::string to_svg(std::span<const Document> documents);
/// One page that needs no network.
std::string to_html(std::span<const Document> documents);

/// The shell command that does this request.
std::string to_command(const Request& request, std::string_view command = "run");
std::string to_command(const StudyRequest& request);

}  // namespace taumix
