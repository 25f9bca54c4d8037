// At each temperature t, Left's scaffold is the greatest right wall among Left's options, less t.
// Right's is the least left wall among Right's, plus t. They are the walls up to where they first
// meet, and from there a mast stands at the mean.

#include "core/values/thermographs.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace zermelo {
namespace {

using Wall = Thermograph::Wall;

mpq_class WallAt(const Wall& wall, const mpq_class& temperature) {
  const auto above =
      std::ranges::upper_bound(wall, temperature, std::less(), &Thermograph::Point::temperature);
  if (above == wall.end()) return wall.back().value;
  const auto below = std::prev(above);
  return below->value + sgn(above->value - below->value) * (temperature - below->temperature);
}

// Those at which either has a corner.
std::vector<mpq_class> CornersOf(const Wall& a, const Wall& b) {
  std::vector<mpq_class> corners;
  for (const Wall* wall : {&a, &b}) {
    for (const Thermograph::Point& point : *wall) corners.push_back(point.temperature);
  }
  std::ranges::sort(corners, std::less());
  corners.erase(std::ranges::unique(corners, std::equal_to()).begin(), corners.end());
  return corners;
}

// Where a straight line through these two values is 0.
mpq_class Crossing(const mpq_class& low, const mpq_class& at_low, const mpq_class& high,
                   const mpq_class& at_high) {
  return low + (high - low) * at_low / (at_low - at_high);
}

// A point in line with the last two takes the place of the last.
void ExtendWall(Wall& wall, const mpq_class& temperature, const mpq_class& value) {
  const size_t size = wall.size();
  if (size > 1 &&
      sgn(value - wall[size - 1].value) == sgn(wall[size - 1].value - wall[size - 2].value)) {
    wall.pop_back();
  }
  wall.push_back({temperature, value});
}

// The greater of the two at each temperature if `sign` is 1, and the lesser if it is -1.
Wall Envelope(const Wall& a, const Wall& b, int sign) {
  Wall wall;
  mpq_class gap_before = 0;
  for (const mpq_class& temperature : CornersOf(a, b)) {
    const mpq_class gap = WallAt(a, temperature) - WallAt(b, temperature);
    if (sgn(gap) * sgn(gap_before) < 0) {
      const mpq_class crossing = Crossing(wall.back().temperature, gap_before, temperature, gap);
      ExtendWall(wall, crossing, WallAt(a, crossing));
    }
    ExtendWall(wall, temperature, WallAt(sgn(gap) == sign ? a : b, temperature));
    gap_before = gap;
  }
  return wall;
}

// Where the scaffolds on these two first meet.
mpq_class MeetingOf(const Wall& left, const Wall& right) {
  mpq_class before = 0;
  mpq_class gap_before = 0;
  for (const mpq_class& temperature : CornersOf(left, right)) {
    const mpq_class gap = WallAt(left, temperature) - WallAt(right, temperature) - 2 * temperature;
    if (gap == 0) return temperature;
    if (gap < 0) return Crossing(before, gap_before, temperature, gap);
    before = temperature;
    gap_before = gap;
  }
  return before + gap_before / 2;
}

}  // namespace

const Thermograph& Thermographs::Of(Form form) {
  constexpr size_t kBytesPerPoint = 2 * (sizeof(mpq_class) + 64);
  constexpr uint64_t kWorkPerForm = 200;
  const auto is_done = [&](Form follower) { return known_.Find(follower) != nullptr; };
  store_.ForEachFollower(form, is_done, [&](Form follower) {
    Thermograph found;
    if (const std::optional<ShortForm> value = store_.short_form(follower)) {
      const mpq_class number = store_.numbers().ValueOf(value->number);
      found.walls.fill({{0, number}});
      if (value->is_number()) found.temperature = mpq_class(-1, number.get_den());
    } else {
      found = FromOptions(follower);
    }
    charge_.Add(kBytesPerPoint * (found.walls[kLeft].size() + found.walls[kRight].size()));
    known_.Add(follower, std::move(found));
    store_.work().Spend(kWorkPerForm);
  });
  return known_.at(form);
}

Thermograph Thermographs::FromOptions(Form form) {
  std::array<Wall, 2> best;
  for (const int side : {kLeft, kRight}) {
    for (const Form option : store_.options(form, side)) {
      const Wall& wall = known_.at(option).walls[1 - side];
      best[side] = best[side].empty() ? wall : Envelope(best[side], wall, side == kLeft ? 1 : -1);
    }
  }
  Thermograph found = {.temperature = MeetingOf(best[kLeft], best[kRight])};
  for (const int side : {kLeft, kRight}) {
    const auto add = [&](const mpq_class& temperature) {
      const mpq_class tax = side == kLeft ? -temperature : temperature;
      ExtendWall(found.walls[side], temperature, WallAt(best[side], temperature) + tax);
    };
    for (const Thermograph::Point& point : best[side]) {
      if (point.temperature < found.temperature) add(point.temperature);
    }
    add(found.temperature);
  }
  return found;
}

}  // namespace zermelo
