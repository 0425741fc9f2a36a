#include "host/report/figure.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "host/base/text.hpp"
#include "host/report/markup.hpp"
#include "host/report/text_parts.hpp"

namespace taumix {
namespace {

constexpr double width = 640;
constexpr double left = 72, right = 618, top = 14, bottom = 350;
constexpr double legend_top = bottom + 66, line_height = 18;
constexpr std::size_t legend_columns = 78;
constexpr double character_width = 7;

struct Style {
  const char *light, *dark, *dashes;
};

/// Okabe and Ito's colors, which stay apart under every common color blindness.
constexpr std::array<Style, 6> styles{{{"#0072b2", "#56b4e9", "none"},
                                       {"#d55e00", "#ff8a3d", "7 3"},
                                       {"#009e73", "#2fd0a2", "2 3"},
                                       {"#b8608f", "#e6a0c8", "9 3 2 3"},
                                       {"#b07a00", "#f0e442", "4 4"},
                                       {"#555555", "#bbbbbb", "12 3"}}};

std::string colored(Series series, const std::string& elements) {
  if (!series) return elements + '\n';
  const std::size_t style = *series % styles.size();
  return fmt::format("<g class=\"s{}\" color=\"{}\">{}</g>\n", style, styles[style].light,
                     elements);
}

/// Past the last color, the dashes move on by one, so that 36 series all differ.
std::string stroke(const std::string& path, Series series) {
  const std::size_t number = series.value_or(0);
  return colored(
      series,
      fmt::format(
          R"(<path d="{}" fill="none" stroke="currentColor" stroke-width="1.7" stroke-dasharray="{}"/>)",
          path, styles[(number + number / styles.size()) % styles.size()].dashes));
}

std::string shade(const std::string& path, Series series) {
  return colored(series,
                 fmt::format(R"(<path d="{}z" fill-opacity="0.25" fill="currentColor"/>)", path));
}

std::string stamp(Xy at, Shape shape, Series series, bool filled) {
  constexpr std::array outlines{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                "m-3.6-3.6h7.2v7.2h-7.2z",
                                "m0-5l4.6 8h-9.2z",
                                "m0-5l5 5-5 5-5-5z",
                                "m0 5l4.6-8h-9.2z",
                                "m0 0l9-5v10z",
                                "m0 0l-9-5v10z",
                                "m-4-4l8 8m0-8l-8 8"};
  return colored(
      series,
      fmt::format(
          R"(<path d="M{:.1f} {:.1f}{}" fill="{}" stroke="currentColor" stroke-width="1.3"/>)",
          at.x, at.y, outlines.at(static_cast<std::size_t>(shape)),
          filled ? "currentColor" : "none"));
}

std::string text_at(Xy at, std::string_view anchor, std::string_view markup) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", at.x, at.y,
                     anchor, markup);
}

}  // namespace

Shape shape_of(std::size_t series) { return static_cast<Shape>(series % 5); }

std::string dark_series_css() {
  std::string css;
  for (std::size_t i = 0; i < styles.size(); ++i)
    css += fmt::format(".s{}{{color:{}}}", i, styles[i].dark);
  return css;
}

Figure::Figure(std::string title, Axis x, Axis y)
    : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)) {}

Xy Figure::pixel(Xy point) const {
  return {left + (right - left) * x_.place(point.x), bottom - (bottom - top) * y_.place(point.y)};
}

std::string Figure::path_through(std::span<const Xy> points) const {
  std::string path;
  for (const Xy& point : points) {
    const auto [x, y] = pixel(point);
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : ' ', x, y);
  }
  return path;
}

void Figure::line(std::span<const Xy> points, Series series) {
  if (!points.empty()) drawing_ += stroke(path_through(points), series);
}

void Figure::area(std::span<const Xy> outline, Series series) {
  if (!outline.empty()) drawing_ += shade(path_through(outline), series);
}

void Figure::marker(Xy at, Shape shape, Series series, bool filled) {
  drawing_ += stamp(pixel(at), shape, series, filled);
}

void Figure::error_bar(Xy at, double error, Series series) {
  const auto [x, low] = pixel({at.x, at.y - error});
  drawing_ += colored(
      series,
      fmt::format(
          R"(<path d="M{:.1f} {:.1f}h12m-6 0V{:.1f}m-6 0h12" fill="none" stroke="currentColor"/>)",
          x - 6, low, pixel({at.x, at.y + error}).y));
}

void Figure::level(double y, std::string_view text) {
  const double height = pixel({0, y}).y;
  drawing_ +=
      fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"currentColor\" stroke-dasharray=\"1 3\"/>\n",
                  left, height, right);
  labels_ += text_at({left + 8, height - 5}, "start", escaped(text));
}

void Figure::label(Xy at, std::string_view text, Xy toward) {
  const auto [x, y] = pixel(at);
  const double length = character_width * static_cast<double>(text.size());
  const bool to_the_right = toward.x > 0 ? x + length < right : x - length < left;
  const bool below = toward.y < 0 && y + line_height < bottom;
  labels_ += text_at({x + (to_the_right ? 5 : -5), y + (below ? 18 : -9)},
                     to_the_right ? "start" : "end", escaped(text));
}

Xy Figure::next_key() const { return {left - 22, legend_top + line_height * legend_lines_ - 4}; }

void Figure::explain(std::string_view text) {
  const std::string paragraph = wrapped(text, legend_columns);
  Fields lines;
  split_at('\n', trimmed(paragraph), lines);
  for (const std::string_view line : lines) {
    legend_ += text_at({left, legend_top + line_height * legend_lines_++}, "start", escaped(line));
  }
}

void Figure::explain_line(std::string_view text, Series series, std::optional<Shape> shape) {
  legend_ += stroke(fmt::format("M{} {}h30", next_key().x - 15, next_key().y), series);
  if (shape) legend_ += stamp(next_key(), *shape, series, true);
  explain(text);
}

void Figure::explain_area(std::string_view text, Series series) {
  legend_ += shade(fmt::format("M{} {}h30v10h-30", next_key().x - 15, next_key().y - 5), series);
  explain(text);
}

void Figure::explain_marker(std::string_view text, Shape shape, Series series, bool filled) {
  legend_ += stamp(next_key(), shape, series, filled);
  explain(text);
}

std::string Figure::frame() const {
  std::string grid;
  std::string marks = fmt::format("M{} {}V{}H{}V{}z", left, top, bottom, right, top);
  std::string texts;
  for (const auto& [value, label] : x_.ticks) {
    const double x = pixel({value, 0}).x;
    marks += fmt::format("M{:.1f} {}v{}", x, bottom, label.empty() ? 3 : 6);
    if (label.empty()) continue;
    grid += fmt::format("M{:.1f} {}V{}", x, top, bottom);
    texts += text_at({x, bottom + 22}, "middle", label);
  }
  for (const auto& [value, label] : y_.ticks) {
    const double y = pixel({0, value}).y;
    marks += fmt::format("M{} {:.1f}h-{}", left, y, label.empty() ? 3 : 6);
    if (label.empty()) continue;
    grid += fmt::format("M{} {:.1f}H{}", left, y, right);
    texts += text_at({left - 9, y + 4.5}, "end", label);
  }
  return fmt::format(
      "<path d=\"{}\" stroke=\"currentColor\" stroke-opacity=\"0.12\"/>\n"
      "<path d=\"{}\" stroke=\"currentColor\" fill=\"none\"/>\n{}{}<g "
      "transform=\"rotate(-90)\">{}</g>\n",
      grid, marks, texts, text_at({(left + right) / 2, bottom + 42}, "middle", escaped(x_.title)),
      text_at({-(top + bottom) / 2, 14}, "middle", escaped(y_.title)));
}

std::string Figure::svg() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="13" color="#1a1a1a" fill="currentColor">)"
      "\n<title>{2}</title>\n<rect class=\"paper\" width=\"{0}\" height=\"{1}\" "
      "fill=\"#fff\"/>\n{3}{4}{5}{6}</svg>\n",
      width, legend_top + line_height * legend_lines_ - 8, escaped(title_), frame(), drawing_,
      labels_, legend_);
}

}  // namespace taumix
