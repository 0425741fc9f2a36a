// Turns errors and signals into exit statuses, and gives each MPI rank its part.
#include <new>
#include <utility>

#include "host/cli/mpi.hpp"
#include "host/cli/parser.hpp"
#include "host/cli/signals.hpp"
#include "host/cli/terminal.hpp"
#include "taumix/command_line.hpp"

namespace taumix::cli {
namespace {

int exit_status_of(const std::function<int()>& work) {
  const auto fail = [](const char* message, int exit_status) {
    complain(message);
    return exit_status;
  };
  try {
    return work();
  } catch (const Interrupted& interruption) {
    return status::signal_base + interruption.signal;
  } catch (const InputError& error) {
    return fail(error.what(), status::bad_input);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", status::failed);
  } catch (const std::exception& error) {
    return fail(error.what(), status::failed);
  }
}

/// Only rank 0 reads the command line, so that a mistake in it is reported once.
int play_part(Cluster& cluster, const Registry& chains,
              const std::function<int(Cluster*)>& command) {
  if (cluster.place().rank == 0) {
    const int exit_status = exit_status_of([&] { return command(&cluster); });
    dismiss_ranks(cluster);
    return exit_status;
  }
  defer_signals();
  serve(cluster, throw_if_signalled, chains);
  return status::answered;
}

}  // namespace
}  // namespace taumix::cli

int taumix::run_program(int argc, char** argv, const char* name,
                        const std::vector<ChainType>& chains) {
  using namespace cli;
  catch_signals();
  return exit_status_of([&] {
    Registry registry;
    for (ChainType type : chains) {
      if (registry.find(type.name) != nullptr)
        throw InputError(concat("there is already a chain called ", type.name));
      type.program = name;
      registry.put(std::move(type));
    }
    const auto command = [&](Cluster* cluster) {
      return dispatch(argc, argv, name, registry, cluster);
    };
    if (!asks_for_mpi(argc, argv)) return command(nullptr);
    return with_mpi([&](Cluster& cluster) { return play_part(cluster, registry, command); });
  });
}
