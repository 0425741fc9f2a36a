// SIGINT and SIGTERM end the program at once, or else wait until there is a safe moment.
#pragma once

#include "taumix/detail/error.hpp"

namespace taumix::cli {

class Interrupted : public Error {
 public:
  explicit Interrupted(int number) : Error(concat("stopped by signal ", number)), signal(number) {}

  int signal;
};

void catch_signals();

/// From now on a signal takes effect in `throw_if_signalled`.
void defer_signals();
void throw_if_signalled();

}  // namespace taumix::cli
