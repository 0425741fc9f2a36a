#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "host/request/loading.hpp"

namespace taumix {

/// How `check` refutes what is declared of a method. Each is empty if it does not.
struct Refutation {
  std::string as_coupling, as_certificate;
};

/// Tests declared methods in a fraction of a second: on the instance at hand if that is small, and
/// else on small instances of the same chain. It remembers them, since a study's points share them.
class Refuter {
 public:
  Refutation test(const LoadedChain& loaded, const MethodInfo& method, const Request& request);

 private:
  /// Returns none if the instance is too large.
  std::optional<Refutation> test_instance(const LoadedChain& loaded, const MethodInfo& method);

  std::map<std::pair<u64, std::string>, std::optional<Refutation>> known_;
};

}  // namespace taumix
