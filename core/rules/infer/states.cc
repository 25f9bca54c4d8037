#include "core/rules/infer/states.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// The value as a State holds it.
Value Stored(Checker& c, size_t index, const Value& value) {
  Value stored = ForField(c, index, value);
  const Field& field = c.fields[index];
  if (field.is_general) stored = NoteStateField(c, index, stored);
  if (field.range || field.type.is_list() || field.type.kind == Datum::Kind::kSet) {
    return Run(c, FieldType(c, index), Routine::kStore,
               {stored, Int(c, static_cast<int64_t>(index))});
  }
  return View(c, stored, FieldType(c, index));
}

bool IsLabelPiece(const Type& type) {
  return !type.optional &&
         (type.kind == Kind::kInt || type.kind == Kind::kText || type.kind == Kind::kNever);
}

// A tuple or list of ints and strings, or one of those.
Value MoveLabel(Checker& c, const Value& label) {
  Value whole = Solid(c, label);
  if (whole.kind() == Kind::kInt) whole = Unwrap(c, whole);
  if (whole.kind() != Kind::kInt && !whole.is_never()) c.info().labels_are_ints = false;
  if (whole.kind() == Kind::kTuple && !whole.type.optional) {
    Values pieces = Members(c, whole);
    for (Value& piece : pieces) {
      if (!IsLabelPiece(piece.type)) piece = Run(c, {Kind::kMixed}, Routine::kAsLabel, {piece});
    }
    return Tuple(c, pieces);
  }
  const bool is_list = whole.kind() == Kind::kList && !whole.type.optional;
  if (IsLabelPiece(is_list ? whole.type.item->type() : whole.type)) return whole;
  return Run(c, {Kind::kMixed}, Routine::kAsLabel, {whole});
}

bool MayGiveNone(const Node* node) {
  if (node == nullptr) return false;
  if (node->kind == Syntax::kChoice) return MayGiveNone(&(*node)[1]) || MayGiveNone(&(*node)[2]);
  return node->kind == Syntax::kConstant && node->text == "None";
}

Value ForListField(Checker& c, const Field& field, const Value& value, const std::string& what) {
  Value list = AsList(c, value);
  if (list.is_never()) return list;
  const bool holds_bools = field.type.leaf() == Datum::Kind::kBool;
  const Kind item = list.type.item->type().kind;
  if (item == Kind::kNever || item == (holds_bools ? Kind::kBool : Kind::kInt)) return list;
  const Type held = {holds_bools ? Kind::kBool : Kind::kInt};
  Value converted = Add(c, {Operation::kObject, NewListType(c, {&held, 1}, &c.file.tree),
                            ObjectForm(Object::Kind::kList)});
  ForEach(c, list, [&](const Value& given) {
    const Value number = Expect(c, Kind::kInt, given, "each item of " + what);
    AppendItem(c, converted, holds_bools ? TruthOf(c, AsTest(number)) : number);
  });
  return converted;
}

// What a move changes.
struct Changes {
  Value points, again;
  Values fields;
};

void ChangeOne(Checker& c, const Node& keyword, const Value& value, Changes& changes) {
  const Visit visit(c, keyword);
  if (keyword.text != "points" && keyword.text != "again" && keyword.text != "turn") {
    changes.fields[FieldIndex(c, keyword)] = ForField(c, FieldIndex(c, keyword), value);
  } else if (c.splits) {
    c.Fail(fmt::format("a sum of parts cannot use {}=: players alternate, and the last move wins",
                       keyword.text));
  } else if (keyword.text == "points") {
    changes.points = Expect(c, Kind::kInt, value, "points");
    c.found.has_points = true;
  } else if (keyword.text == "turn") {
    c.types.Raise(c.names_turns);
    changes.again = Expect(c, Kind::kInt, value, "the turn");
  } else {
    changes.again = value.kind() == Kind::kBool && !value.type.optional
                        ? value
                        : TruthOf(c, AsTest(Solid(c, value)));
  }
}

void ChangeByDict(Checker& c, const Value& named, Changes& changes) {
  if (!c.splits) c.types.Raise(c.names_turns);
  ForgetShapes(c);
  c.found.may_have_points = c.file.names_points;
  const Value all = Run(c, {Kind::kMixed}, Routine::kNamedChanges, {named});
  int64_t index = 0;
  const auto next = [&] { return Add(c, {Operation::kMember, {Kind::kMixed}, index++}, {all}); };
  changes.points = next();
  changes.again = next();
  for (Value& field : changes.fields) field = next();
}

}  // namespace

size_t FieldIndex(Checker& c, const Node& name) {
  const std::vector<Field>& fields = c.fields;
  const auto found = std::ranges::find(fields, name.text, &Field::name);
  if (found != fields.end()) return found - fields.begin();

  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names), &Field::name);
  std::vector<std::string> likely = names;
  likely.insert(likely.end(), {"turn", "points", "again"});
  const std::string guess = DidYouMean(name.text, likely);
  name.place.Fail(fmt::format("State has no field {}{}", Quote(name.text),
                              guess.empty() ? "; it has " + JoinWords(names) : guess));
}

bool IsOfStatesClass(Checker& c, std::string_view name) {
  if (std::ranges::count(c.fields, name, &Field::name) > 0) return false;
  return name.starts_with('_') ||
         std::ranges::count(c.file.classes.at(c.file.state), name, &ClassMember::name) > 0;
}

Value FieldValue(Checker& c, std::string_view field, const Node& node) {
  const auto found = std::ranges::find(c.fields, field, &Field::name);
  if (node.kind != Syntax::kSet || found == c.fields.end() || found->is_general ||
      !found->type.is_list()) {
    return Drained(c, CheckLazy(c, node));
  }
  const Visit visit(c, node);
  return Display(c, node.children, Object::Kind::kList);
}

Value ForField(Checker& c, size_t index, const Value& value) {
  Field& field = c.fields[index];
  const std::string what = fmt::format("the field {}", Quote(field.name));
  const Kind kind = ShapeOf(field.type).kind;
  const bool differs = !value.is_never() && (value.kind() != kind || value.type.optional);
  if (c.file.fields[index].annotation == nullptr ? differs : MayGiveNone(value.node))
    c.types.Raise(field.is_general);
  if (field.is_general) return NoteMoveOfField(c, index, value);
  if (kind == Kind::kList) return ForListField(c, field, value, what);
  if (kind == Kind::kInt || kind == Kind::kText) return Expect(c, kind, value, what);
  Value present = Unwrap(c, value);
  if (present.is_never() || present.kind() == kind) return present;
  if (kind == Kind::kBool) return TruthOf(c, AsTest(Expect(c, Kind::kInt, present, what)));
  if (present.type.is_any() || present.kind() == Kind::kText)
    return Run(c, {kind}, Routine::kToIntSet, {present, Name(c, "each member of " + what)});
  return Run(c, {kind}, Routine::kToSet, {ForListField(c, field, present, what)});
}

Value MakeState(Checker& c, const Binding& state, Arguments arguments) {
  if (arguments.spread || arguments.named || arguments.positional.size() > c.fields.size())
    return CallValue(c, ReadName(c, state), arguments);
  NeedGame(c);
  Value turn = Int(c, 0);
  if (const std::optional<Value> given = arguments.TakeKeyword("turn")) {
    if (c.splits) c.Fail("a part of a sum has no turn of its own; leave out turn=");
    turn = View(c, Expect(c, Kind::kInt, *given, "the turn"), {Kind::kInt});
    Assert(c, AsTest(Not(c, Binary(c, ">>", turn, Int(c, 1)))), Reason::kBadRules,
           [&] { return Text(c, "the turn is 0 or 1"); });
  }
  const std::vector<Field>& fields = c.fields;
  std::vector<std::optional<Value>> named(fields.size());
  for (size_t i = 0; i < arguments.positional.size(); ++i) {
    const Visit visit(c, (*c.context.node)[std::min(i + 1, c.context.node->children.size() - 1)]);
    named[i] = Stored(c, i, Drained(c, arguments.positional[i]));
  }
  for (const auto& [keyword, value] : arguments.keywords) {
    const Visit visit(c, *keyword);
    const size_t index = FieldIndex(c, *keyword);
    named[index] = Stored(c, index, value);
  }
  Values members;
  for (size_t i = 0; i < named.size(); ++i) {
    members.push_back(
        named[i]
            ? *named[i]
            : Stored(c, i, ReadGlobal(c, fields[i].start, "the field " + Quote(fields[i].name))));
  }
  members.push_back(turn);
  return Record(c, Kind::kState, members);
}

std::optional<Value> MakeScore(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread) return std::nullopt;
  CheckArgumentCount(c, name, arguments, 2, 2);
  c.info().has_final_points = true;
  for (Value& points : arguments.positional) points = Expect(c, Kind::kInt, points, "a score");
  return NewObject(c, ObjectForm(Object::Kind::kRecord, Class::kScore), arguments.positional);
}

std::optional<Value> MakeMove(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (arguments.positional.size() != 1) c.Fail("write move(label, field=value, ...)");
  const Value label = MoveLabel(c, arguments.positional[0]);
  c.types.Step(0, c.fields.size());
  Changes changes = {Int(c, 0), Truth(c, false), Values(c.fields.size(), Unset(c))};
  const auto is_given = [&](std::string_view name) {
    return std::ranges::any_of(arguments.keywords,
                               [&](const auto& keyword) { return keyword.first->text == name; });
  };
  if (is_given("again") && is_given("turn"))
    c.Fail("again= and turn= both say who is next; keep one");
  if (arguments.named) ChangeByDict(c, *arguments.named, changes);
  for (const auto& [keyword, value] : arguments.keywords) ChangeOne(c, *keyword, value, changes);
  Values& fields = changes.fields;
  if (!c.splits) {
    fields.insert(fields.begin(), {label, changes.points, changes.again});
    return Record(c, Kind::kMove, fields);
  }
  fields.push_back(Int(c, 0));
  return Record(c, Kind::kMove, {label, Tuple(c, {Record(c, Kind::kState, fields)})});
}

Value MakeParts(Checker& c, const Node& call) {
  const std::span<const Node> arguments = std::span(call.children).subspan(1);
  if (!c.splits || arguments.empty() || arguments.back().kind == Syntax::kKeyword) {
    c.Fail("write parts(label, State(...), State(...), ...)");
  }
  const Value label = MoveLabel(c, Check(c, arguments[0]));
  const bool is_counted = std::ranges::count(arguments, Syntax::kStar, &Node::kind) == 0;
  const Value parts =
      Display(c, arguments.subspan(1), is_counted ? Object::Kind::kTuple : Object::Kind::kList);
  const auto as_state = [&](const Value& part) {
    if (part.kind() == Kind::kList || part.kind() == Kind::kTuple) {
      c.Fail("each part must be one State; write * before a list of them: parts(label, *states)");
    }
    return Expect(c, Kind::kState, part, "each part");
  };
  if (parts.members) {
    Values states;
    std::ranges::transform(*parts.members, std::back_inserter(states), as_state);
    return Record(c, Kind::kMove, {label, Tuple(c, states)});
  }
  const Value list = AsList(c, parts);
  if (const Type item = list.type.item->type(); item.kind == Kind::kState && !item.optional)
    return Record(c, Kind::kMove, {label, list});
  const Value states =
      Add(c, {Operation::kObject, NewListType(c, {}, &call), ObjectForm(Object::Kind::kList)});
  ForEach(c, list, [&](const Value& part) { AppendItem(c, states, as_state(part)); });
  return Record(c, Kind::kMove, {label, states});
}

void Offer(Checker& c, const Value& yielded) {
  Value move = Unwrap(c, yielded);
  if (move.is_never()) return;
  if (move.kind() != Kind::kMove) move = Run(c, {Kind::kMove}, Routine::kAsMove, {move});
  if (c.names_turns) {
    Values members;
    for (int64_t i = 0; i <= std::ssize(c.fields) + int64_t{kFirstFieldInMove}; ++i)
      members.push_back(Add(c, {Operation::kMember, {Kind::kMixed}, i}, {move}));
    members[kFirstFieldInMove] =
        Run(c, {Kind::kBool}, Routine::kGoesAgain, {members[kFirstFieldInMove], c.turn});
    move = Record(c, Kind::kMove, members);
  }
  Add(c, {Operation::kOffer}, {move});
}

}  // namespace zermelo::rules::infer
