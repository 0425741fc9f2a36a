#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace taumix::cli {

/// A file that is replaced whole or not at all.
class OutputFile {
 public:
  /// Throws InputError if it cannot be written, so that a long run is not wasted.
  explicit OutputFile(const std::string& path);

  /// Whether writing would replace what `other` names.
  bool replaces(const std::filesystem::path& other) const;

  /// Throws Error, and then leaves any old file as it was.
  void write(std::string_view contents) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // renamed to `path_` when whole; empty for a device or a pipe
};

}  // namespace taumix::cli
