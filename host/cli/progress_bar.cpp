#include "host/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "host/output/numbers.hpp"

namespace taumix::cli {
namespace {

constexpr int bar_width = 24;
constexpr std::chrono::milliseconds quiet_start{250};
constexpr std::string_view clear_to_end = "\033[K";

std::atomic<bool> on_screen = false;

void write_to_terminal(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace

std::string progress_line(const Progress& progress, double seconds) {
  if (progress.stage == Stage::Pilot)
    return fmt::format("pilot runs, {} so far", duration(seconds));
  const auto filled = static_cast<int>(progress.fraction * bar_width);
  std::string line =
      fmt::format("[{:{}}] {:3.0f}%  {} of {}", std::string(filled, '#'), bar_width,
                  100 * progress.fraction, grouped(progress.finished),
                  counted(progress.pairs, progress.stage == Stage::Lower ? "run" : "pair"));
  if (progress.stage == Stage::Lower) line += " for the lower bound";
  if (progress.fraction > 0) {
    line += fmt::format(", {} left", duration(seconds * (1 / progress.fraction - 1)));
  }
  return line;
}

void ProgressBar::update(const Progress& progress) {
  const auto now = Clock::now();
  if (progress.stage != last_.stage || progress.point != last_.point ||
      progress.finished < last_.finished)
    stage_start_ = now;
  last_ = progress;
  if (now - created_ < quiet_start || isatty(STDERR_FILENO) == 0) return;

  const std::chrono::duration<double> elapsed = now - stage_start_;
  on_screen = true;
  write_to_terminal(fmt::format("\r{}{}{}", progress.point.empty() ? "" : progress.point + ": ",
                                progress_line(progress, elapsed.count()), clear_to_end));
}

void ProgressBar::erase() {
  if (!on_screen.exchange(false)) return;
  write_to_terminal("\r");
  write_to_terminal(clear_to_end);
}

}  // namespace taumix::cli
