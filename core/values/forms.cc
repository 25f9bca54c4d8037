// A form is canonical once it has no dominated option and no reversible one. An option is dominated
// if its player has another that is as good. It is reversible if the opponent has a reply that is
// as good for the opponent as the game itself, and then the player's options from that reply take
// its place.

#include "core/values/forms.h"

#include <algorithm>
#include <utility>

namespace zermelo {
namespace {

void SortWithoutRepeats(FormList& forms) {
  std::ranges::sort(forms);
  forms.erase(std::ranges::unique(forms).begin(), forms.end());
}

uint64_t KeyOfSum(Form g, Form h) { return FormMap<Form>::PairOf(std::min(g, h), std::max(g, h)); }

}  // namespace

Forms::Forms(WorkLimit& work)
    : store_(work),
      order_(store_),
      canonical_(work.budget()),
      sums_(work.budget()),
      negatives_(work.budget()),
      agenda_(work.budget()) {}

Form Forms::Make(FormOptions options) {
  for (FormList& side : options) SortWithoutRepeats(side);
  if (const std::optional<Form> nimber = AsNimber(options)) return *nimber;
  for (const int side : {kLeft, kRight}) DropDominated(options[side], side);
  if (const std::optional<Form> number = AsNumber(options)) return *number;
  const Form game = store_.Of(options);
  if (const Form* known = canonical_.Find(game)) return *known;

  for (const int side : {kLeft, kRight}) BypassReversible(game, options[side], side);
  std::optional<Form> form = AsNimber(options);
  if (!form) {
    const std::optional<ShortForm> value = store_.AsShortForm(options);
    form = value ? store_.Of(*value) : store_.Of(std::move(options));
  }
  canonical_.Add(game, *form);
  return *form;
}

// By the mex rule, if both sides have the same nimbers beside one number. They must be sorted.
std::optional<Form> Forms::AsNimber(const FormOptions& options) {
  const FormList& both = options[kLeft];
  if (both.empty() || both != options[kRight]) return std::nullopt;
  const Number number = store_.stop(both[0], kLeft);
  absl::InlinedVector<bool, 16> is_reached(both.size() + 1);
  for (const Form option : both) {
    const std::optional<ShortForm> value = store_.short_form(option);
    if (!value || value->number != number || value->ups != 0) return std::nullopt;
    if (value->star < both.size()) is_reached[value->star] = true;
  }
  const auto star =
      static_cast<uint32_t>(std::ranges::find(is_reached, false) - is_reached.begin());
  // With no move to the number itself, a simpler one may fit.
  if (star == 0) return std::nullopt;
  return store_.Of({number, 0, star});
}

// The simplicity theorem: if some numbers are more than or confused with every option of Left, and
// less than or confused with every one of Right, the game is the simplest of them. All that lie
// between the options' stops are such, and the stops themselves may be.
std::optional<Form> Forms::AsNumber(const FormOptions& options) {
  Numbers& numbers = store_.numbers();
  std::array<std::optional<Number>, 2> ends;
  for (const int side : {kLeft, kRight}) {
    for (const Form option : options[side]) {
      const Number stop = store_.stop(option, 1 - side);
      if (!ends[side] || (numbers.Compare(stop, *ends[side]) > 0) == (side == kLeft))
        ends[side] = stop;
    }
  }
  const int gap = ends[kLeft] && ends[kRight] ? numbers.Compare(*ends[kRight], *ends[kLeft]) : 1;
  if (gap < 0) return std::nullopt;
  const auto fits = [&](Number number, int side) {
    const Form form = store_.Of({number});
    return std::ranges::none_of(options[side],
                                [&](Form option) { return order_.IsAsGood(option, form, side); });
  };
  std::optional<Number> simplest;
  if (gap > 0) simplest = numbers.SimplestBetween(ends[kLeft], ends[kRight]);
  for (const std::optional<Number>& end : ends) {
    if (end && fits(*end, kLeft) && fits(*end, kRight) &&
        (!simplest || numbers.IsSimpler(*end, *simplest))) {
      simplest = end;
    }
  }
  return simplest ? std::optional(store_.Of({*simplest})) : std::nullopt;
}

// It keeps their order.
void Forms::DropDominated(FormList& options, int side) {
  FormList kept;
  for (const Form option : options) {
    store_.work().Spend(1 + kept.size());
    if (std::ranges::any_of(kept, [&](Form other) { return order_.IsAsGood(other, option, side); }))
      continue;
    const auto is_beaten = [&](Form other) { return order_.IsAsGood(option, other, side); };
    kept.erase(std::ranges::remove_if(kept, is_beaten).begin(), kept.end());
    kept.push_back(option);
  }
  options = std::move(kept);
}

void Forms::BypassReversible(Form game, FormList& options, int side) {
  const auto reverses = [&](Form reply) { return order_.IsAsGood(reply, game, 1 - side); };
  FormList kept;
  FormList untested = options;
  while (!untested.empty()) {
    FormList next;
    for (const Form option : untested) {
      store_.work().Spend();
      // In a game that is no number, an option that is one is not reversible.
      const auto replies =
          store_.options(store_.is_number(option) ? FormStore::kZero : option, 1 - side);
      const auto reply = std::ranges::find_if(replies, reverses);
      if (reply == replies.end()) {
        kept.push_back(option);
      } else {
        std::ranges::copy(store_.options(*reply, side), std::back_inserter(next));
      }
    }
    SortWithoutRepeats(next);
    untested = std::move(next);
  }
  if (kept == options) return;
  SortWithoutRepeats(kept);
  DropDominated(kept, side);
  options = std::move(kept);
}

std::optional<Form> Forms::FindSum(Form g, Form h) {
  if (g == FormStore::kZero) return h;
  if (h == FormStore::kZero) return g;
  if (store_.is_short(g) && store_.is_short(h)) {
    const ShortForm a = *store_.short_form(g);
    const ShortForm b = *store_.short_form(h);
    return store_.Of({store_.numbers().Sum(a.number, b.number), a.ups + b.ups, a.star ^ b.star});
  }
  const Form* known = sums_.Find(KeyOfSum(g, h));
  return known != nullptr ? std::optional(*known) : std::nullopt;
}

// Makes the sum, or else puts on the agenda those that it must wait for. Adding a number only moves
// the options, which leaves them canonical.
bool Forms::TrySum(Form g, Form h) {
  const size_t size = agenda_.size();
  FormOptions options;
  for (const auto& [moved, other] : {std::pair(g, h), std::pair(h, g)}) {
    for (int side = 0; side < 2 && !store_.is_number(moved); ++side) {
      for (const Form option : store_.options(moved, side)) {
        store_.work().Spend();
        const std::optional<Form> sum = FindSum(option, other);
        sum ? options[side].push_back(*sum) : agenda_.push_back({option, other});
      }
    }
  }
  if (agenda_.size() > size) return false;
  const bool adds_number = store_.is_number(g) || store_.is_number(h);
  sums_.Add(KeyOfSum(g, h), adds_number ? store_.Of(std::move(options)) : Make(std::move(options)));
  return true;
}

Form Forms::Sum(Form g, Form h) {
  if (const std::optional<Form> known = FindSum(g, h)) return *known;
  agenda_.Truncate(0);
  agenda_.push_back({g, h});
  while (!agenda_.empty()) {
    const auto [a, b] = agenda_.back();
    if (FindSum(a, b) || TrySum(a, b)) agenda_.Truncate(agenda_.size() - 1);
  }
  return *FindSum(g, h);
}

// Older forms are mostly smaller, so they are added first. The short ones come last, so that sums
// which differ only in those share their work.
Form Forms::Sum(std::span<const Form> forms) {
  FormList sorted(forms.begin(), forms.end());
  std::ranges::sort(sorted);
  Form short_total = FormStore::kZero;
  Form total = FormStore::kZero;
  for (const Form form : sorted) {
    Form& sum = store_.is_short(form) ? short_total : total;
    sum = Sum(sum, form);
  }
  return Sum(total, short_total);
}

Form Forms::Negative(Form form) {
  const auto is_done = [&](Form follower) { return negatives_.Find(follower) != nullptr; };
  store_.ForEachFollower(form, is_done, [&](Form follower) {
    if (const std::optional<ShortForm> value = store_.short_form(follower)) {
      negatives_.Add(follower, store_.Of({store_.numbers().Negative(value->number), -value->ups,
                                          value->star}));
      return;
    }
    FormOptions options;
    for (const int side : {kLeft, kRight}) {
      for (const Form option : store_.options(follower, side))
        options[1 - side].push_back(negatives_.at(option));
    }
    negatives_.Add(follower, store_.Of(std::move(options)));
  });
  return negatives_.at(form);
}

OutcomeClass Forms::OutcomeOf(Form form) {
  if (form == FormStore::kZero) return OutcomeClass::kPrevious;
  if (order_.IsAtMost(FormStore::kZero, form)) return OutcomeClass::kLeft;
  return order_.IsAtMost(form, FormStore::kZero) ? OutcomeClass::kRight : OutcomeClass::kNext;
}

}  // namespace zermelo
