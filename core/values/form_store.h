#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>

#include "absl/container/inlined_vector.h"
#include "core/base/work_limit.h"
#include "core/values/numbers.h"

namespace zermelo {

// A game in a FormStore. Two canonical forms are equal just if their numbers are.
using Form = WordIndex::Id;
using FormList = absl::InlinedVector<Form, 8>;

// Left has the first player's moves, and likes what is positive.
inline constexpr int kLeft = 0;
inline constexpr int kRight = 1;
// Left's and Right's.
using FormOptions = std::array<FormList, 2>;

// A number, some ups, which are downs if negative, and a nimber.
struct ShortForm {
  bool is_number() const { return ups == 0 && star == 0; }

  Number number{};
  int64_t ups = 0;
  uint32_t star = 0;
};

// Keeps each form once. One that has a ShortForm is kept as that, and gets its options only when
// they are asked for. If a call throws, it is still whole. Not thread-safe.
class FormStore {
 public:
  static constexpr Form kZero = 0;

  // `work` must outlive it.
  explicit FormStore(WorkLimit& work);

  Form Of(const ShortForm& value);
  // The form with just these options, in any order. REQUIRES: it is no number.
  Form Of(FormOptions options);
  // For the options of a canonical form that is no number.
  std::optional<ShortForm> AsShortForm(const FormOptions& options) const;

  std::optional<ShortForm> short_form(Form form) const {
    const Record& record = records_[form];
    if (!record.is_short) return std::nullopt;
    return ShortForm{record.stops[kLeft], record.ups, record.star};
  }
  bool is_short(Form form) const { return records_[form].is_short; }
  bool is_number(Form form) const {
    const Record& record = records_[form];
    return record.is_short && record.ups == 0 && record.star == 0;
  }
  // The number that play reaches if that side begins.
  Number stop(Form form, int side) const { return records_[form].stops[side]; }

  // They stay valid as forms are added.
  auto options(Form form, int side) {
    if (!records_[form].has_options) AddOptionsOfShort(form);
    const Record& record = records_[form];
    const size_t first = record.first_option + (side == kLeft ? 0 : record.counts[kLeft]);
    return std::views::iota(first, first + record.counts[side]) |
           std::views::transform([this](size_t place) { return options_[place]; });
  }

  // Calls `finish` for `root` and for each form that its options lead to, after that form's
  // options, unless `is_done` holds of it. That must hold once it has been finished. The options of
  // a short form are left out.
  template <typename IsDone, typename Finish>
  void ForEachFollower(Form root, IsDone is_done, Finish finish) {
    if (is_done(root)) return;
    Array<Form> agenda(budget());
    agenda.push_back(root);
    while (!agenda.empty()) {
      const Form form = agenda.back();
      const size_t size = agenda.size();
      for (int side = 0; side < 2 && !is_short(form) && !is_done(form); ++side) {
        for (const Form option : options(form, side)) {
          work_.Spend();
          if (!is_done(option)) agenda.push_back(option);
        }
      }
      if (agenda.size() > size) continue;
      if (!is_done(form)) finish(form);
      agenda.Truncate(size - 1);
    }
  }

  Numbers& numbers() { return numbers_; }
  WorkLimit& work() const { return work_; }
  Budget& budget() const { return work_.budget(); }

 private:
  struct Record {
    std::array<Number, 2> stops{};
    int64_t ups = 0;
    size_t first_option = 0;
    std::array<uint32_t, 2> counts{};
    uint32_t star = 0;
    bool is_short = false;
    bool has_options = false;
  };

  void SetOptions(Form form, const FormOptions& options);
  void AddOptionsOfShort(Form form);
  FormOptions OptionsOfNumber(Number number);

  WorkLimit& work_;
  Numbers numbers_;
  WordIndex index_;
  Array<Record> records_;
  Array<Form> options_;
};

// A value for each of some forms, or pairs of them.
template <typename T>
class FormMap {
 public:
  explicit FormMap(Budget& budget) : index_(1, budget), values_(budget) {}

  static uint64_t PairOf(Form a, Form b) { return uint64_t{a} << 32 | b; }

  // Null if it has none. It is valid until the next addition.
  const T* Find(uint64_t key) const {
    const std::optional<WordIndex::Id> id = index_.Find({&key, 1});
    return id ? &values_[*id] : nullptr;
  }
  const T& at(uint64_t key) const { return values_[index_.Find({&key, 1}).value()]; }

  // A key that it has keeps its value.
  void Add(uint64_t key, T value) {
    if (values_.size() == values_.capacity())
      values_.reserve(values_.size() + values_.size() / 2 + 8);
    if (index_.Add({&key, 1}).is_new) values_.push_back(std::move(value));
  }

 private:
  WordIndex index_;
  ChargedVector<T> values_;
};

}  // namespace zermelo
