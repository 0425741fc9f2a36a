// What a peer is told: the options of `taumix run`, the graph, and the two starts.
#pragma once

#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/protocol.hpp"

namespace bench {

inline std::vector<int> read_integers(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot read " + path);
  const std::streamsize bytes = file.tellg();
  std::vector<int> values(bytes / sizeof(int));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), bytes);
  return values;
}

struct Instance {
  std::string chain;
  std::map<std::string, std::string> options;
  std::vector<int> offsets = read_integers(offsets_file);
  std::vector<int> neighbors = read_integers(neighbors_file);
  std::vector<int> from = read_integers(from_file);
  std::vector<int> to = read_integers(to_file);

  explicit Instance(const std::string& line) {
    std::istringstream words(line);
    words >> chain;
    std::string name;
    for (std::string word; words >> word;) {
      const bool is_name = word.starts_with('-');
      if (is_name) name = word;
      options[name] = is_name ? "" : word;
    }
  }

  /// Such as "coloring/jerrum" or "coloring/jerrum/heat-bath".
  std::string method() const {
    const auto dynamics = options.find("--dynamics");
    return chain + "/" + options.at("--method") +
           (dynamics == options.end() ? "" : "/" + dynamics->second);
  }
  int integer(const std::string& name) const { return std::stoi(options.at(name)); }
  double real(const std::string& name) const { return std::stod(options.at(name)); }

  int vertices() const { return static_cast<int>(offsets.size()) - 1; }
  int max_degree() const {
    int most = 0;
    for (int v = 0; v < vertices(); ++v) most = std::max(most, offsets[v + 1] - offsets[v]);
    return most;
  }
};

}  // namespace bench
