#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "taumix/detail/execution.hpp"

namespace taumix::test {

/// Calls `check` under each instruction set that was compiled and that this machine has.
void on_every_simd_target(const auto& check) {
  hwy::SetSupportedTargetsForTest(0);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(hwy::TargetName(target));
    EXPECT_EQ(simd_target(), hwy::TargetName(target));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace taumix::test
