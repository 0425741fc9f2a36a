// Performs a command at a terminal: its progress, its output and its exit status.
#pragma once

#include <string>
#include <vector>

#include "host/commands/commands.hpp"

namespace taumix::cli {

namespace status {
inline constexpr int answered = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int no_answer = 3;
inline constexpr int signal_base = 128;
}  // namespace status

/// `outputs` are the options that say what becomes of the result. Returns the exit status.
int perform(const Command& command, Invocation call, Options outputs);

/// Writes to stdout, and throws Error if that fails.
void print(std::string_view text);
/// One line on stderr.
void complain(const std::string& message);

}  // namespace taumix::cli
