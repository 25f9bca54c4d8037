// The atomic weight calculus of Winning Ways. The weight of G is
//
//     { weights of Left's options, less 2 | weights of Right's, plus 2 }
//
// unless that is an integer. Then G is compared with a remote star. If they are confused, it is 0.
// If one side prefers G, it is the integer that fits between those options and is best for that
// side.

#include "core/values/atomic_weights.h"

#include <algorithm>

namespace zermelo {

std::optional<Form> AtomicWeights::Of(Form form) {
  FormStore& store = forms_.store();
  const auto is_done = [&](Form follower) { return known_.Find(follower) != nullptr; };
  store.ForEachFollower(form, is_done, [&](Form follower) {
    const std::optional<ShortForm> value = store.short_form(follower);
    Entry entry = value ? Entry() : FromOptions(follower);
    if (value && value->number == Number()) {
      entry = {store.Of({store.numbers().Of(value->ups)}), (value->star | 1) + 1};
    }
    known_.Add(follower, entry);
  });
  return known_.at(form).weight;
}

AtomicWeights::Entry AtomicWeights::FromOptions(Form form) {
  FormStore& store = forms_.store();
  FormOptions bounds;
  uint32_t remote_star = 0;
  for (const int side : {kLeft, kRight}) {
    const Form two = store.Of({Numbers::OfSmall(side == kLeft ? -2 : 2)});
    for (const Form option : store.options(form, side)) {
      const Entry entry = known_.at(option);
      if (!entry.weight) return {};
      bounds[side].push_back(forms_.Sum(*entry.weight, two));
      remote_star = std::max(remote_star, entry.remote_star);
    }
  }
  const Form weight = forms_.Make(bounds);
  if (!store.is_number(weight) ||
      store.numbers().ValueOf(store.stop(weight, kLeft)).get_den() != 1) {
    return {weight, remote_star};
  }
  const Form star = store.Of({.star = remote_star});
  for (const int side : {kLeft, kRight}) {
    if (forms_.order().IsAsGood(form, star, side))
      return {FurthestInteger(bounds[1 - side], side), remote_star};
  }
  return {FormStore::kZero, remote_star};
}

// The best one for that side, of those that it does not like as much as any of the `bounds`.
Form AtomicWeights::FurthestInteger(const FormList& bounds, int side) {
  FormStore& store = forms_.store();
  const int step = side == kLeft ? 1 : -1;
  mpz_class integer = Floor(store.numbers().ValueOf(store.stop(bounds[0], side))) + step;
  for (;; integer -= step) {
    const Form form = store.Of({store.numbers().Of(integer)});
    const auto is_reached = [&](Form bound) { return forms_.order().IsAsGood(form, bound, side); };
    if (std::ranges::none_of(bounds, is_reached)) return form;
  }
}

}  // namespace zermelo
