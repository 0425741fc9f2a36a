// All use of MPI. Its default error handler ends the job with a message, so no call is checked.
#include "host/cli/mpi.hpp"

#include <mpi.h>
#include <sched.h>

#include <climits>
#include <cstdlib>

#include "host/base/text.hpp"
#include "host/cli/terminal.hpp"

namespace taumix::cli {
namespace {

Cluster::Place place_in(MPI_Comm group) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Comm_size(group, &ranks);
  return {static_cast<u32>(rank), static_cast<u32>(ranks)};
}

double share_of_cores_in(MPI_Comm machine) {
  cpu_set_t own;
  CPU_ZERO(&own);
  if (sched_getaffinity(0, sizeof own, &own) != 0) return 1;
  std::vector<int> users(CPU_SETSIZE);
  for (std::size_t core = 0; core < users.size(); ++core) users[core] = CPU_ISSET(core, &own);
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  double share = 0;
  for (std::size_t core = 0; core < users.size(); ++core) {
    if (CPU_ISSET(core, &own) != 0) share += 1.0 / users[core];
  }
  return share;
}

/// Under the launcher of another MPI, each process believes that it is alone.
void refuse_foreign_launcher() {
  for (const char* variable :
       {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* value = std::getenv(variable);
    const u64 processes = to_integer(value != nullptr ? value : "").value_or(1);
    if (processes <= 1) continue;
    throw InputError(
        concat("the launcher started ", processes, " processes (", variable,
               "), but MPI finds only this one, so each would do the whole job; use "
               "the mpirun of the MPI that taumix was built with, or srun --mpi=pmix"));
  }
}

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    place_ = place_in(MPI_COMM_WORLD);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    place_on_machine_ = place_in(machine);
    share_of_cores_ = share_of_cores_in(machine);
    MPI_Comm_free(&machine);
  }

  Place place() const override { return place_; }
  Place place_on_machine() const override { return place_on_machine_; }
  double share_of_cores() const override { return share_of_cores_; }

  void send(u32 rank, const std::vector<u8>& bytes) override {
    if (bytes.size() > INT_MAX) throw Error("MPI cannot send over 2 GB; give the input as a file");
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(rank), 0,
             MPI_COMM_WORLD);
  }

  std::optional<Message> receive() override {
    int has_arrived = 0;
    MPI_Status status;
    // A probe that fails is what makes MPI look for news, so a second can find it.
    for (int probe = 0; probe < 2 && has_arrived == 0; ++probe) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_arrived, &status);
    }
    if (has_arrived == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{static_cast<u32>(status.MPI_SOURCE), std::vector<u8>(size)};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

 private:
  Place place_, place_on_machine_;
  double share_of_cores_ = 1;
};

}  // namespace

bool has_mpi() { return true; }

int with_mpi(const std::function<int(Cluster&)>& work) {
  MpiCluster cluster;
  if (cluster.place().ranks == 1) refuse_foreign_launcher();
  const int exit_status = work(cluster);
  // After a failure some rank may be gone, and finalizing would wait for it for ever.
  if (exit_status != status::failed && exit_status < status::signal_base) MPI_Finalize();
  return exit_status;
}

}  // namespace taumix::cli
