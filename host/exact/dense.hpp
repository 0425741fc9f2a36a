// Dense rows of probabilities, and the few operations on them that are worth vectorizing.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "taumix/rule/portable.hpp"

namespace taumix {

class Dense {
 public:
  /// Rows are padded with zeros to a multiple of this.
  static constexpr std::size_t granule = 16;

  Dense() = default;
  Dense(u32 rows, u32 columns)
      : rows_(rows),
        columns_(columns),
        stride_((columns + granule - 1) / granule * granule),
        values_(rows * stride_) {}

  u32 rows() const { return rows_; }
  u32 columns() const { return columns_; }
  std::size_t stride() const { return stride_; }
  std::span<double> operator[](u32 row) { return {values_.data() + row * stride_, stride_}; }
  std::span<const double> operator[](u32 row) const {
    return {values_.data() + row * stride_, stride_};
  }

 private:
  u32 rows_ = 0, columns_ = 0;
  std::size_t stride_ = 0;
  std::vector<double> values_;
};

/// `right` is square.
Dense multiply(const Dense& left, const Dense& right, u32 threads);

// These take rows of a Dense, or whole granules of them.
void add_multiple(double factor, std::span<const double> row, std::span<double> sum);
double total_variation(std::span<const double> p, std::span<const double> q);

}  // namespace taumix
