// The subcommands, apart from parsing. Each returns the exit status.
#pragma once

#include <string>

#include "taumix/parameters.hpp"

namespace taumix::cli {

namespace status {
inline constexpr int answered = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int no_answer = 3;
inline constexpr int signal_base = 128;
}  // namespace status

/// The options as typed.
struct Arguments {
  std::string chain;
  Options chain_options;
  Options options;
};

int run(const Arguments& arguments);
int exact(const Arguments& arguments);
int check(const Arguments& arguments);
int list(bool as_json);

/// Writes to stdout, and throws Error if that fails.
void print(std::string_view text);

}  // namespace taumix::cli
