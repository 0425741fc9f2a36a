// Runs the real program through a shell, in a scratch folder.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "taumix/detail/error.hpp"
#include "tests/support/files.hpp"

namespace taumix::test {

struct Outcome {
  int status;
  std::string out, err;
};

class ProgramTest : public testing::Test {
 protected:
  ProgramTest() {
    std::filesystem::create_symlink(TAUMIX_SOURCE_DIR "/examples", scratch.path("examples"));
  }

  /// `taumix` is on the path.
  Outcome shell(const std::string& command) const {
    const std::string line = concat("cd ", scratch.path(""), " && PATH=$(dirname ", TAUMIX_PROGRAM,
                                    "):$PATH && (", command, ") >.out 2>.err");
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): as a user
    return {WEXITSTATUS(status), scratch.read(".out"), scratch.read(".err")};
  }

  Scratch scratch;
};

}  // namespace taumix::test
