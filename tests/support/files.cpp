#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace taumix::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "taumix-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  return (std::ostringstream() << std::ifstream(path(name)).rdbuf()).str();
}

}  // namespace taumix::test
