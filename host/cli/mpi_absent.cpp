// Stands in for mpi.cpp in a build without MPI.
#include "host/cli/mpi.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::cli {

bool has_mpi() { return false; }

int with_mpi(const std::function<int(Cluster&)>& /*work*/) {
  throw InputError("this taumix was built without MPI; --shard needs none");
}

}  // namespace taumix::cli
