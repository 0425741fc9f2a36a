#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace taumix {

/// Joins whatever streams. Chains use it for messages, because nvcc cannot compile fmt 9.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

/// Every message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad option or file: the caller can mend it.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An instance is beyond what can be enumerated or solved.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// The GPU is missing, too small, or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace taumix
