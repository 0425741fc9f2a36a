#include "host/report/progress_line.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"

namespace taumix {
namespace {

constexpr int bar_width = 24;
constexpr std::chrono::milliseconds quiet_start{250};

std::string stage_line(const Progress& progress, double seconds) {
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

}  // namespace

std::string ProgressLine::update(const Progress& progress) {
  const auto now = Clock::now();
  if (progress.stage != last_.stage || progress.point != last_.point ||
      progress.finished < last_.finished) {
    stage_start_ = now;
  }
  last_ = progress;
  if (now - created_ < quiet_start) return {};
  const std::chrono::duration<double> elapsed = now - stage_start_;
  return (progress.point.empty() ? "" : progress.point + ": ") +
         stage_line(progress, elapsed.count());
}

}  // namespace taumix
