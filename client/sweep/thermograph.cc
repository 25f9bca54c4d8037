// As is usual, the values rise to the left, so that Left's wall is on the left.

#include "client/sweep/thermograph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "client/error.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr double kGraphWidth = 520;
constexpr double kGraphHeight = 340;

double Approximate(const std::string& fraction) {
  char* end = nullptr;
  const double numerator = std::strtod(fraction.c_str(), &end);
  return *end == '/' ? numerator / std::strtod(end + 1, nullptr) : numerator;
}

}  // namespace

std::string ThermographSvg(const v1::ValueResult& value, Caption caption) {
  if (!value.has_thermograph())
    throw Error(Exit::kBadInput, "the answer has no thermograph to draw");
  const double left = Approximate(value.left_stop());
  const double right = Approximate(value.right_stop());
  const double heat = std::max(0.0, Approximate(value.temperature()));
  const double margin = left > right ? (left - right) / 4 : 1;
  const double top = heat > 0 ? 1.4 * heat : 1;
  const auto x_of = [&](double number) {
    return kGraphWidth * (left + margin - number) / (left - right + 2 * margin);
  };
  const auto y_of = [&](double temperature) { return kGraphHeight * (1 - temperature / top); };

  Canvas canvas(kGraphWidth, kGraphHeight, 64, 32);
  const auto draw = [&](const auto& wall, const char* colour, const char* name, const char* anchor,
                        double shift) {
    std::string points;
    for (const v1::ThermographPoint& point : wall) {
      points += fmt::format("{:.1f},{:.1f} ", x_of(Approximate(point.value())),
                            y_of(Approximate(point.temperature())));
    }
    canvas.Add(fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2.5'/>\n",
                           points, colour));
    canvas.Text(x_of(Approximate(wall[0].value())) + shift, kGraphHeight - 8,
                fmt::format("{} {}", name, Shorten(wall[0].value(), 12)),
                fmt::format("text-anchor='{}'", anchor));
  };
  draw(value.thermograph().left_wall(), "#1f5fa8", "Left", "end", -8);
  draw(value.thermograph().right_wall(), "#c2452d", "Right", "start", 8);
  const double mast = x_of(Approximate(value.mean()));
  canvas.Add(fmt::format("<path d='M{:.1f} {:.1f}V0' stroke='#333' stroke-width='2.5'/>\n", mast,
                         y_of(heat)));
  canvas.Text(mast + 8, 18, "mean " + Shorten(value.mean(), 20));
  if (heat > 0)
    canvas.Text(mast + 8, y_of(heat) - 6, "temperature " + Shorten(value.temperature(), 20));

  std::vector<Tick> across = RoundTicks(right - margin, left + margin, 6, false);
  for (Tick& tick : across) tick.at = 1 - tick.at;
  canvas.AcrossAxis("value to Left", across);
  canvas.UpAxis("temperature", RoundTicks(0, top, 5, false));
  if (value.has_value())
    caption.subtitle += (caption.subtitle.empty() ? "" : ": ") + Shorten(value.value(), 50);
  return std::move(canvas).Finish(caption);
}

}  // namespace zermelo::client
