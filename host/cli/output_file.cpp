#include "host/cli/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "taumix/error.hpp"

namespace taumix::cli {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& path, int error) {
  return fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(error));
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (path.empty() || fs::is_directory(status) || !path_.has_filename()) {
    throw InputError(fmt::format("cannot write '{}': it must name a file", path));
  }
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) {
    throw InputError(cannot_write(path_, errno));
  }
  if (fs::is_other(status)) return;

  path_ = resolved(path_);
  draft_ = fmt::format("{}.{}.tmp", path_.string(), getpid());
  if (path_.empty() || !std::ofstream(draft_)) throw InputError(cannot_write(path, errno));
  fs::remove(draft_);
}

bool OutputFile::replaces(const fs::path& other) const {
  return !draft_.empty() && resolved(other) == path_;
}

void OutputFile::write(std::string_view contents) const {
  std::ofstream file(draft_.empty() ? path_ : draft_, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    const std::string message = cannot_write(path_, errno);
    std::error_code ignored;
    fs::remove(draft_, ignored);
    throw Error(message);
  }
  if (!draft_.empty()) fs::rename(draft_, path_);
}

}  // namespace taumix::cli
