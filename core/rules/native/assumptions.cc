#include "core/rules/native/assumptions.h"

#include <algorithm>
#include <set>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/progressions.h"
#include "core/rules/optimize/specialize.h"
#include "core/rules/runtime/hot/pack_collections.h"

namespace zermelo::rules {
namespace {

bool SeemsToKeepLength(const Function& moves, Register field) {
  std::set<Register> given;  // To the field, or to what is.
  for (const Instruction& in : moves.code) {
    if (in.op == Op::kMove) given.insert(moves.lists[in.c + kFirstFieldInMove + field]);
  }
  for (size_t known = 0; std::exchange(known, given.size()) != given.size();) {
    for (const Instruction& in : moves.code) {
      const auto is = [&](Routine routine) {
        return in.op == Op::kRoutine && in.routine == routine;
      };
      const bool resizes = is(Routine::kAppend) || is(Routine::kPop) || is(Routine::kExtend);
      if (resizes && given.contains(in.b)) return false;
      if (!HasResult(in.op) || !given.contains(in.a)) continue;
      const bool is_whole_slice =
          is(Routine::kSlice) && moves.frame[in.c] == kNone && moves.frame[in.d] == kNone;
      if (in.op != Op::kCopy && !is(Routine::kPut) && !is(Routine::kCopy) && !is_whole_slice)
        return false;
      given.insert(in.b);
    }
  }
  return true;
}

// With `guesses_lengths`, a list that moves seem only to copy and to put into is taken to have the
// length of its default.
std::vector<std::optional<ListField>> PackedLists(const BoundRules& rules, const Layout& layout,
                                                  bool guesses_lengths) {
  const Program& program = rules.program;
  std::vector<std::optional<ListField>> lists(layout.field_count());
  for (Register i = 0; i < lists.size(); ++i) {
    const FieldLayout& field = layout.field(i);
    if (!HasSmallItems(field)) continue;
    const FieldLayout& item = field.item();
    lists[i] = {.holds_bools = item.is_bool,
                .item_bits = item.bits,
                .least = static_cast<int64_t>(item.least),
                .is_tuple = field.is_tuple};
    if (field.is_text) lists[i]->codes = std::span(item.codes).first(size_t{1} << item.bits);
    const Word start = rules.globals[program.fields[i].start];
    if (field.is_usual) {
      lists[i]->length = field.most_items;
    } else if (guesses_lengths && !program.traits.splits && IsListOrTuple(start) &&
               SeemsToKeepLength(program.functions[program.moves], i)) {
      lists[i]->length = ObjectOf(start).size;
    }
  }
  return lists;
}

std::vector<std::optional<ListField>> ListsOfPoints(const PointCoding& coding) {
  std::vector<std::optional<ListField>> lists;
  for (const FieldCoordinates& field : coding.fields) {
    lists.emplace_back();
    if (field.kind == FieldCoordinates::Kind::kList)
      lists.back() = {field.is_bool, field.length, /*item_bits=*/field.is_mask ? 1U : 0U,
                      /*least=*/0, field.is_tuple};
  }
  return lists;
}

IntRange RangeBetween(__int128_t low, __int128_t high) {
  if (low <= -IntRange::kFar || high >= IntRange::kFar) return {};
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

// Of the field if it is an int, or of its items if it is a list.
IntRange RangeOfField(const BoundRules& rules, const ModuleSpec& spec, size_t index) {
  const ArraySpec* array = spec.array;
  if (array != nullptr) {
    const FieldCoordinates& field = array->coding.fields[index];
    if (array->is_shared || field.axes() == 0 || field.is_mask) return {};
    const auto axes = std::span(array->form.box.axes).subspan(field.first_axis, field.axes());
    return RangeBetween(std::ranges::min(axes, {}, &Axis::low).low,
                        std::ranges::max(axes, {}, &Axis::high).high());
  }
  const FieldLayout& field = spec.PackingOf(rules).field(index);
  const FieldLayout& number = HasSmallItems(field) ? field.item() : field;
  if (number.encoding != FieldLayout::Encoding::kSmallInt) return {};
  return RangeBetween(number.least, number.greatest);
}

Assumptions AssumptionsOf(const BoundRules& rules, const ModuleSpec& spec, const Function& function,
                          bool is_entry) {
  Assumptions assumptions = {.keeps_labels = !spec.has_kernel()};
  if (assumptions.keeps_labels) assumptions.move_weight *= 3;
  if (spec.binds_globals()) {
    assumptions.globals = rules.globals;
  } else {
    assumptions.shapes = GlobalShapes::Of(rules.program, rules.globals);
  }
  if (!is_entry) return assumptions;
  if (spec.kernel) assumptions.free_unrolled_weight *= 2;
  if (spec.array != nullptr && spec.array->unrolls) assumptions.free_unrolled_weight *= 10;
  const bool is_anywhere = spec.array != nullptr && !spec.array->IsInBox(function);
  for (size_t i = 0; i < rules.layout.field_count(); ++i)
    assumptions.arguments.push_back(is_anywhere ? IntRange() : RangeOfField(rules, spec, i));
  assumptions.arguments.push_back({0, 1});
  assumptions.lists = spec.array != nullptr ? ListsOfPoints(spec.array->coding)
                                            : PackedLists(rules, spec.PackingOf(rules),
                                                          spec.widths.lists != Widths::Lists::kAny);
  return assumptions;
}

}  // namespace

Function SpecializeFor(const BoundRules& rules, const ModuleSpec& spec, const Function& function,
                       bool is_entry) {
  Function special = Specialize(function, AssumptionsOf(rules, spec, function, is_entry));
  const bool is_moves = is_entry && &function == &rules.program.functions[rules.program.moves];
  if (is_moves && spec.array != nullptr && spec.array->form.groups_moves != 0)
    GroupProgressions(special);
  return special;
}

}  // namespace zermelo::rules
