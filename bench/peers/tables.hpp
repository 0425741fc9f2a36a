#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace bench {

/// Keeps the read-only tables that rules point into.
class HostTables {
 public:
  template <class T>
  const T* operator()(std::vector<T> table) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(table));
    tables_.push_back(kept);
    return kept->data();
  }

 private:
  std::vector<std::shared_ptr<const void>> tables_;
};

}  // namespace bench
