// What the text of every command shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// Broken into lines that by default fit a terminal.
std::string wrapped(std::string_view paragraph, std::size_t width = 96);

/// Rows of cells, in columns that are aligned on the left. A column with only a heading is left
/// out.
std::string aligned(const std::vector<std::vector<std::string>>& rows);

/// What was dropped from the chain's file, and its remarks.
std::string remark_lines(const ChainSummary& chain);
/// The same under its title.
std::string chain_lines(const ChainSummary& chain);

/// Puts a blank line between those that are not empty, and makes the whole safe for a terminal.
std::string join_paragraphs(std::vector<std::string> paragraphs);

/// "which covers all starts"
std::string_view scope_phrase(Scope scope, bool is_declared);

/// "theorem", or "declared theorem" for a chain of the user's own.
std::string theorem_heading(const Result& result);

/// "with 99% confidence"
std::string with_confidence(const Request& request);

std::string or_dash(const std::optional<u64>& steps);

/// The sampled figure that the scope has, with a star if it is extrapolated.
std::string bound_cell(const Bound& bound, Scope scope);

/// What that star means; empty if there is none.
std::string extrapolation_note(const Result& result);

/// The method, the pairs and the machine.
std::string method_line(const Result& result);

/// What follows the bounds: the times, their meaning, and what to try.
std::string explanation_of(const Result& result);

}  // namespace taumix
