#include "core/rules/rules_field_reader.h"

#include <bit>

#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/data.h"

namespace zermelo::rules {
namespace {

// Equal values give equal totals, since they are read from equal bits, and no address counts.
void AddToTotals(Word value, FieldTotals& totals) {
  const auto add = [&](uint64_t number) {
    totals.sum = static_cast<int64_t>(static_cast<uint64_t>(totals.sum) + number);
    totals.count += number != 0 ? 1 : 0;
  };
  if (IsImmediate(value)) {
    add(SmallValue(value));
  } else if (IsSet(value)) {
    FieldTotals inside;
    const Members members(value);
    for (const Word member : members.span()) AddToTotals(member, inside);
    add(inside.sum);
    totals.count += std::ssize(members.span()) - (inside.sum != 0 ? 1 : 0);
  } else if (IsListOrTuple(value)) {
    for (const Word item : ItemsOf(value)) AddToTotals(item, totals);
  } else if (IsText(value)) {
    for (const Word code : ItemsOf(value)) add(SmallValue(code));
  } else if (Is(value, Object::Kind::kDict)) {
    ForEachEntry(value, [&](Word /*key*/, Word item) { AddToTotals(item, totals); });
  } else {
    add(value == kNone || value == kFalse ? 0 : 1);
  }
}

}  // namespace

Datum ExportAt(const Place& place, Runtime& runtime, Word value) {
  try {
    return Export(runtime, value);
  } catch (const Fault& fault) {
    place.Fail(fault.what(), fault.reason());
  }
}

RulesFieldReader::RulesFieldReader(const RulesGame& game, Budget& budget)
    : game_(game),
      interpreter_(game.definition().program(), budget),
      state_(game.layout().field_count() + 1) {
  game.ShareGlobalsWith(interpreter_);
}

void RulesFieldReader::MoveTo(PositionView position) {
  interpreter_.runtime().heap.Clear();
  game_.layout().Unpack(position, interpreter_.runtime(), state_.data());
}

Datum RulesFieldReader::Value(size_t field) {
  return ExportAt(game_.definition().program().fields[field].place, interpreter_.runtime(),
                  state_[field]);
}

Datum RulesFieldReader::ExactValue(size_t field) {
  try {
    return ExportExactly(interpreter_.runtime(), state_[field]);
  } catch (const Fault& fault) {
    game_.definition().program().fields[field].place.Fail(fault.what(), fault.reason());
  }
}

std::optional<int64_t> RulesFieldReader::Int(size_t field) {
  const Word value = state_[field];
  if (IsImmediate(value)) return SmallValue(value);
  return HasTag(value, Tag::kBool) ? std::optional<int64_t>(value == kTrue) : std::nullopt;
}

FieldTotals RulesFieldReader::Totals(size_t field) {
  const Word value = state_[field];
  if (IsImmediate(value)) return {SmallValue(value), std::popcount(value)};
  FieldTotals totals;
  if (Is(value, Object::Kind::kBigInt)) {
    for (const uint64_t limb : ItemsOf(value)) totals.count += std::popcount(limb);
  } else {
    AddToTotals(value, totals);
  }
  return totals;
}

}  // namespace zermelo::rules
