#include "host/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

namespace taumix::cli {
namespace {

constexpr std::string_view clear_to_end = "\033[K";

std::atomic<bool> on_screen = false;

void write_to_terminal(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace

void ProgressBar::update(const Progress& progress) {
  const std::string line = line_.update(progress);
  if (line.empty() || isatty(STDERR_FILENO) == 0) return;
  on_screen = true;
  write_to_terminal(fmt::format("\r{}{}", line, clear_to_end));
}

void ProgressBar::erase() {
  if (!on_screen.exchange(false)) return;
  write_to_terminal("\r");
  write_to_terminal(clear_to_end);
}

}  // namespace taumix::cli
