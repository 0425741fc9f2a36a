#include "host/cli/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "host/cli/progress_bar.hpp"
#include "host/cli/terminal.hpp"

namespace taumix::cli {
namespace {

std::atomic<bool> deferring = false;
std::atomic<int> pending = 0;

void handle(int signal) {
  pending = signal;
  if (deferring) return;
  ProgressBar::erase();
  _exit(status::signal_base + signal);
}

}  // namespace

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, handle));
}

void defer_signals() {
  if (deferring.exchange(true)) return;
  // A lost terminal must not lose the work, and these become errors that leave time to save it.
  if (std::signal(SIGHUP, handle) == SIG_IGN) static_cast<void>(std::signal(SIGHUP, SIG_IGN));
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

void throw_if_signalled() {
  if (pending != 0) throw Interrupted(pending);
}

}  // namespace taumix::cli
