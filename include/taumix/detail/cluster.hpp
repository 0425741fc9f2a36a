// Processes that share the pairs of every run. Rank 0 leads, and the others serve it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "taumix/detail/chain.hpp"

namespace taumix {

/// Carries messages, in order between any two ranks. It is used from the main thread alone.
class Cluster {
 public:
  struct Place {
    u32 rank = 0, ranks = 1;
  };
  struct Message {
    u32 sender;
    std::vector<u8> bytes;
  };

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  virtual Place place() const = 0;
  /// Among the ranks that share this machine's cores and GPUs.
  virtual Place place_on_machine() const = 0;
  /// The cores that this rank may use, each divided by the number of ranks that may use it.
  virtual double share_of_cores() const = 0;
  virtual void send(u32 rank, const std::vector<u8>& bytes) = 0;
  /// It does not wait.
  virtual std::optional<Message> receive() = 0;
};

/// For every rank but 0: runs the pairs that it is dealt until it is dismissed. `poll` is called
/// about 20 times a second, and may throw to leave, which the rank does once it is dismissed.
void serve(Cluster& cluster, const std::function<void()>& poll, const Registry& chains = {});

/// For rank 0, when it has no more work.
void dismiss_ranks(Cluster& cluster);

}  // namespace taumix
