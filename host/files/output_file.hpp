#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace taumix {

/// A file that is replaced whole or not at all.
class OutputFile {
 public:
  /// Throws InputError if it cannot be written.
  OutputFile(std::string option, std::string name);

  const std::string& option() const { return option_; }
  const std::string& name() const { return name_; }
  std::string extension() const { return std::filesystem::path(name_).extension(); }

  /// A device or a pipe is not: it can be written once, and never read back.
  bool is_regular() const { return !draft_.empty(); }
  bool has_contents() const;
  /// Whether writing would replace what `other` names.
  bool replaces(const std::filesystem::path& other) const;

  /// Throws Error, and then leaves any old file as it was.
  void write(std::string_view contents) const;

 private:
  std::string option_, name_;
  std::filesystem::path path_;
  std::filesystem::path draft_;  // renamed to `path_` when whole
};

}  // namespace taumix
