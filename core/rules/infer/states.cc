#include "core/rules/infer/states.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "core/base/text.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// The value as a State holds it.
Value Stored(Checker& c, size_t index, const Value& value) {
  const Field& field = c.info().fields[index];
  Value stored = ForField(c, index, value);
  if (field.range || field.type != DatumType()) {
    stored = Run(c, stored.type, Routine::kStore, {stored, Int(c, static_cast<int64_t>(index))});
  }
  return View(c, stored, FieldType(c, index));
}

Value LabelPiece(Checker& c, const Value& piece) {
  if (piece.kind() == Kind::kBool) return Written(c, piece);
  if (piece.kind() != Kind::kInt && piece.kind() != Kind::kText && piece.kind() != Kind::kNever) {
    c.Fail(fmt::format(
        "a label is an int, a string, or one tuple or list of those, so it cannot hold {}",
        c.NameOf(piece)));
  }
  return Unwrap(c, piece);
}

// A tuple or list of ints and strings, or one of those.
Value MoveLabel(Checker& c, const Value& label) {
  Value whole = Unwrap(c, Solid(c, label));
  if (whole.kind() != Kind::kInt && !whole.is_never()) c.info().labels_are_ints = false;
  if (whole.kind() == Kind::kTuple) {
    Values pieces = Members(c, whole);
    for (Value& piece : pieces) piece = LabelPiece(c, piece);
    return Tuple(c, pieces);
  }
  if (whole.kind() != Kind::kList) return LabelPiece(c, whole);
  const Type item = whole.type.item->type();
  if (item.kind == Kind::kBool) return CallPrelude(c, "_texts", {whole});
  LabelPiece(c, {.type = {item.kind, false, item.item, item.members}});
  return whole;
}

}  // namespace

size_t FieldIndex(Checker& c, const Node& name) {
  const std::vector<Field>& fields = c.info().fields;
  const auto found = std::ranges::find(fields, name.text, &Field::name);
  if (found != fields.end()) return found - fields.begin();
  if (name.text == "turn")
    name.place.Fail("the turn passes by itself; write again=True to keep it");
  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names), &Field::name);
  std::vector<std::string> likely = names;
  likely.insert(likely.end(), {"turn", "points", "again"});
  const std::string guess = DidYouMean(name.text, likely);
  name.place.Fail(fmt::format("State has no field {}{}", Quote(name.text),
                              guess.empty() ? "; it has " + JoinWords(names) : guess));
}

Value FieldValue(Checker& c, std::string_view field, const Node& node) {
  const auto found = std::ranges::find(c.info().fields, field, &Field::name);
  if (node.kind != Syntax::kSet || found == c.info().fields.end() || !found->type.is_list()) {
    return Drained(c, CheckLazy(c, node));
  }
  const Visit visit(c, node);
  return Display(c, node.children, Object::Kind::kList);
}

Value ForField(Checker& c, size_t index, const Value& value) {
  const Field& field = c.info().fields[index];
  const std::string what = fmt::format("the field {}", Quote(field.name));
  if (value.node != nullptr && value.node->kind == Syntax::kConstant &&
      value.node->text == "None") {
    c.Fail(fmt::format("{} cannot be None; let a value such as -1 or [] stand for nothing", what));
  }
  if (!field.type.is_list() && field.type.kind != Datum::Kind::kSet)
    return Expect(c, Kind::kInt, value, what);
  const auto refuse = [&] {
    c.Fail(fmt::format("{} must be {}, not {}", what, field.type.ToString(), c.NameOf(value)));
  };
  if (value.type.is_int() || value.kind() == Kind::kText) refuse();
  if (!field.type.is_list()) return AsSet(c, value);
  Value list = AsList(c, value);
  if (list.is_never()) return list;
  if (const Type item = list.type.item->type(); !item.is_int() && item.kind != Kind::kNever)
    refuse();
  return list;
}

Value MakeState(Checker& c, std::string_view name, Arguments& arguments) {
  if (c.file.state == nullptr) FailUndefined(c, {.name = name});
  if (!arguments.positional.empty() || arguments.spread) {
    c.Fail("name each field: State(field=value, ...)");
  }
  NeedGame(c);
  Value turn = Int(c, 0);
  if (const std::optional<Value> given = arguments.TakeKeyword("turn")) {
    if (c.file.splits)
      c.Fail("a sum of parts cannot use the turn: both players have the same moves");
    turn = View(c, Expect(c, Kind::kInt, *given, "the turn"), {Kind::kInt});
    Assert(c, AsTest(Not(c, Binary(c, ">>", turn, Int(c, 1)))), Reason::kBadRules,
           [&] { return Text(c, "the turn is 0 or 1"); });
  }
  const std::vector<Field>& fields = c.info().fields;
  std::vector<std::optional<Value>> named(fields.size());
  for (const auto& [keyword, value] : arguments.keywords) {
    const Visit visit(c, *keyword);
    const size_t index = FieldIndex(c, *keyword);
    named[index] = Stored(c, index, value);
  }
  Values members;
  for (size_t i = 0; i < named.size(); ++i) {
    members.push_back(named[i] ? *named[i] : Stored(c, i, ReadGlobal(c, fields[i].start, "State")));
  }
  members.push_back(turn);
  return Record(c, Kind::kState, members);
}

Value MakeMove(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (arguments.positional.size() != 1) c.Fail("write move(label, field=value, ...)");
  const Value label = MoveLabel(c, arguments.positional[0]);
  Value points = Int(c, 0);
  Value again = Truth(c, false);
  c.types.Step(0, c.info().fields.size());
  Values fields(c.info().fields.size(), Unset(c));
  for (const auto& [keyword, value] : arguments.keywords) {
    const Visit visit(c, *keyword);
    if (keyword->text != "points" && keyword->text != "again") {
      fields[FieldIndex(c, *keyword)] = ForField(c, FieldIndex(c, *keyword), value);
    } else if (c.file.splits) {
      c.Fail(fmt::format("a sum of parts cannot use {}=: players alternate, and the last move wins",
                         keyword->text));
    } else if (keyword->text == "points") {
      points = Expect(c, Kind::kInt, value, "points");
      c.found.has_points = true;
    } else {
      again = value;
    }
  }
  if (!c.file.splits) {
    fields.insert(fields.begin(), {label, points, again});
    return Record(c, Kind::kMove, fields);
  }
  fields.push_back(Int(c, 0));
  return Record(c, Kind::kMove, {label, Tuple(c, {Record(c, Kind::kState, fields)})});
}

Value MakeParts(Checker& c, const Node& call) {
  const std::span<const Node> arguments = std::span(call.children).subspan(1);
  if (!c.file.splits || arguments.empty() || arguments.back().kind == Syntax::kKeyword) {
    c.Fail("write parts(label, State(...), State(...), ...)");
  }
  const Value label = MoveLabel(c, Check(c, arguments[0]));
  const bool is_counted = std::ranges::count(arguments, Syntax::kStar, &Node::kind) == 0;
  const Value parts =
      Display(c, arguments.subspan(1), is_counted ? Object::Kind::kTuple : Object::Kind::kList);
  const auto check = [&](const Value& part) {
    if (part.kind() == Kind::kList || part.kind() == Kind::kTuple) {
      c.Fail("each part must be one State; write * before a list of them: parts(label, *states)");
    }
    Expect(c, Kind::kState, part, "each part");
  };
  if (is_counted) {
    std::ranges::for_each(*parts.members, check);
  } else if (const Type item = parts.type.item->type();
             item.kind != Kind::kState || item.optional) {
    ForEach(c, parts, check);
  }
  return Record(c, Kind::kMove, {label, parts});
}

void Offer(Checker& c, const Value& yielded) {
  const Value move = Unwrap(c, yielded);
  if (move.is_never()) return;
  if (move.kind() != Kind::kMove) {
    c.Fail(fmt::format("moves must yield move(label, field=value, ...), not {}", c.NameOf(move)));
  }
  Add(c, {Operation::kOffer}, {move});
}

}  // namespace zermelo::rules::infer
