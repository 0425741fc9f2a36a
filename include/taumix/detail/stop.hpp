// Lets another thread stop work that has no observer, such as `exact` and `check`.
#pragma once

#include <stop_token>

#include "taumix/detail/error.hpp"

namespace taumix {

class Stopped : public Error {
 public:
  Stopped() : Error("stopped") {}
};

/// The calling thread's. Long work on that thread looks at it now and then.
inline thread_local std::stop_token stop_token;

inline void throw_if_stopped() {
  if (stop_token.stop_requested()) throw Stopped();
}

}  // namespace taumix
