// How the benchmark talks to a rival: a line on standard input, and a line in reply.
//
//   load CHAIN --method M --option value ...   →  ready | unsupported | error WHY
//   run PAIRS CAP SEED                         →  PAIRS CENSORED STEPS SQUARES SECONDS | error WHY
//
// A rival stays alive between runs, so that reading a graph or compiling is never timed. When the
// library loads an instance, it leaves the graph and the starts in the working directory for the
// peers, as arrays of 32-bit integers.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>

namespace bench {

inline constexpr const char* offsets_file = "offsets.i32";
inline constexpr const char* neighbors_file = "neighbors.i32";
inline constexpr const char* from_file = "from.i32";
inline constexpr const char* to_file = "to.i32";

struct Work {
  std::int64_t pairs = 0, cap = 0;
  std::uint32_t seed = 0;
};

/// A censored pair counts as the cap.
struct Totals {
  double pairs = 0, censored = 0, steps = 0, squares = 0, seconds = 0;

  void add(double time, bool met, double count = 1) {
    pairs += count;
    censored += met ? 0 : count;
    steps += count * time;
    squares += count * time * time;
  }
};

/// Empty where the rival does not have the method.
using Runner = std::function<Totals(const Work&)>;

struct Stopwatch {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

inline void serve(const std::function<Runner(const std::string&)>& load) {
  Runner runner;
  std::cout.precision(17);
  for (std::string verb, rest; std::cin >> verb && std::getline(std::cin, rest);) {
    try {
      if (verb == "load") {
        runner = nullptr;
        runner = load(rest);
        std::cout << (runner ? "ready" : "unsupported");
      } else {
        Work work;
        std::istringstream(rest) >> work.pairs >> work.cap >> work.seed;
        const Totals totals = runner(work);
        std::cout << totals.pairs << ' ' << totals.censored << ' ' << totals.steps << ' '
                  << totals.squares << ' ' << totals.seconds;
      }
    } catch (const std::exception& error) {
      const std::string why = error.what();
      std::cout << "error " << why.substr(0, why.find('\n'));
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace bench
