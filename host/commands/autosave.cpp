#include "host/commands/autosave.hpp"

#include <chrono>
#include <utility>

namespace taumix {

void Autosave::during(const std::function<void(const Observer&)>& work, bool must_keep_copy) const {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds before_first_save{1};
  constexpr std::chrono::seconds between_saves{3};
  constexpr int wait_to_cost = 100;  // so that a file which is slow to write is written less often

  bool has_begun = false;
  bool has_news = !out.has_contents();  // a pilot alone is no reason to replace a result
  bool is_failing = false;
  auto due = Clock::now() + before_first_save;
  const auto write_result = [&] {
    const Snapshot now = snapshot();
    if (must_keep_copy && !now.is_finished) {
      notify("the earlier result is kept as " + out.keep_copy(".finished"));
      must_keep_copy = false;
    }
    out.write(now.json);
  };
  // A disk that is full now may not be at the end, so the run goes on.
  const auto save = [&] {
    const auto start = Clock::now();
    try {
      // The checkpoint forgets finished pairs, so the result must have them first.
      if (has_news) write_result();
      checkpoint_file.write(checkpoint);
      is_failing = false;
    } catch (const std::exception& error) {
      if (!std::exchange(is_failing, true)) notify(concat("the work is not saved: ", error.what()));
    }
    due = Clock::now() +
          std::max<Clock::duration>(between_saves, (Clock::now() - start) * wait_to_cost);
  };
  const auto progress = [&](const Progress& now) {
    has_begun = true;
    has_news = has_news || now.stage != Stage::Pilot;
    if (observer.progress) observer.progress(now);
    if (Clock::now() >= due) save();
  };

  try {
    work({progress, observer.notice});
  } catch (...) {
    if (has_begun) save();
    if (has_begun && !is_failing)
      notify(concat("the finished work is in ", out.name(), "; the same command continues it"));
    throw;
  }
}

}  // namespace taumix
