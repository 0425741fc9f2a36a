// Rules must be fit to compile at run time. NVRTC needs no GPU for that.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr const char* kernel = R"(
using namespace taumix;
template <class R>
__global__ void run(const R* rule, RandomScan scan, const Leg* leg, typename R::Cell* data, u32* out) {
  const CellArray<typename R::Cell> cells{data};
  Run at{};
  const Position position{leg->seed, at.pair, at.step};
  Words words = Philox::generate(position.seed, position.pair, 0);
  take_step(*rule, scan.decode<Philox>(words, position), cells, SpareWords<Philox>(position, Purpose::More));
  *out = scan.decode_four<Philox>(words, position)[0].a;
  end_leg(*rule, *leg, R::settled(cells[0]), at, cells, data, {0, 1, 1}, out);
}
using coloring::Dynamics;
)";

/// Returns the compiler's complaints.
std::string compile(const std::string& source, const std::vector<std::string>& rules = {}) {
  nvrtcProgram program = nullptr;
  EXPECT_EQ(nvrtcCreateProgram(&program, source.c_str(), "test.cu", 0, nullptr, nullptr),
            NVRTC_SUCCESS);
  for (const std::string& rule : rules)
    nvrtcAddNameExpression(program, ("run<" + rule + ">").c_str());
  const std::array options{"-std=c++20", "-default-device", "-I" TAUMIX_SOURCE_DIR "/include",
                           "-I" CUDA_INCLUDE_DIR, "-I" CUDA_INCLUDE_DIR "/cccl"};
  const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(program, log.data());
  nvrtcDestroyProgram(&program);
  return result == NVRTC_SUCCESS ? "" : nvrtcGetErrorString(result) + ("\n" + log);
}

TEST(Nvrtc, CompilesEveryRuleHeaderAndAStepOfEveryMethod) {
  std::string source;
  for (const char* folder : {"/rule", "/chains"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(
             std::string(TAUMIX_SOURCE_DIR "/include/taumix") + folder)) {
      if (path.extension() == ".hpp") source += "#include \"" + path.string() + "\"\n";
    }
  }
  EXPECT_EQ(compile(source + kernel,
                    {"coloring::DisagreementBits<Dynamics::HeatBath, AnyAdjacency>",
                     "coloring::ColorSets<RegularAdjacency<4>, u16>",
                     "coloring::Jerrum<Dynamics::HeatBath>",
                     "coloring::Jerrum<Dynamics::Metropolis>",
                     "coloring::PackedIdentity<Dynamics::Metropolis, RegularAdjacency<3>, u8>",
                     "independent_set::Bounding<AnyAdjacency>",
                     "independent_set_edge::Bounding",
                     "independent_set_fixed::Coupling",
                     "independent_set_fixed::BirthDeath",
                     "ising::Bounding<RegularAdjacency<6>>",
                     "Identity<ising::HeatBath<AnyAdjacency>>",
                     "Observed<move_to_top::Shuffle<u32>, move_to_top::BottomRun>",
                     "Identity<transpositions::Shuffle<u16>>",
                     "transpositions::Marking",
                     "Identity<adjacent_transpositions::Shuffle<u16>>",
                     "Identity<riffle::Shuffle<u16>>",
                     "Identity<hypercube::Walk>",
                     "cycle::Opposite",
                     "matrix::Grand<matrix::WalkRows>",
                     "matrix::Grand<matrix::Rows>",
                     "matrix::Pair<matrix::Optimal>",
                     "matrix::Pair<matrix::Doeblin>"}),
            "");
}

TEST(Nvrtc, WouldRefuseAHeaderWithHostCode) {
  EXPECT_NE(compile("#include <taumix/detail/draws.hpp>"), "");
}

}  // namespace
