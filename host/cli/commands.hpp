// The subcommands, apart from parsing. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

#include "taumix/cluster.hpp"
#include "taumix/parameters.hpp"

namespace taumix::cli {

namespace status {
inline constexpr int answered = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int no_answer = 3;
inline constexpr int signal_base = 128;
}  // namespace status

/// The command line as typed.
struct Arguments {
  std::string chain;
  Options options;  // of the experiment and its chain
  Options outputs;  // of what becomes of the result
  std::vector<std::string> over, files;
  Cluster* cluster = nullptr;
};

int run(const Arguments& arguments);
int scale(const Arguments& arguments);
int exact(const Arguments& arguments);
int check(const Arguments& arguments);
int merge(const Arguments& arguments);
int report(const Arguments& arguments);
int list(const Arguments& arguments);

/// Writes to stdout, and throws Error if that fails.
void print(std::string_view text);
/// One line on stderr.
void complain(const std::string& message);

}  // namespace taumix::cli
