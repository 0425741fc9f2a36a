// One SVG figure, which knows nothing of chains. Its colors are attributes, so that any program can
// show it, and also classes, so that a page can change them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/report/axis.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

struct Xy {
  double x, y;
};

/// Each series has a color, a dash and a shape of its own, so that color is never the only cue.
/// Without one, a thing is drawn in the color of the text.
using Series = std::optional<std::size_t>;

enum class Shape : u8 { Circle, Square, Up, Diamond, Down, Left, Right, Cross };

Shape shape_of(std::size_t series);

/// The colors of the series on a dark page.
std::string dark_series_css();

class Figure {
 public:
  Figure(std::string title, Axis x, Axis y);

  const Axis& x() const { return x_; }

  void line(std::span<const Xy> points, Series series);
  /// Shades the inside of an outline.
  void area(std::span<const Xy> outline, Series series);
  void marker(Xy at, Shape shape, Series series, bool filled = true);
  void error_bar(Xy at, double error, Series series);
  /// A dotted line across the figure, named at its right end.
  void level(double y, std::string_view text);
  /// Beside a point, on the side that the signs of `toward` give, unless the edge is too near.
  void label(Xy at, std::string_view text, Xy toward);

  void explain_line(std::string_view text, Series series, std::optional<Shape> shape = {});
  void explain_area(std::string_view text, Series series);
  void explain_marker(std::string_view text, Shape shape, Series series, bool filled = true);
  void explain(std::string_view text);

  std::string svg() const;

 private:
  Xy pixel(Xy point) const;
  std::string path_through(std::span<const Xy> points) const;
  std::string frame() const;
  Xy next_key() const;

  std::string title_;
  Axis x_, y_;
  std::string drawing_, labels_, legend_;
  int legend_lines_ = 0;
};

}  // namespace taumix
