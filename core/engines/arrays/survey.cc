#include "core/engines/arrays/survey.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

namespace zermelo {
namespace {

constexpr uint64_t kMostPoints = uint64_t{1} << 42;

// How far an axis goes past the `seen` values on a side towards which moves lead. Its limit is
// `gap` away.
int64_t Reach(double seen, std::optional<int64_t> gap, double snap, double padding) {
  if (gap && static_cast<double>(*gap) <= snap * seen + 1) return *gap;
  const auto padded = static_cast<int64_t>(std::min(padding * seen, 0x1p42));
  return std::min(padded, gap.value_or(padded));
}

void Lower(std::optional<int64_t>& gap, int64_t to) { gap = std::min(gap.value_or(to), to); }

}  // namespace

bool SetStrides(std::span<const size_t> order, Box& box) {
  box.size = 1;
  for (size_t i = order.size(); i-- > 0;) {
    Axis& axis = box.axes[order[i]];
    axis.stride = box.size;
    if (axis.size > kMostPoints / box.size) return false;
    box.size *= axis.size;
  }
  return true;
}

bool MayLead(const ArrayForm& form, uint64_t from, uint64_t to) {
  if (to >= from) return false;
  return form.is_monotone == 0 ||
         std::ranges::all_of(std::span(form.box.axes).first(form.box.count), [&](const Axis& axis) {
           return to / axis.stride % axis.size <= from / axis.stride % axis.size;
         });
}

std::optional<ArraySurvey> ArraySurvey::Of(const Game& rules, const PlaySample& sample, int slack,
                                           Budget& budget) {
  if (sample.has_outgrown()) return std::nullopt;
  ArraySurvey survey(sample, budget);
  survey.coordinates_ = rules.NewCoordinates(sample.positions(), budget);
  if (survey.coordinates_ == nullptr) return std::nullopt;
  survey.box_.count = survey.coordinates_->ranges().size();
  survey.box_.axes[kTurnAxis].size = rules.traits().turn_matters ? 2 : 1;
  Point point{};
  for (size_t i = 0; i < sample.positions().size(); ++i) {
    if (!survey.coordinates_->Read(sample.positions().target(i), point)) return std::nullopt;
    survey.points_.Append(std::span(point).first(survey.box_.count));
  }
  survey.moves_ = survey.DirectionsOf(sample.moves());
  survey.box_ = survey.BoxAround(slack, /*leaves_endings=*/false);
  survey.open_box_ = survey.BoxAround(slack, /*leaves_endings=*/true);
  return survey;
}

auto ArraySurvey::DirectionsOf(std::span<const PlaySample::Edge> edges) const
    -> std::vector<Direction> {
  std::vector<Direction> found;
  for (const auto [from, to] : edges) {
    Direction direction;
    for (size_t i = kTurnAxis + 1; i < box_.count; ++i) {
      if (At(to, i) > At(from, i)) direction.rises |= 1U << i;
      if (At(to, i) < At(from, i)) direction.falls |= 1U << i;
    }
    if (found.empty() || found.back() != direction) found.push_back(direction);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

// An axis goes on to its natural limit on a side if moves lead there and it is near, or if games
// were cut short. What is near depends on how much the whole box would grow.
Box ArraySurvey::BoxAround(int slack, bool leaves_endings) const {
  constexpr double kMostGrowth = 8;
  const Extents seen = ExtentsOf(leaves_endings, /*trusts_walls=*/slack == 0);
  Direction any;
  for (const Direction move : moves_) any = {any.rises | move.rises, any.falls | move.falls};
  const double padding = (sample_->have_games_ended() ? 0.125 : 1) + 0.5 * slack;
  Box box = box_;
  for (const double near : {1.0 + slack, 0.125}) {
    double growth = 1;
    for (size_t i = kTurnAxis + 1; i < box_.count; ++i) {
      const bool snaps = coordinates_->ranges()[i].is_mask || !sample_->have_games_ended();
      const auto reach = [&](std::optional<int64_t> gap) {
        return Reach(seen[i].size(), gap, snaps ? 0x1p62 : near, padding);
      };
      Extent wide = seen[i];
      if ((any.falls >> i & 1) != 0) wide.low -= reach(seen[i].below);
      if ((any.rises >> i & 1) != 0) wide.high += reach(seen[i].above);
      box.axes[i] = {wide.low, static_cast<uint64_t>(wide.high - wide.low) + 1};
      growth *= wide.size() / seen[i].size();
    }
    if (growth <= kMostGrowth * (1 + slack)) break;
  }
  return box;
}

// An axis's natural limit is its declared bound, or a wall, or failing those, 0 below and the
// greatest coordinate above. It is no further than an ending that is left out.
auto ArraySurvey::ExtentsOf(bool leaves_endings, bool trusts_walls) const -> Extents {
  const std::span<const Coordinates::Range> ranges = coordinates_->ranges();
  Extents all;
  int64_t greatest = 0;
  std::set<int64_t> high_walls;
  for (size_t i = kTurnAxis + 1; i < box_.count; ++i) {
    all[i] = ExtentOf(i, leaves_endings && ranges[i].is_free());
    if (!ranges[i].is_mask) greatest = std::max(greatest, all[i].high);
    if (trusts_walls && !ranges[i].high && IsWall(i, all[i].high)) high_walls.insert(all[i].high);
  }
  for (size_t i = kTurnAxis + 1; i < box_.count; ++i) {
    Extent& seen = all[i];
    const Coordinates::Range& range = ranges[i];
    if (range.low || seen.low >= 0) Lower(seen.below, seen.low - range.low.value_or(0));
    if (range.high || greatest > seen.high)
      Lower(seen.above, range.high.value_or(greatest) - seen.high);
    if (trusts_walls && !range.low && IsWall(i, seen.low)) seen.below = 0;
    if (!range.high && high_walls.contains(seen.high)) seen.above = 0;
  }
  return all;
}

// Whether moves keep leading to positions with this coordinate, from which play goes on, as at the
// edge of a board.
bool ArraySurvey::IsWall(size_t axis, int64_t value) const {
  constexpr size_t kLeastReturns = 12;
  std::vector<bool> has_arrived(sample_->positions().size());
  size_t returns = 0;
  for (const auto [from, to] : sample_->moves()) {
    if (At(from, axis) != value && At(to, axis) == value) has_arrived[to] = true;
    if (has_arrived[from]) ++returns;
    has_arrived[from] = false;
  }
  return returns >= kLeastReturns;
}

ArraySurvey::Extent ArraySurvey::ExtentOf(size_t axis, bool leaves_endings) const {
  Extent seen;
  for (size_t place = 0; place < sample_->positions().size(); ++place) {
    if (place > 0 && leaves_endings && sample_->is_ending(place)) continue;
    seen = {std::min(seen.low, At(place, axis)), std::max(seen.high, At(place, axis))};
  }
  for (size_t place = 0; leaves_endings && place < sample_->positions().size(); ++place) {
    if (At(place, axis) < seen.low) Lower(seen.below, seen.low - At(place, axis));
    if (At(place, axis) > seen.high) Lower(seen.above, At(place, axis) - seen.high);
  }
  return seen;
}

// An axis may come next if the moves that change none before it all go one way on it. That stays so
// as moves are struck off, so no choice leads to a dead end. Short axes are put first, which makes
// the inner loop long.
std::optional<std::vector<size_t>> ArraySurvey::Order(std::vector<Direction> left, Box& box) const {
  std::vector<size_t> unplaced(box_.count - 1);
  std::iota(unplaced.begin(), unplaced.end(), kTurnAxis + 1);
  std::ranges::sort(unplaced, {},
                    [&](size_t i) { return std::pair(std::bit_width(box.axes[i].size) / 3, i); });
  std::vector<size_t> order;
  while (!unplaced.empty()) {
    Direction any;
    for (const Direction move : left) any = {any.rises | move.rises, any.falls | move.falls};
    const auto next = std::ranges::find_if(
        unplaced, [&](size_t i) { return ((any.rises & any.falls) >> i & 1) == 0; });
    if (next == unplaced.end()) return std::nullopt;
    const size_t axis = *next;
    unplaced.erase(next);
    order.push_back(axis);
    box.axes[axis].is_reversed = any.rises >> axis & 1;
    std::erase_if(left,
                  [&](Direction move) { return ((move.rises | move.falls) >> axis & 1) != 0; });
  }
  if (!left.empty()) return std::nullopt;
  return order;
}

// `canonical` is used if some order also puts each position's canonical form no later than it. In a
// very long game it is not, since random play cannot test it near the endings.
std::optional<ArrayForm> ArraySurvey::FormForFilling(bool may_end_outside) const {
  constexpr double kLeastSaving = 1.5;
  double saving = 1;
  for (size_t i = 0; i < box_.count; ++i)
    saving *= static_cast<double>(box_.axes[i].size) / static_cast<double>(open_box_.axes[i].size);
  const bool ends_outside = may_end_outside && saving >= kLeastSaving;
  ArrayForm form = {.box = ends_outside ? open_box_ : box_, .ends_outside = ends_outside ? 1U : 0U};
  std::vector<Direction> both = DirectionsOf(sample_->merges());
  constexpr size_t kLongGame = 200;
  std::erase(both, Direction());
  if (!sample_->have_games_ended() && sample_->longest_game() > kLongGame) both.clear();
  form.uses_canonical = both.empty() ? 0 : 1;
  both.insert(both.end(), moves_.begin(), moves_.end());
  std::optional<std::vector<size_t>> order = Order(both, form.box);
  if (!order) {
    form.uses_canonical = 0;
    order = Order(moves_, form.box);
  }
  if (!order) return std::nullopt;
  form.inner = order->back();
  order->push_back(kTurnAxis);
  if (!SetStrides(*order, form.box)) return std::nullopt;
  if (form.uses_canonical == 0) ChooseLimits(form);
  uint32_t reversed = 0;
  for (size_t i = 0; i < box_.count; ++i)
    reversed |= static_cast<uint32_t>(form.box.axes[i].is_reversed) << i;
  const auto lowers_only = [&](Direction move) {
    return ((move.rises & ~reversed) | (move.falls & reversed)) == 0;
  };
  form.is_monotone = !box_.has_turn() && std::ranges::all_of(moves_, lowers_only) ? 1 : 0;
  return form;
}

// The ends of an interval never cross, and nor do heaps that are kept sorted. The sample must show
// two coordinates meeting without crossing, or only ever drawing together.
void ArraySurvey::ChooseLimits(ArrayForm& form) const {
  const size_t inner = form.inner;
  for (size_t other = kTurnAxis + 1; other < box_.count; ++other) {
    const auto ranges = coordinates_->ranges();
    if (other == inner || ranges[other].is_mask || ranges[inner].is_mask) continue;
    for (const int64_t sign : {1, -1}) {
      const auto gap_at = [&](size_t place) {
        return sign * (At(place, inner) - At(place, other));
      };
      int64_t least = INT64_MAX;
      for (size_t i = 0; i < sample_->positions().size(); ++i) least = std::min(least, gap_at(i));
      const bool may_widen = std::ranges::any_of(sample_->moves(), [&](PlaySample::Edge move) {
        return gap_at(move.to) > gap_at(move.from);
      });
      const Axis& upper = form.box.axes[sign > 0 ? inner : other];
      const Axis& lower = form.box.axes[sign > 0 ? other : inner];
      const bool cuts_much = lower.high() - upper.low > static_cast<int64_t>(upper.size / 2);
      if (least >= 0 && (least <= 1 || !may_widen) && cuts_much) {
        (sign > 0 ? form.least : form.most) = other;
      }
    }
  }
}

std::optional<ArrayForm> ArraySurvey::FormForCycles() const {
  std::array<size_t, kMostAxes> changes{};
  for (const auto [from, to] : sample_->moves()) {
    for (size_t i = kTurnAxis + 1; i < box_.count; ++i)
      changes[i] += At(from, i) != At(to, i) ? 1 : 0;
  }
  std::vector<size_t> order(box_.count);
  std::iota(order.begin(), order.end(), kTurnAxis);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(changes[i], i); });
  ArrayForm form = {.box = box_, .inner = order.back()};
  return SetStrides(order, form.box) ? std::optional(form) : std::nullopt;
}

}  // namespace zermelo
