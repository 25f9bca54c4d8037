#include "core/rules/runtime/moves.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/base/text.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/compare.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

void AddLabelPieces(Runtime& runtime, Word value, Object& pieces) {
  if (IsInt(value) || IsText(value)) {
    Append(runtime, pieces, value);
  } else if (IsListOrTuple(value) || IsSet(value)) {
    const Nested nested(runtime);
    for (const Word item : ListOfItems(runtime, value).span())
      AddLabelPieces(runtime, item, pieces);
  } else {
    Append(runtime, pieces, Str(runtime, value, kFalse));
  }
}

}  // namespace

Word AsMove(Runtime& runtime, Word value) {
  if (Is(value, Object::Kind::kMove)) return value;
  throw Fault(fmt::format(
      "moves must yield move(label, field=value, ...), not {}{}", TypeName(runtime, value),
      Is(value, Object::Kind::kCoroutine) ? "; write yield from for each of its items" : ""));
}

Word AsLabel(Runtime& runtime, Word value) {
  if (IsInt(value) || IsText(value)) return value;
  Object& pieces = NewSequence(runtime, ObjectForm(Object::Kind::kList), 0);
  AddLabelPieces(runtime, value, pieces);
  return WordOf(pieces);
}

Word AsEnding(Runtime& runtime, Word value) {
  if (HasTag(value, Tag::kBool)) {
    throw Fault(
        "this returns a bool; return an outcome such as WIN or LOSS, or int(...) for a score, and "
        "None if the game goes on");
  }
  const bool is_scored = runtime.program.traits.scored;
  if (value == kNone || value == WordOf(Outcome::kUnknown) ||
      (is_scored ? IsRecord(value, Class::kScore) : HasTag(value, Tag::kOutcome)))
    return value;
  if (is_scored && !HasTag(value, Tag::kOutcome)) return ExpectInt(runtime, value, "a score");
  throw Fault(
      fmt::format("this returns {}, but the game is played {}; a game is one or the other, so "
                  "return either outcomes such as WIN, or scores",
                  TypeName(runtime, value), is_scored ? "for points" : "to win"));
}

void FailTurn() { throw Fault("the turn is 0 or 1"); }

Word NamedChanges(Runtime& runtime, Word named) {
  constexpr size_t kBeforeFields = 2;
  const std::vector<Field>& fields = runtime.program.fields;
  const Object& changes = runtime.heap.New(Object::Kind::kTuple, kBeforeFields + fields.size());
  std::ranges::fill(changes.span(), kUnset);
  changes.items[0] = Small(0);
  changes.items[1] = kFalse;
  ForEachEntry(named, [&](Word key, Word value) {
    const std::string name = ToUtf8(ExpectText(runtime, key, "the name of a field"));
    const auto field = std::ranges::find(fields, name, &Field::name);
    const Traits& traits = runtime.program.traits;
    if (field != fields.end()) {
      changes.items[kBeforeFields + (field - fields.begin())] =
          ConvertForField(runtime, *field, value);
    } else if (name == "points" && traits.scored) {
      changes.items[0] = ExpectInt(runtime, value, "points");
    } else if (name == "again" && !traits.splits) {
      changes.items[1] = Bool(IsTrue(runtime, value));
    } else if (name == "turn" && !traits.splits) {
      changes.items[1] = ExpectInt(runtime, value, "the turn");
    } else {
      throw Fault(fmt::format("State has no field {}", Quote(name)));
    }
  });
  return WordOf(changes);
}

Word AsText(Runtime& runtime, Word value, Word what) {
  return IsText(value) ? value : ExpectText(runtime, value, ToUtf8(what));
}

}  // namespace zermelo::rules
