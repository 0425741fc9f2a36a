// What only a pretended GPU can show: scarce memory, and calls that fail.
#include <gmock/gmock.h>

#include "tests/shim/fake_gpu.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

constexpr Machine on_cuda{.backend = Backend::Cuda};
constexpr Machine on_cpu{.backend = Backend::Cpu};

class Shim : public testing::Test {
 protected:
  void SetUp() override { fake_gpu() = {}; }
  void TearDown() override {
    EXPECT_EQ(fake_gpu().allocated, 0);
    fake_gpu() = {};
  }
};

TEST_F(Shim, StateIsInSharedMemoryExactlyWhereItFits) {
  sample_of(request("hypercube -n 1024"), 1, 10, on_cuda);
  EXPECT_EQ(fake_gpu().last_shared_bytes, 32 * 2048);
  sample_of(request("hypercube -n 1025"), 1, 10, on_cuda);
  EXPECT_EQ(fake_gpu().last_shared_bytes, 0);
}

TEST_F(Shim, BlocksOfSeveralWarpsKeepTheirStatesApart) {
  fake_gpu().multiprocessors = 1;
  fake_gpu().threads_per_multiprocessor = 96;
  fake_gpu().blocks_per_multiprocessor = 1;
  const Request shuffle = request("move-to-top -n 7");
  const Machine briefly{.backend = Backend::Cuda, .step_budget = 8};
  EXPECT_EQ(sample_of(shuffle, 500, 1000, briefly), sample_of(shuffle, 500, 1000, on_cpu));
  EXPECT_EQ(fake_gpu().last_shared_bytes, 96 * 64);
}

TEST_F(Shim, BatchesAndSlotsShrinkToTheFreeMemory) {
  fake_gpu().memory = 3000;
  const Request cube = request("hypercube -n 30");
  EXPECT_EQ(sample_of(cube, 100, 10'000, on_cuda), sample_of(cube, 100, 10'000, on_cpu));
  EXPECT_GE(fake_gpu().launches, 10);
}

TEST_F(Shim, APairThatDoesNotFitIsAnError) {
  fake_gpu().memory = 4000;
  EXPECT_THAT([] { sample_of(request("hypercube -n 1000"), 1, 10, on_cuda); },
              testing::ThrowsMessage<DeviceError>(HasSubstr("--backend cpu")));
}

TEST_F(Shim, OneLongRunTakesManyLaunches) {
  const Request frozen = request("coloring --graph complete:3 --colors 3 --method identity");
  EXPECT_EQ(
      sample_of(frozen, 1, 1000,
                {.backend = Backend::Cuda, .step_budget = 100, .executor = GpuExecutor::Thread})
          .censored(),
      1);
  EXPECT_EQ(fake_gpu().launches, 10);
}

TEST_F(Shim, ALaunchEndsOnTimeWhateverItsBudget) {
  fake_gpu().cycles_per_round = 100'000'000;
  const Request cube = request("hypercube -n 50");
  const Sample sample =
      sample_of(cube, 3, 10'000, {.backend = Backend::Cuda, .step_budget = 1'000'000});
  EXPECT_EQ(sample, sample_of(cube, 3, 10'000, on_cpu));
  EXPECT_EQ(fake_gpu().launches, (sample.curve().back().time + 7) / 8);  // two rounds of four steps
}

TEST_F(Shim, EveryCallIsChecked) {
  const auto run = [] {
    Request ising = request("ising --graph path:3 --beta 0.1");
    ising.lower = true;
    sample_of(ising, 5, 1000,
              {.backend = Backend::Cuda, .step_budget = 1000, .executor = GpuExecutor::Thread});
  };
  run();
  const int calls = fake_gpu().calls;
  ASSERT_GT(calls, 20);
  for (int call = 0; call < calls; ++call) {
    fake_gpu() = {.failing_call = call};
    EXPECT_THAT(run, testing::ThrowsMessage<Error>(HasSubstr("injected failure"))) << call;
    EXPECT_EQ(fake_gpu().allocated, 0);
  }
}

TEST_F(Shim, AllUsableGpusShareThePairs) {
  fake_gpu() = {.devices = 4, .broken_device = 2};
  Request ising = request("ising --graph cycle:9 --beta 0.4");
  ising.pairs = 3000;
  ising.max_steps = 90;
  ising.lower = true;
  const Result expected = sampled(ising);
  ASSERT_GT(expected.sample.censored(), 0);

  ising.execution = {.backend = {}, .executor = GpuExecutor::Thread};
  std::string notice;
  const Result shared =
      sampled(ising, {.progress = {}, .notice = [&](const std::string& text) { notice = text; }});
  EXPECT_EQ(shared.sample, expected.sample);
  ASSERT_GT(expected.lower_curve.distances.size(), 10);
  EXPECT_EQ(shared.lower_curve.distances, expected.lower_curve.distances);
  EXPECT_EQ(shared.performance.gpus, 3);
  EXPECT_THAT(notice, HasSubstr("leaving a GPU out"));
  using testing::Gt;
  EXPECT_THAT(std::span(fake_gpu().launches_on).first(4),
              testing::ElementsAre(Gt(0), Gt(0), 0, Gt(0)));
}

TEST_F(Shim, AutoUsesTheGpuOrSaysWhyNot) {
  Request cube = request("hypercube -n 3");
  cube.pairs = 20;
  cube.execution.backend.reset();
  std::string notice;
  const Observer observer{.progress = {},
                          .notice = [&](const std::string& text) { notice = text; }};
  EXPECT_EQ(sampled(cube, observer).performance.backend, Backend::Cuda);
  EXPECT_EQ(notice, "");

  fake_gpu() = {.broken_device = 0};
  EXPECT_EQ(sampled(cube, observer).performance.backend, Backend::Cpu);
  EXPECT_THAT(notice, HasSubstr("could not load this build's kernels"));

  fake_gpu() = {.driver_version = 0};
  cube.execution.backend = Backend::Cuda;
  EXPECT_THAT(input_error_of([&] { sampled(cube); }), HasSubstr("no CUDA driver"));
}

}  // namespace
}  // namespace taumix::test
