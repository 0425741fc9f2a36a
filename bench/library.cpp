// Usage: taumix_bench cpu|cuda THREADS
// The library as a rival of the benchmark, timed by its own `performance`. To see the table, run
// bench/table.py.
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bench/protocol.hpp"
#include "host/request/loading.hpp"
#include "taumix/estimate.hpp"
#include "tests/support/requests.hpp"

namespace taumix {
namespace {

void write_integers(const char* path, const std::vector<u32>& values) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(u32)));
  if (!file.flush()) throw Error(concat("cannot write ", path));
}

void export_for_peers(Request request) {
  request.pairs = 1;
  request.max_steps = 1;
  const Result result = test::sampled(request);
  if (result.sample.pairs() == 0) throw Error(result.shortfall);
  const Starts starts =
      result.starts_hash ? load_chain(request).chain.states.default_starts() : Starts{};
  write_integers(bench::from_file, starts.from);
  write_integers(bench::to_file, starts.to);
  const Graph* graph = request.graph.get();
  write_integers(bench::offsets_file, graph != nullptr ? graph->offsets() : std::vector<u32>{});
  write_integers(bench::neighbors_file,
                 graph != nullptr ? graph->neighbor_table() : std::vector<u32>{});
}

bench::Totals run(Request request, const bench::Work& work) {
  request.pairs = work.pairs;
  request.max_steps = work.cap;
  request.seed = work.seed;
  const Result result = test::sampled(request);

  bench::Totals totals{.seconds = result.performance.seconds};
  for (const Bin& bin : result.sample.histogram()) {
    totals.add(static_cast<double>(bin.value), true, static_cast<double>(bin.count));
  }
  totals.add(static_cast<double>(work.cap), false, static_cast<double>(result.sample.censored()));
  return totals;
}

void serve(Backend backend, u32 threads) {
  std::map<std::string, std::shared_ptr<const Graph>> graphs;
  bench::serve([&](const std::string& line) -> bench::Runner {
    Request request = test::request(line);
    request.execution.backend = backend;
    request.execution.threads = threads;
    if (const auto source = request.options.extract("graph")) {
      auto& graph = graphs[source.mapped()];
      if (!graph) graph = std::make_shared<const Graph>(load_graph(source.mapped()));
      request.graph = graph;
    }
    export_for_peers(request);
    return [request](const bench::Work& work) { return run(request, work); };
  });
}

}  // namespace
}  // namespace taumix

int main(int argc, char** argv) {
  const std::string backend = argc == 3 ? argv[1] : "";
  taumix::u32 threads = 0;
  if ((backend != "cpu" && backend != "cuda") || !(std::istringstream(argv[2]) >> threads)) {
    std::cerr << "usage: taumix_bench cpu|cuda THREADS\nFor the table, run bench/table.py.\n";
    return 2;
  }
  taumix::serve(backend == "cpu" ? taumix::Backend::Cpu : taumix::Backend::Cuda, threads);
}
