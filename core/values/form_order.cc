// g <= h unless Left has an option of g that is at least h, or Right one of h that is at most g.
// The stops settle most comparisons without that. Moves in a number are never tried, since by the
// number avoidance theorem one in the other game does as well.

#include "core/values/form_order.h"

namespace zermelo {

std::optional<bool> FormOrder::LookUp(Form g, Form h) {
  if (g == h) return true;
  const Numbers& numbers = store_.numbers();
  for (const int side : {kLeft, kRight}) {
    if (numbers.Compare(store_.stop(g, side), store_.stop(h, side)) > 0) return false;
  }
  if (numbers.Compare(store_.stop(g, kLeft), store_.stop(h, kRight)) < 0) return true;
  if (store_.is_short(g) && store_.is_short(h)) {
    const int64_t ups = store_.short_form(h)->ups - store_.short_form(g)->ups;
    const uint32_t star = store_.short_form(h)->star ^ store_.short_form(g)->star;
    return ups > 1 || (ups == 1 && star != 1) || (ups == 0 && star == 0);
  }
  const uint8_t* known = known_.Find(FormMap<uint8_t>::PairOf(g, h));
  return known != nullptr ? std::optional(*known != 0) : std::nullopt;
}

// The next comparison that would refute the frame's, if it held.
std::optional<FormOrder::Frame> FormOrder::NextQuestion(Frame& frame) {
  size_t place = frame.next++;
  if (!store_.is_number(frame.g)) {
    const auto lefts = store_.options(frame.g, kLeft);
    if (place < lefts.size()) return Frame{frame.h, lefts[static_cast<int64_t>(place)], 0};
    place -= lefts.size();
  }
  if (store_.is_number(frame.h)) return std::nullopt;
  const auto rights = store_.options(frame.h, kRight);
  if (place < rights.size()) return Frame{rights[static_cast<int64_t>(place)], frame.g, 0};
  return std::nullopt;
}

bool FormOrder::IsAtMost(Form g, Form h) {
  if (const std::optional<bool> known = LookUp(g, h)) return *known;
  frames_.Truncate(0);
  frames_.push_back({g, h, 0});
  bool holds = false;  // The last comparison that was settled.
  while (!frames_.empty()) {
    store_.work().Spend();
    Frame& frame = frames_.back();
    if (const std::optional<Frame> next = holds ? std::nullopt : NextQuestion(frame)) {
      const std::optional<bool> known = LookUp(next->g, next->h);
      holds = known.value_or(false);
      if (!known) frames_.push_back(*next);
      continue;
    }
    holds = !holds;
    known_.Add(FormMap<uint8_t>::PairOf(frame.g, frame.h), holds ? 1 : 0);
    frames_.Truncate(frames_.size() - 1);
  }
  return holds;
}

}  // namespace zermelo
