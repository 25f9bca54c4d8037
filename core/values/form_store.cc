// The canonical options of the short forms, for a number x:
//
//     x + *m            { x, x + *, ... x + *(m-1) | the same }
//     x + up + *        { x, x + * | x }
//     x + n ups + *m    { x | x + (n-1) ups + *(m xor 1) }, for any other n > 0
//
// Downs are their mirror images.

#include "core/values/form_store.h"

#include <algorithm>

namespace zermelo {
namespace {

// Of ups, for the side that likes them.
int64_t SignFor(int side) { return side == kLeft ? 1 : -1; }

}  // namespace

FormStore::FormStore(WorkLimit& work)
    : work_(work), numbers_(budget()), index_(0, budget()), records_(budget()), options_(budget()) {
  Of(ShortForm());
}

Form FormStore::Of(const ShortForm& value) {
  const std::array<uint64_t, 3> key = {uint64_t{value.star} << 32,
                                       static_cast<uint64_t>(value.number),
                                       static_cast<uint64_t>(value.ups)};
  records_.MakeRoom(1);
  const auto [form, is_new] = index_.Add(key);
  if (is_new) {
    records_.push_back({.stops = {value.number, value.number},
                        .ups = value.ups,
                        .star = value.star,
                        .is_short = true});
  }
  return form;
}

// Its key starts with the count of Left's options, which is not 0 as a short form's is.
Form FormStore::Of(FormOptions options) {
  std::vector<uint64_t> key = {options[kLeft].size()};
  Record record;
  for (const int side : {kLeft, kRight}) {
    std::ranges::sort(options[side]);
    key.insert(key.end(), options[side].begin(), options[side].end());
    record.stops[side] = stop(options[side][0], 1 - side);
    for (const Form option : options[side]) {
      const Number reached = stop(option, 1 - side);
      if (SignFor(side) * numbers_.Compare(reached, record.stops[side]) > 0)
        record.stops[side] = reached;
    }
  }
  records_.MakeRoom(1);
  options_.MakeRoom(key.size());
  const auto [form, is_new] = index_.Add(key);
  if (is_new) {
    records_.push_back(record);
    SetOptions(form, options);
  }
  return form;
}

void FormStore::SetOptions(Form form, const FormOptions& options) {
  const size_t first = options_.size();
  for (const FormList& side : options) options_.Append(side);
  Record& record = records_[form];
  record.first_option = first;
  record.counts = {static_cast<uint32_t>(options[kLeft].size()),
                   static_cast<uint32_t>(options[kRight].size())};
  record.has_options = true;
}

// Nimbers are left out, as they are found before any canonical form is.
std::optional<ShortForm> FormStore::AsShortForm(const FormOptions& options) const {
  for (const int side : {kLeft, kRight}) {
    const FormList& own = options[side];
    const FormList& other = options[1 - side];
    if (other.size() != 1 || !is_short(other[0]) || own.size() > 2) continue;
    const ShortForm reply = *short_form(other[0]);
    const auto has = [&](uint32_t star) {
      return std::ranges::any_of(own, [&](Form form) {
        const std::optional<ShortForm> value = short_form(form);
        return value && value->number == reply.number && value->ups == 0 && value->star == star;
      });
    };
    if (!has(0)) continue;
    if (own.size() == 2 && has(1) && reply.is_number())
      return ShortForm{reply.number, SignFor(side), 1};
    if (own.size() == 1 && !reply.is_number() && SignFor(side) * reply.ups >= 0) {
      return ShortForm{reply.number, reply.ups + SignFor(side), reply.star ^ 1};
    }
  }
  return std::nullopt;
}

FormOptions FormStore::OptionsOfNumber(Number number) {
  const mpq_class value = numbers_.ValueOf(number);
  const mpq_class step(1, value.get_den());
  FormOptions options;
  for (const int side : {kLeft, kRight}) {
    if (step == 1 && SignFor(side) * sgn(value) <= 0) continue;
    options[side] = {Of({numbers_.Of(value - SignFor(side) * step)})};
  }
  return options;
}

void FormStore::AddOptionsOfShort(Form form) {
  const auto [number, ups, star] = *short_form(form);
  FormOptions options;
  const int side = ups > 0 ? kLeft : kRight;
  if (ups == 0 && star == 0) {
    options = OptionsOfNumber(number);
  } else if (ups == 0) {
    work_.Spend(star);
    for (uint32_t less = 0; less < star; ++less) options[kLeft].push_back(Of({number, 0, less}));
    options[kRight] = options[kLeft];
  } else {
    options[side] = {Of({number})};
    if (ups == SignFor(side) && star == 1) options[side].push_back(Of({number, 0, 1}));
    options[1 - side] = {Of({number, ups - SignFor(side), star ^ 1})};
  }
  SetOptions(form, options);
}

}  // namespace zermelo
