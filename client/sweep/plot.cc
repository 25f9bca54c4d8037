#include "client/sweep/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestKind = 24;

// From pale yellow through teal to navy, darker all the way.
std::string Colour(double fraction) {
  constexpr std::array<std::array<double, 3>, 3> kStops = {
      {{248, 226, 150}, {72, 160, 160}, {20, 34, 92}}};
  const size_t from = fraction < 0.5 ? 0 : 1;
  std::string colour = "#";
  for (size_t i = 0; i < 3; ++i) {
    const double level = std::lerp(kStops.at(from).at(i), kStops.at(from + 1).at(i),
                                   2 * fraction - static_cast<double>(from));
    colour += fmt::format("{:02x}", std::lround(level));
  }
  return colour;
}

// Where along the colours the value with this index is, if it is no number.
double FractionOfKind(size_t index) {
  constexpr std::array<double, Chart::kMostKinds> kFractions = {0, 1, 0.45, 0.22, 0.82, 0.64};
  return kFractions.at(index);
}

// Each value has a unit of room, and its tick in the middle of that.
std::vector<Tick> TicksOf(const Chart::Axis& axis, double count) {
  if (axis.size() == 0) return {};
  return RoundTicks(static_cast<double>(axis.first) - 0.5, static_cast<double>(axis.last) + 0.5,
                    count, true);
}

double RoomForLabel(const Chart::Axis& axis) {
  return 30 + 8 * static_cast<double>(std::to_string(axis.last).size());
}

bool Occurs(const Chart& chart, size_t value) {
  return std::ranges::count(chart.points(), value, &Chart::Point::value) > 0;
}

// For a point that has no value.
std::string_view PatternOf(size_t value) {
  return value == Chart::kUnknown ? Canvas::kHatched : Canvas::kDotted;
}

std::string Graph(const Chart& chart, const Caption& caption) {
  constexpr double kWidth = 860;
  constexpr double kPadding = 0.04;
  const double height = chart.is_numeric() ? 400 : 160;
  std::optional<Scale> scale;
  std::vector<Tick> levels;
  if (chart.is_numeric()) {
    levels = scale.emplace(chart.values()).Ticks();
    for (Tick& tick : levels) tick.at = std::lerp(kPadding, 1 - kPadding, tick.at);
  } else {
    const auto kinds = static_cast<double>(chart.values().size());
    for (const std::string& value : chart.values()) {
      levels.push_back(
          {1 - (static_cast<double>(levels.size()) + 0.5) / kinds, Shorten(value, kLongestKind)});
    }
  }

  Canvas canvas(kWidth, height, 60, 30);
  for (const Tick& tick : levels) canvas.Box(0, (1 - tick.at) * height - 0.5, kWidth, 1, "#e4e4e4");
  const Chart::Axis& axis = chart.axes()[0];
  const double unit = kWidth / static_cast<double>(std::max<int64_t>(axis.size(), 1));
  std::string dots;
  for (const Chart::Point& point : chart.points()) {
    const double x = (static_cast<double>(point.at[0] - axis.first) + 0.5) * unit;
    if (!point.has_value()) {
      canvas.Box(x - unit / 2, 0, std::max(unit, 1.0), height, PatternOf(point.value));
      continue;
    }
    const double level = scale ? std::lerp(kPadding, 1 - kPadding, scale->Fraction(point.value))
                               : levels[point.value].at;
    dots += fmt::format("M{:.1f} {:.1f}h.01", x, (1 - level) * height);
  }
  const double size = std::clamp(120 / std::sqrt(chart.points().size() + 1), 2.0, 7.0);
  canvas.Add(
      fmt::format("<path d='{}' stroke='{}' stroke-width='{:.1f}' stroke-linecap='round'/>\n", dots,
                  Colour(1), size));
  if (Occurs(chart, Chart::kUnknown)) {
    canvas.Text(kWidth, height + 42, "hatched: unknown", "text-anchor='end'");
  }
  if (Occurs(chart, Chart::kDraw)) canvas.Text(0, height + 42, "dotted: draw");
  canvas.AcrossAxis(axis.name, TicksOf(axis, kWidth / RoomForLabel(axis)));
  canvas.UpAxis(scale ? scale->Label(chart.value_name()) : chart.value_name(), levels);
  return std::move(canvas).Finish(caption);
}

class Map {
 public:
  explicit Map(const Chart& chart)
      : chart_(chart), across_(chart.axes()[0].size() > chart.axes()[1].size() ? 0 : 1) {
    if (chart.is_numeric()) scale_.emplace(chart.values());
    const double columns = std::max(static_cast<double>(across().size()), 1.0);
    const double rows = std::max(static_cast<double>(up().size()), 1.0);
    cell_width_ = std::min(900 / columns, 28.0);
    cell_height_ = std::min(640 / rows, 28.0);
    if (columns < 3 * rows) {
      cell_width_ = cell_height_ = std::min(cell_width_, cell_height_);
    } else if (cell_width_ < 14) {
      // A column gets a whole pixel if it can, and a few rows get room for their labels.
      if (columns <= 1800) cell_width_ = std::max(cell_width_, 1.0);
      cell_height_ = std::min(640 / rows, std::clamp(200 / rows, 14.0, 50.0));
    }
    width_ = cell_width_ * columns;
    height_ = cell_height_ * rows;
  }

  std::string Draw(const Caption& caption) const {
    Canvas canvas(width_, height_, 60, 200);
    canvas.Add("<g shape-rendering='crispEdges'>\n");
    DrawCells(canvas);
    canvas.Add("</g>\n");
    if (scale_ && std::min(cell_width_, cell_height_) >= 20) WriteNumbers(canvas);
    canvas.AcrossAxis(across().name, TicksOf(across(), width_ / RoomForLabel(across())));
    canvas.UpAxis(up().name, TicksOf(up(), height_ / 27));
    DrawLegend(canvas);
    return std::move(canvas).Finish(caption);
  }

 private:
  const Chart::Axis& across() const { return chart_.axes()[across_]; }
  const Chart::Axis& up() const { return chart_.axes()[1 - across_]; }

  double Left(const Chart::Point& point) const {
    return static_cast<double>(point.at.at(across_) - across().first) * cell_width_;
  }
  double Top(const Chart::Point& point) const {
    return static_cast<double>(up().last - point.at.at(1 - across_)) * cell_height_;
  }
  double Fraction(size_t value) const {
    return scale_ ? scale_->Fraction(value) : FractionOfKind(value);
  }
  std::string Fill(size_t value) const {
    return value >= Chart::kDraw ? std::string(PatternOf(value)) : Colour(Fraction(value));
  }

  // One box for each stretch of equal neighbours. None is too small to see.
  void DrawCells(Canvas& canvas) const {
    const std::vector<Chart::Point>& points = chart_.points();
    for (size_t first = 0, last = 0; first < points.size(); first = ++last) {
      while (last + 1 < points.size() && points[last + 1].value == points[first].value &&
             points[last + 1].at == std::array{points[last].at[0], points[last].at[1] + 1}) {
        ++last;
      }
      const Chart::Point& a = points[first];
      const Chart::Point& b = points[last];
      canvas.Box(Left(a), Top(b), std::max(Left(b) - Left(a) + cell_width_, 1.0),
                 std::max(Top(a) - Top(b) + cell_height_, 1.0), Fill(a.value));
    }
  }

  void WriteNumbers(Canvas& canvas) const {
    if (std::ranges::any_of(chart_.values(), [](const auto& text) { return text.size() > 3; }))
      return;
    for (const Chart::Point& point : chart_.points()) {
      if (!point.has_value()) continue;
      canvas.Text(Left(point) + cell_width_ / 2, Top(point) + cell_height_ / 2 + 4,
                  chart_.values()[point.value],
                  fmt::format("text-anchor='middle' font-size='11' fill='{}'",
                              Fraction(point.value) > 0.6 ? "white" : "black"));
    }
  }

  void DrawLegend(Canvas& canvas) const {
    const double x = width_ + 22;
    const std::string name = Shorten(chart_.value_name(), kLongestKind);
    canvas.Text(x, 10, scale_ ? scale_->Label(name) : name, "font-weight='bold'");
    double y = 22;
    const auto entry = [&](const std::string& fill, const std::string& label) {
      canvas.Box(x - 1, y - 1, 16, 16, "#555");
      canvas.Box(x, y, 14, 14, "white");
      canvas.Box(x, y, 14, 14, fill);
      canvas.Text(x + 22, y + 11, Shorten(label, kLongestKind));
      y += 21;
    };
    if (scale_) {
      constexpr int kBar = 120;
      for (int i = 0; i < kBar; ++i) canvas.Box(x, y + i, 14, 1.5, Colour(1 - i / (kBar - 1.0)));
      for (const Tick& tick : scale_->Ticks()) {
        canvas.Text(x + 22, y + (1 - tick.at) * kBar + 4, tick.label, "font-size='11'");
      }
      y += kBar + 14;
    } else {
      for (size_t i = 0; i < chart_.values().size(); ++i) {
        if (Occurs(chart_, i)) entry(Fill(i), chart_.values()[i]);
      }
    }
    if (Occurs(chart_, Chart::kDraw)) entry(Fill(Chart::kDraw), "draw");
    if (Occurs(chart_, Chart::kUnknown)) entry(Fill(Chart::kUnknown), "unknown");
    if (static_cast<double>(chart_.points().size()) < chart_.area()) entry("white", "left out");
  }

  const Chart& chart_;
  size_t across_;  // The longer axis.
  std::optional<Scale> scale_;
  double cell_width_;
  double cell_height_;
  double width_;
  double height_;
};

}  // namespace

std::string Plot(const Chart& chart, const Caption& caption) {
  return chart.axes().size() == 1 ? Graph(chart, caption) : Map(chart).Draw(caption);
}

}  // namespace zermelo::client
