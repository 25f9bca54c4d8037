// Lowers States and moves. A move's pieces are
//
//     label, points, again, fields ...      or, in a sum,      label, list of parts
//
// where a field that keeps its value is kUnset.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {

// Braces given for a list mean that list, where a set would lose the order and the repeats.
Operand Lowering::FieldValue(std::string_view field, const Node& node) {
  const auto found = std::ranges::find(program_->fields, field, &Field::name);
  if (node.kind != Syntax::kSet || found == program_->fields.end() || found->type.lists == 0) {
    return Drained(Lazy(node));
  }
  const Visit visit(*this, node);
  return Display(node.children, Object::Kind::kList);
}

// The value in the form that the field takes. Its bounds are not checked yet.
Operand Lowering::ForField(size_t index, const Operand& value) {
  const Field& field = program_->fields[index];
  const std::string what = fmt::format("the field {}", Quote(field.name));
  if (value.node != nullptr && value.node->kind == Syntax::kConstant &&
      value.node->text == "None") {
    Fail(fmt::format("{} cannot be None; let a value such as -1 or [] stand for nothing", what));
  }
  if (field.type.lists == 0 && field.type.leaf != Datum::Kind::kSet)
    return Expect(Kind::kInt, value, what);
  const auto refuse = [&] {
    Fail(fmt::format("{} must be {}, not {}", what, field.type.ToString(), NameOf(value)));
  };
  if (value.type.is_int() || value.kind() == Kind::kText) refuse();
  if (field.type.lists == 0) return AsSet(value);
  Operand list = AsList(value);
  if (list.is_never()) return list;
  if (const Type item = list.type.item->type(); !item.is_int() && item.kind != Kind::kNever)
    refuse();
  return list;
}

// The value as a State holds it.
Operand Lowering::Stored(size_t index, const Operand& value) {
  const Field& field = program_->fields[index];
  Operand stored = ForField(index, value);
  if (field.range || field.type != DatumType()) {
    stored = Run(stored.type, Routine::kStore, {stored, Int(static_cast<int64_t>(index))});
  }
  stored.type = TypeOf(field.type, (*file_.state)[index]);
  return stored;
}

Operand Lowering::MakeState(std::string_view name, Arguments& arguments) {
  if (file_.state == nullptr) FailUnknown(std::string(name));
  if (!arguments.positional.empty() || arguments.spread)
    Fail("name each field: State(field=value, ...)");
  NeedGame();
  Operand turn = Int(0);
  if (const std::optional<Operand> given = arguments.TakeKeyword("turn")) {
    if (file_.splits) Fail("a sum of parts cannot use the turn: both players have the same moves");
    turn = Expect(Kind::kInt, *given, "the turn");
    const Operand excess = Produce({Kind::kInt}, Op::kShiftRight, turn.reg, Int(1).reg);
    const Label lawful = out_->NewLabel();
    Jump(lawful, Op::kJumpIfFalse, excess.reg);
    Emit({.op = Op::kFail,
          .b = Text("the turn is 0 or 1").reg,
          .c = static_cast<uint32_t>(Reason::kBadRules)});
    out_->Put(lawful);
    turn.type.kind = Kind::kInt;
  }
  std::vector<std::optional<Operand>> named(program_->fields.size());
  for (const auto& [keyword, value] : arguments.keywords) {
    const Visit visit(*this, *keyword);
    named[FieldIndex(*keyword)] = Stored(FieldIndex(*keyword), value);
  }
  Operands pieces;
  for (size_t i = 0; i < named.size(); ++i) {
    pieces.push_back(named[i] ? *named[i] : Stored(i, Global(program_->fields[i].start, "State")));
  }
  pieces.push_back(turn);
  return InPieces({Kind::kState}, pieces);
}

Operand Lowering::MakeMove(std::string_view /*name*/, Arguments& arguments) {
  if (arguments.positional.size() != 1) Fail("write move(label, field=value, ...)");
  const Operand label = MoveLabel(arguments.positional[0]);
  Operand points = Int(0);
  Operand again = Truth(false);
  types_.Step(0, program_->fields.size());
  Operands fields(program_->fields.size(), Constant(kUnset, {}));
  for (const auto& [keyword, value] : arguments.keywords) {
    const Visit visit(*this, *keyword);
    if (keyword->text != "points" && keyword->text != "again") {
      fields[FieldIndex(*keyword)] = ForField(FieldIndex(*keyword), value);
    } else if (file_.splits) {
      Fail(fmt::format("a sum of parts cannot use {}=: players alternate, and the last move wins",
                       keyword->text));
    } else if (keyword->text == "points") {
      points = Expect(Kind::kInt, value, "points");
      found_.points = keyword;
    } else {
      again = value;
      found_.goes_again = true;
    }
  }
  if (!file_.splits) {
    fields.insert(fields.begin(), {label, points, again});
    return InPieces({Kind::kMove}, fields);
  }
  fields.push_back(Int(0));
  return InPieces({Kind::kMove}, {label, Tuple({InPieces({Kind::kState}, fields)})});
}

Operand Lowering::MakeParts(const Node& call) {
  const std::span<const Node> arguments = std::span(call.children).subspan(1);
  if (!file_.splits || arguments.empty() || arguments.back().kind == Syntax::kKeyword) {
    Fail("write parts(label, State(...), State(...), ...)");
  }
  const Operand label = MoveLabel(Value(arguments[0]));
  const bool is_counted = std::ranges::count(arguments, Syntax::kStar, &Node::kind) == 0;
  const Operand parts =
      Display(arguments.subspan(1), is_counted ? Object::Kind::kTuple : Object::Kind::kList);
  const auto check = [&](const Operand& part) {
    if (part.kind() == Kind::kList || part.kind() == Kind::kTuple) {
      Fail("each part must be one State; write * before a list of them: parts(label, *states)");
    }
    Expect(Kind::kState, part, "each part");
  };
  if (is_counted) {
    std::ranges::for_each(*parts.pieces, check);
  } else if (const Type item = parts.type.item->type();
             item.kind != Kind::kState || item.optional) {
    Each(parts, check);
  }
  return InPieces({Kind::kMove}, {label, parts});
}

// A tuple or list of ints and strings, or one of those.
Operand Lowering::MoveLabel(const Operand& label) {
  Operand whole = Unwrap(Solid(label));
  if (whole.kind() != Kind::kInt && !whole.is_never()) program_->labels_are_ints = false;
  if (whole.kind() == Kind::kTuple) {
    Operands pieces = Members(whole);
    for (Operand& piece : pieces) piece = LabelPiece(piece);
    return Tuple(pieces);
  }
  if (whole.kind() != Kind::kList) return LabelPiece(whole);
  const Type item = whole.type.item->type();
  if (item.kind == Kind::kBool) return CallPrelude("_texts", {whole});
  LabelPiece({.type = {item.kind, false, item.item, item.members}});
  return whole;
}

Operand Lowering::LabelPiece(const Operand& piece) {
  if (piece.kind() == Kind::kBool) return Written(piece);
  if (piece.kind() != Kind::kInt && piece.kind() != Kind::kText && piece.kind() != Kind::kNever) {
    Fail(fmt::format(
        "a label is an int, a string, or one tuple or list of those, so it cannot hold {}",
        NameOf(piece)));
  }
  return Unwrap(piece);
}

// Hands what `moves` yields to the Environment.
void Lowering::Offer(const Operand& yielded) {
  const Operand move = Unwrap(yielded);
  if (move.is_never()) return;
  if (move.kind() != Kind::kMove) {
    Fail(fmt::format("moves must yield move(label, field=value, ...), not {}", NameOf(move)));
  }
  Operands pieces = move.pieces ? *move.pieces : Operands();
  for (uint32_t i = 0; !move.pieces && i < (file_.splits ? 2 : 3 + program_->fields.size()); ++i) {
    pieces.push_back(Produce({Kind::kMixed}, Op::kMember, move.reg, i));
  }
  const Operand label = pieces[0];
  pieces.erase(pieces.begin());
  if (file_.splits) {
    Operand parts = pieces[0];
    pieces.clear();
    const auto leave = [&](const Operand& part) {
      if (part.kind() == Kind::kState) ProduceFromList({}, Op::kPart, 0, Members(part));
    };
    if (parts.pieces) {
      std::ranges::for_each(*parts.pieces, leave);
    } else {
      parts.type = NewList(std::array{Type{Kind::kState}});
      Each(parts, leave);
    }
  }
  std::ranges::copy(label.pieces ? *label.pieces : Operands{label}, std::back_inserter(pieces));
  ProduceFromList({}, Op::kMove, 0, pieces);
}

}  // namespace zermelo::rules
