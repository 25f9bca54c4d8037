#include "core/rules/columns/symbols.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace zermelo::rules {
namespace {

// Each item of a collection costs a few steps.
constexpr size_t kMostSymbols = 32;

bool IsTupleSymbol(const Symbol& symbol) {
  return symbol.form == Symbol::Form::kTuple ||
         (symbol.form == Symbol::Form::kWord && Is(symbol.word, Object::Kind::kTuple));
}

}  // namespace

Symbol Symbols::Constant(Word word) {
  const auto term = [&](Term::Type type, int64_t number) {
    return Symbol::Of(type, columns_.Constant(number));
  };
  if (IsImmediate(word)) return term(Term::Type::kInt, SmallValue(word));
  if (HasTag(word, Tag::kBool)) return term(Term::Type::kBool, word == kTrue ? 1 : 0);
  if (word == WordOf(Outcome::kFirst)) return term(Term::Type::kWinner, 1);
  if (word == WordOf(Outcome::kSecond)) return term(Term::Type::kWinner, -1);
  if (word == WordOf(Outcome::kDraw)) return term(Term::Type::kWinner, 0);
  return {.form = Symbol::Form::kWord, .word = word};
}

Symbol Symbols::Collection(Symbol::Form form, std::vector<Symbol> items) {
  if (items.size() > kMostSymbols) return {};
  collections_.push_back(std::move(items));
  return {.form = form, .word = collections_.size() - 1};
}

std::optional<std::vector<Symbol>> Symbols::Items(const Symbol& sequence) {
  using enum Symbol::Form;
  if (sequence.form == kTuple || sequence.form == kList) return collections_[sequence.word];
  if (sequence.form != kWord || !IsListOrTuple(sequence.word)) return std::nullopt;
  const Object& object = ObjectOf(sequence.word);
  if (object.subclass != Class::kObject || object.size > kMostSymbols) return std::nullopt;
  std::vector<Symbol> items;
  for (const Word item : object.span()) items.push_back(Constant(item));
  return items;
}

std::optional<std::vector<Symbol>> Symbols::Members(const Symbol& set) {
  if (set.form == Symbol::Form::kSet) return collections_[set.word];
  if (set.form != Symbol::Form::kWord) return std::nullopt;
  std::vector<Symbol> members;
  if (IsSmallSet(set.word)) {
    for (Word rest = set.word >> 2; rest != 0; rest &= rest - 1) {
      members.push_back(Constant(Small(std::countr_zero(rest))));
    }
  } else if (Is(set.word, Object::Kind::kSet) && ObjectOf(set.word).size <= kMostSymbols) {
    for (const Word member : ItemsOf(set.word)) members.push_back(Constant(member));
  } else {
    return std::nullopt;
  }
  return members;
}

Symbol Symbols::Select(Column condition, const Symbol& if_true, const Symbol& if_false) {
  if (const auto known = columns_.ConstantIn(condition)) return *known != 0 ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (if_true.form != Symbol::Form::kTerm || if_false.form != Symbol::Form::kTerm ||
      if_true.is_number() != if_false.is_number()) {
    return {};
  }
  return Symbol::Of(
      if_true.term.type == if_false.term.type ? if_true.term.type : Term::Type::kIntOrBool,
      columns_.Select(condition, if_true.term.column, if_false.term.column));
}

Symbol Symbols::Equal(const Symbol& a, const Symbol& b) {
  if (a.form == Symbol::Form::kTerm && b.form == Symbol::Form::kTerm) {
    if (a.is_number() != b.is_number()) return {};
    return Symbol::Of(Term::Type::kBool, columns_.Equal(a.term.column, b.term.column));
  }
  if (!IsTupleSymbol(a) || !IsTupleSymbol(b)) return {};
  const auto left = Items(a);
  const auto right = Items(b);
  if (!left || !right || left->size() != right->size()) return {};
  Column all = ColumnProgram::kOne;
  for (size_t i = 0; i < left->size(); ++i) {
    const Symbol same =
        (*left)[i].form == Symbol::Form::kTerm ? Equal((*left)[i], (*right)[i]) : Symbol();
    if (!same.is_known()) return {};
    all = columns_.Both(all, same.term.column);
  }
  return Symbol::Of(Term::Type::kBool, all);
}

Symbol Symbols::Apply(ColumnOp op, const Symbol& a, const Symbol& b, Column guard) {
  if (!a.is_number() || !b.is_number()) return {};
  const bool is_test = op == ColumnOp::kLess || op == ColumnOp::kIsPrime;
  return Symbol::Of(is_test ? Term::Type::kBool : Term::Type::kInt,
                    columns_.Apply(op, a.term.column, b.term.column, guard));
}

Symbol Symbols::Item(const Symbol& sequence, const Symbol& index, Column guard) {
  const auto items = Items(sequence);
  if (!items || items->empty() || !index.is_number()) return {};
  const int64_t size = std::ssize(*items);
  const Column given = index.term.column;
  columns_.Refuse(
      columns_.Both(guard, columns_.Either(columns_.Less(given, columns_.Constant(-size)),
                                           columns_.Less(columns_.Constant(size - 1), given))));
  const Column place = columns_.Apply(ColumnOp::kModulo, given, columns_.Constant(size), guard);
  Symbol item = items->front();
  for (int64_t i = 1; i < size; ++i) {
    item = Select(columns_.Equal(place, columns_.Constant(i)), (*items)[i], item);
  }
  return item;
}

Symbol Symbols::Call(Routine routine, const std::vector<Symbol>& arguments, Column guard) {
  const Symbol& first = arguments[0];
  const Symbol& second = arguments[1];
  const Symbol zero = Constant(Small(0));
  switch (routine) {
    case Routine::kBoolToInt:
    case Routine::kAsInt:
      return first.is_number() ? Symbol::Of(Term::Type::kInt, first.term.column) : Symbol();
    case Routine::kPower:
      return Apply(ColumnOp::kPower, first, second, guard);
    case Routine::kGcd:
      return Apply(ColumnOp::kGcd, first, second, guard);
    case Routine::kIsqrt:
      return Apply(ColumnOp::kIsqrt, first, zero, guard);
    case Routine::kBitLength:
      return Apply(ColumnOp::kBitLength, first, zero, guard);
    case Routine::kBitCount:
      return Apply(ColumnOp::kBitCount, first, zero, guard);
    case Routine::kIsPrime:
      return Apply(ColumnOp::kIsPrime, first, zero, guard);
    case Routine::kSame:
      return first.form == Symbol::Form::kTerm && !first.is_number() ? Equal(first, second)
                                                                     : Symbol();
    case Routine::kFind:
    case Routine::kFindAnything:
      return Find(Items(first), second);
    case Routine::kHas:
      return Has(Items(first), second);
    case Routine::kSetContains:
      return Has(Members(first), second);
    case Routine::kRangeContains:
      return RangeContains(arguments, guard);
    case Routine::kToSet: {
      auto items = Items(first);
      if (!items || !std::ranges::all_of(*items, &Symbol::is_number)) return {};
      return Collection(Symbol::Form::kSet, *std::move(items));
    }
    default:
      return {};
  }
}

Symbol Symbols::Find(const std::optional<std::vector<Symbol>>& items, const Symbol& wanted) {
  if (!items) return {};
  Column index = columns_.Constant(-1);
  for (int64_t i = std::ssize(*items); i-- > 0;) {
    const Symbol same = Equal((*items)[i], wanted);
    if (!same.is_known()) return {};
    index = columns_.Select(same.term.column, columns_.Constant(i), index);
  }
  return Symbol::Of(Term::Type::kInt, index);
}

Symbol Symbols::Has(const std::optional<std::vector<Symbol>>& items, const Symbol& wanted) {
  return Apply(ColumnOp::kLess, Constant(Small(-1)), Find(items, wanted), ColumnProgram::kOne);
}

// Only for a range that rises.
Symbol Symbols::RangeContains(const std::vector<Symbol>& arguments, Column guard) {
  if (!std::ranges::all_of(arguments, &Symbol::is_number)) return {};
  const Column start = arguments[0].term.column;
  const Column stop = arguments[1].term.column;
  const Column step = arguments[2].term.column;
  const Column n = arguments[3].term.column;
  columns_.Refuse(columns_.Both(guard, columns_.Less(step, ColumnProgram::kOne)));
  const Column rest = columns_.Apply(
      ColumnOp::kModulo, columns_.Apply(ColumnOp::kSubtract, n, start, guard), step, guard);
  const Column misses = columns_.Either(columns_.Less(n, start), rest);
  return Symbol::Of(Term::Type::kBool,
                    columns_.Select(misses, ColumnProgram::kZero, columns_.Less(n, stop)));
}

}  // namespace zermelo::rules
