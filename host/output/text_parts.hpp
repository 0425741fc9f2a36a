// What the text of every command shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "taumix/request.hpp"

namespace taumix {

/// Broken into lines that fit a terminal.
std::string wrapped(std::string_view paragraph);

/// Rows of cells, in columns that are aligned on the left. A column with only a heading is left
/// out.
std::string aligned(const std::vector<std::vector<std::string>>& rows);

/// The chain's title, what was dropped from its file, and its remarks.
std::string chain_lines(const ChainSummary& chain);

/// With a blank line between those that are not empty.
std::string join_paragraphs(std::vector<std::string> paragraphs);

/// "1,604 steps (12.8 sweeps)"
std::string steps_and_sweeps(u64 steps, const ChainSummary& chain);

}  // namespace taumix
