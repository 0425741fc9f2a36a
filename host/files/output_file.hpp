#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "taumix/portable.hpp"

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

  /// Throws Error, and then leaves any old file as it was. It does so too if another process has
  /// written the file meanwhile, after putting the contents beside it.
  void write(std::string_view contents) const;
  /// Returns the copy's name. Throws Error.
  std::string keep_copy(std::string_view suffix) const;

 private:
  std::string option_, name_;
  std::filesystem::path path_;
  std::filesystem::path draft_;            // renamed to `path_` when whole
  mutable std::pair<u64, u64> last_seen_;  // the inode and the size
};

}  // namespace taumix
