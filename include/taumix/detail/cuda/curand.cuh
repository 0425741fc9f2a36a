#pragma once

#include <cuda_runtime.h>

#include "taumix/rule/philox.hpp"
#include "taumix/rule/portable.hpp"

// The stateless generator alone: curand_kernel.h would add its tables to every object file.
#define QUALIFIERS static inline TAUMIX_HD
#include <curand_philox4x32_x.h>
#undef QUALIFIERS

namespace taumix::gpu {

struct Curand {
  TAUMIX_HD static Words generate(u64 key, u64 pair, u64 block) {
    const uint4 words =
        curand_Philox4x32_10({low_half(block), high_half(block), low_half(pair), high_half(pair)},
                             {low_half(key), high_half(key)});
    return {words.x, words.y, words.z, words.w};
  }
};

}  // namespace taumix::gpu
