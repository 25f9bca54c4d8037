// Lowers iteration. A loop is written around its consumer, so generators cost no objects.

#include <fmt/core.h>

#include <algorithm>

#include "core/rules/check/lowering.h"
#include "core/rules/limits.h"

namespace zermelo::rules {

// `loop` runs in the present context, whenever that may be.
Operand Lowering::Stream(std::function<void(const Consumer&)> loop) {
  return {.stream = [this, context = context_, loop = std::move(loop)](const Consumer& consumer) {
    const Override<Context> restored(context_, context);
    loop(consumer);
  }};
}

void Lowering::Each(const Operand& iterable, const Consumer& consumer) {
  const Visit visit(*this, *context_.node);
  const Operand items = Unwrap(iterable);
  if (items.stream) {
    items.stream([&, context = context_](const Operand& item) {
      const Override<Context> restored(context_, context);
      consumer(item);
    });
    return;
  }
  switch (items.kind()) {
    case Kind::kNever:
      consumer(Never());
      break;
    case Kind::kRange:
      EachOfRange(Snapshot(items), consumer);
      break;
    case Kind::kList:
    case Kind::kTuple:
      EachOfObject(AsList(items), consumer);
      break;
    case Kind::kSet:
    case Kind::kText:
      EachOfObject(items, consumer);
      break;
    default:
      Fail(fmt::format("{} cannot be looped over{}", NameOf(items),
                       items.type.is_int() ? "; write range(n) to count" : ""));
  }
}

void Lowering::EachOfRange(const Operand& range, const Consumer& consumer) {
  const Operands ends = Members(range);
  const Operand counter = Produce({Kind::kInt}, Op::kCopy, ends[0].reg);
  const Label top = out_->NewLabel();
  const Label done = out_->NewLabel();
  const auto leave_if_past = [&](bool is_rising) {
    Jump(done, Op::kJumpIfAtMost, is_rising ? ends[1].reg : counter.reg,
         is_rising ? counter.reg : ends[1].reg);
  };
  out_->Put(top);
  if (ends[2].constant) {
    leave_if_past(*ends[2].constant > 0);
  } else {
    const Label falling = out_->NewLabel();
    const Label body = out_->NewLabel();
    Jump(falling, Op::kJumpIfLess, ends[2].reg, Int(0).reg);
    leave_if_past(true);
    Jump(body);
    out_->Put(falling);
    leave_if_past(false);
    out_->Put(body);
  }
  consumer(counter);
  Emit({.op = Op::kAdd, .a = counter.reg, .b = counter.reg, .c = ends[2].reg});
  Jump(top, Op::kLoop);
  out_->Put(done);
}

void Lowering::EachOfObject(const Operand& items, const Consumer& consumer) {
  const Operand rest =
      items.kind() == Kind::kSet ? Produce(items.type, Op::kCopy, items.reg) : Snapshot(items);
  const Operand index = Produce({Kind::kInt}, Op::kCopy, Int(0).reg);
  const Operand item =
      Temporary(items.kind() == Kind::kList ? items.type.item->type() : Type{Kind::kInt});
  const Label top = out_->NewLabel();
  const Label done = out_->NewLabel();
  out_->Put(top);
  out_->Emit({.op = Op::kNext, .a = item.reg, .b = rest.reg, .c = index.reg}, done, context_.place);
  consumer(items.kind() == Kind::kText ? Run(items.type, Routine::kChr, {item}) : item);
  Jump(top, Op::kLoop);
  out_->Put(done);
}

// As in Python, the first iterable is evaluated now, and all the rest as the items are wanted.
Operand Lowering::Comprehension(const Node& generator) {
  const Operand iterable = Snapshot(Lazy(generator[1][1]));
  return Stream([this, &generator, iterable](const Consumer& consumer) {
    const Visit visit(*this, generator[1]);
    ForClause(generator, 1, iterable, consumer);
  });
}

// The clauses of a comprehension, from `first` on.
void Lowering::Clauses(const Node& generator, size_t first, const Consumer& consumer) {
  if (first == generator.children.size()) {
    consumer(Value(generator[0]));
    return;
  }
  const Node& clause = generator[first];
  const Visit visit(*this, clause);
  if (clause.kind != Syntax::kForClause) {
    const Label skipped = out_->NewLabel();
    Branch(clause, false, skipped);
    Clauses(generator, first + 1, consumer);
    out_->Put(skipped);
    return;
  }
  ForClause(generator, first, Lazy(clause[1]), consumer);
}

void Lowering::ForClause(const Node& generator, size_t index, const Operand& iterable,
                         const Consumer& consumer) {
  Each(iterable, [&](const Operand& item) {
    Scope scope{context_.scope};
    Alias(generator[index][0], Snapshot(item), scope);
    const Override<const Scope*> inner(context_.scope, &scope);
    Clauses(generator, index + 1, consumer);
  });
}

// A comprehension's variables are never assigned, so they are only names for operands.
void Lowering::Alias(const Node& target, const Operand& value, Scope& scope) {
  const Visit visit(*this, target);
  if (target.kind == Syntax::kName) {
    scope.names[target.text] = value;
  } else if (target.kind == Syntax::kStar) {
    Alias(target[0], value, scope);
  } else if (target.kind == Syntax::kIndex) {
    Fail("a comprehension's variable must be a name");
  } else {
    const Operands items = Unpack(target, value);
    for (size_t i = 0; i < items.size(); ++i) Alias(target[i], items[i], scope);
  }
}

Operand Lowering::Zip(std::string_view name, Arguments& arguments) {
  if (arguments.TakeKeyword("strict"))
    Fail("zip has no strict=; write assert len(a) == len(b) before it");
  if (arguments.spread && arguments.keywords.empty()) {
    // Lists are not copied, as they may change while they are zipped.
    const Operand& rows = *arguments.spread;
    const bool are_lists = rows.type.item->type().kind == Kind::kList;
    return CallPrelude("_zip", {are_lists ? rows : CallPrelude("_lists", {rows})});
  }
  CheckArguments(name, arguments, 1, kMostNesting);
  Operands sources;
  for (const Operand& source : arguments.positional) sources.push_back(Snapshot(source));
  return Stream([this, sources](const Consumer& consumer) {
    const Label done = out_->NewLabel();
    std::vector<Register> started;
    for (size_t i = 1; i < sources.size(); ++i) {
      started.push_back(Produce({Kind::kBool}, Op::kCopy, Truth(false).reg).reg);
    }
    Each(sources[0], [&](const Operand& first) {
      Operands items = {first};
      for (size_t i = 1; i < sources.size(); ++i)
        items.push_back(Pull(sources[i], started[i - 1], done));
      consumer(Tuple(items));
    });
    out_->Put(done);
  });
}

// The next item, each time this code is reached: it jumps back into the middle of the loop.
Operand Lowering::Pull(const Operand& iterable, Register started, Label done) {
  const Label resume = out_->NewLabel();
  const Label pulled = out_->NewLabel();
  Operand next;
  Jump(resume, Op::kJumpIfTrue, started);
  Emit({.op = Op::kCopy, .a = started, .b = Truth(true).reg});
  Each(iterable, [&](const Operand& item) {
    next = item;
    Jump(pulled);
    out_->Put(resume);
  });
  Jump(done);
  out_->Put(pulled);
  return next;
}

Operand Lowering::Product(std::string_view name, Arguments& arguments) {
  const std::optional<Operand> repeat = arguments.TakeKeyword("repeat");
  const std::optional<Operand> spread = std::exchange(arguments.spread, std::nullopt);
  CheckArguments(name, arguments, 0, kMostNesting);
  if (spread)
    return CallPrelude("_product", {CallPrelude("_lists", {*spread}), repeat.value_or(Int(1))});
  if (repeat) Expect(Kind::kInt, *repeat, "repeat");
  Operands pools;
  for (const Operand& pool : arguments.positional) {
    pools.push_back(pool.kind() == Kind::kRange && !repeat ? Snapshot(Unwrap(pool))
                                                           : Collect(pool));
  }
  if (repeat) return CallPrelude("_product", {Tuple(pools), *repeat});
  return Stream([this, pools](const Consumer& consumer) { NestLoops(pools, {}, consumer); });
}

void Lowering::NestLoops(const Operands& pools, const Operands& chosen, const Consumer& consumer) {
  if (chosen.size() == pools.size()) {
    consumer(Tuple(chosen));
    return;
  }
  Each(pools[chosen.size()], [&](const Operand& item) {
    Operands longer = chosen;
    longer.push_back(item);
    NestLoops(pools, longer, consumer);
  });
}

}  // namespace zermelo::rules
