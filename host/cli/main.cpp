// Turns errors and signals into exit statuses, and gives each MPI rank its part.
#include <algorithm>
#include <new>
#include <span>
#include <string_view>

#include "host/cli/commands.hpp"
#include "host/cli/mpi.hpp"
#include "host/cli/parser.hpp"
#include "host/cli/signals.hpp"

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
int play_part(Cluster& cluster, int argc, char** argv) {
  if (cluster.place().rank == 0) {
    const int exit_status = exit_status_of([&] { return dispatch(argc, argv, &cluster); });
    dismiss_ranks(cluster);
    return exit_status;
  }
  defer_signals();
  serve(cluster, throw_if_signalled);
  return status::answered;
}

}  // namespace
}  // namespace taumix::cli

int main(int argc, char** argv) {
  using namespace taumix::cli;
  catch_signals();
  return exit_status_of([&] {
    if (std::count(argv, argv + argc, std::string_view("--mpi")) == 0)
      return dispatch(argc, argv, nullptr);
    return with_mpi([&](taumix::Cluster& cluster) { return play_part(cluster, argc, argv); });
  });
}
