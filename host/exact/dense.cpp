// Highway compiles this file once for each instruction set, and picks one at run time. Eigen would
// be fixed to the oldest, and several times slower.
#include "host/exact/dense.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/exact/dense.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taumix::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, Dense::granule / 2> reals;

/// Adds four rows of `left` times a packed strip, two vectors wide, to four rows of the product.
HWY_INLINE void multiply_tile(const std::array<const double*, 4>& left, const double* strip,
                              std::size_t depth, const std::array<double*, 4>& product) {
  const std::size_t lanes = Lanes(reals);
  auto a0 = Zero(reals), a1 = a0, b0 = a0, b1 = a0;  // NOLINT(readability-isolate-declaration)
  auto c0 = a0, c1 = a0, d0 = a0, d1 = a0;           // NOLINT(readability-isolate-declaration)
  for (std::size_t k = 0; k < depth; ++k, strip += 2 * lanes) {
    const auto first = LoadU(reals, strip);
    const auto second = LoadU(reals, strip + lanes);
    a0 = hn::MulAdd(Set(reals, left[0][k]), first, a0);
    a1 = hn::MulAdd(Set(reals, left[0][k]), second, a1);
    b0 = hn::MulAdd(Set(reals, left[1][k]), first, b0);
    b1 = hn::MulAdd(Set(reals, left[1][k]), second, b1);
    c0 = hn::MulAdd(Set(reals, left[2][k]), first, c0);
    c1 = hn::MulAdd(Set(reals, left[2][k]), second, c1);
    d0 = hn::MulAdd(Set(reals, left[3][k]), first, d0);
    d1 = hn::MulAdd(Set(reals, left[3][k]), second, d1);
  }
  const auto add_to = [&](double* row, auto first, auto second) HWY_ATTR {
    if (row == nullptr) return;
    StoreU(hn::Add(LoadU(reals, row), first), reals, row);
    StoreU(hn::Add(LoadU(reals, row + lanes), second), reals, row + lanes);
  };
  add_to(product[0], a0, a1);
  add_to(product[1], b0, b1);
  add_to(product[2], c0, c1);
  add_to(product[3], d0, d1);
}

/// Computes columns [begin, end) of the product, from blocks of `right` that fit the cache.
void multiply_panel(const Dense& left, const Dense& right, std::size_t begin, std::size_t end,
                    Dense& product) {
  constexpr u32 block_depth = 256;
  const std::size_t width = 2 * Lanes(reals);
  std::vector<double> block(block_depth * (end - begin));
  for (u32 top = 0; top < right.rows(); top += block_depth) {
    const u32 depth = std::min(block_depth, right.rows() - top);
    for (std::size_t column = begin; column < end; column += width) {
      for (u32 k = 0; k < depth; ++k) {
        std::copy_n(&right[top + k][column], width, &block[(column - begin) * depth + k * width]);
      }
    }
    for (u32 row = 0; row < left.rows(); row += 4) {
      for (std::size_t column = begin; column < end; column += width) {
        std::array<const double*, 4> factors{};
        std::array<double*, 4> sums{};
        for (u32 i = 0; i < 4; ++i) {
          factors[i] = &left[std::min(row + i, left.rows() - 1)][top];
          if (row + i < left.rows()) sums[i] = &product[row + i][column];
        }
        multiply_tile(factors, &block[(column - begin) * depth], depth, sums);
      }
    }
  }
}

void add_multiple(double factor, const double* row, double* sum, std::size_t count) {
  for (std::size_t i = 0; i < count; i += Lanes(reals)) {
    StoreU(hn::MulAdd(Set(reals, factor), LoadU(reals, row + i), LoadU(reals, sum + i)), reals,
           sum + i);
  }
}

double total_variation(const double* p, const double* q, std::size_t count) {
  const std::size_t lanes = Lanes(reals);
  auto even = Zero(reals);
  auto odd = even;
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    even = hn::Add(even, hn::Abs(hn::Sub(LoadU(reals, p + i), LoadU(reals, q + i))));
    odd = hn::Add(odd, hn::Abs(hn::Sub(LoadU(reals, p + i + lanes), LoadU(reals, q + i + lanes))));
  }
  return hn::GetLane(SumOfLanes(reals, hn::Add(even, odd))) / 2;
}

}  // namespace
}  // namespace taumix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taumix {

HWY_EXPORT(multiply_panel);
HWY_EXPORT(add_multiple);
HWY_EXPORT(total_variation);

Dense multiply(const Dense& left, const Dense& right, u32 threads) {
  constexpr std::size_t panel_width = 8 * Dense::granule;
  Dense product(left.rows(), right.columns());
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (std::size_t begin = 0; begin < product.stride(); begin += panel_width) {
    const std::size_t end = std::min(begin + panel_width, product.stride());
    HWY_DYNAMIC_DISPATCH(multiply_panel)(left, right, begin, end, product);
  }
  return product;
}

void add_multiple(double factor, std::span<const double> row, std::span<double> sum) {
  HWY_DYNAMIC_DISPATCH(add_multiple)(factor, row.data(), sum.data(), row.size());
}

double total_variation(std::span<const double> p, std::span<const double> q) {
  return HWY_DYNAMIC_DISPATCH(total_variation)(p.data(), q.data(), p.size());
}

}  // namespace taumix
#endif
