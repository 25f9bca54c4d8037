// Lowers loops. The code that makes the items is written around the code that consumes them, so
// generators cost no objects.

#include "core/rules/lower/function_lowerer.h"
#include "core/rules/override.h"

namespace zermelo::rules::lower {

void FunctionLowerer::LowerWhile(const Term& term) {
  const Exits exits = exits_[&term] = {out_.NewLabel(), out_.NewLabel()};
  const Label top = out_.NewLabel();
  const Label otherwise = out_.NewLabel();
  out_.Put(top);
  if (term.blocks[0].result != nullptr) Branch(term.blocks[0], false, otherwise);
  LowerBlock(term.blocks[1]);
  out_.Put(exits.next);
  out_.Jump(top, Op::kLoop);
  out_.Put(otherwise);
  LowerBlock(term.blocks[2]);
  out_.Put(exits.done);
}

// The first iterable drives the loop, and an item is pulled from each of the others.
void FunctionLowerer::LowerFor(const Term& term) {
  const Exits exits = exits_[&term] = {out_.NewLabel(), out_.NewLabel()};
  const Label exhausted = out_.NewLabel();
  std::vector<Register> started;
  for (size_t i = 2; i < term.operands.size(); i += 2) {
    started.push_back(Produce({Kind::kBool}, Op::kCopy, out_.Truth(false)).reg);
  }
  Each(*term.operands[0], [&](const Operand& first) {
    operands_[term.operands[1]] = first;
    for (size_t i = 2; i < term.operands.size(); i += 2) {
      const Operand item = Pull(*term.operands[i], started[i / 2 - 1], exhausted);
      operands_[term.operands[i + 1]] = item;
    }
    LowerBlock(term.blocks[0]);
    out_.Put(exits.next);
  });
  out_.Put(exhausted);
  LowerBlock(term.blocks[1]);
  out_.Put(exits.done);
}

// The next item, each time this code is reached: it jumps back into the middle of the loop.
Operand FunctionLowerer::Pull(const Term& iterable, Register started, Label done) {
  const Label resume = out_.NewLabel();
  const Label pulled = out_.NewLabel();
  Operand next;
  out_.Jump(resume, Op::kJumpIfTrue, started);
  out_.Copy(started, out_.Truth(true));
  Each(iterable, [&](const Operand& item) {
    next = item;
    out_.Jump(pulled);
    out_.Put(resume);
  });
  out_.Jump(done);
  out_.Put(pulled);
  return next;
}

void FunctionLowerer::Each(const Term& iterable, Consumer consumer) {
  if (iterable.operation == Operation::kGenerator) {
    EachOfGenerator(iterable, consumer);
    return;
  }
  if (iterable.operation == Operation::kCoroutine) {
    EachOfCoroutine(iterable, consumer);
    return;
  }
  const Operand items = OperandOf(&iterable);
  switch (iterable.type.kind) {
    case Kind::kRange:
      EachOfRange(Hold(items), consumer);
      break;
    case Kind::kList:
      EachOfObject(Hold(items), iterable.type.item->type(), consumer);
      break;
    case Kind::kSet:  // The loop uses it up.
      EachOfObject(Produce(iterable.type, Op::kCopy, items.reg), {Kind::kInt}, consumer);
      break;
    case Kind::kText:
      EachOfObject(Hold(items), {Kind::kInt}, [&](const Operand& code) {
        consumer(Run(iterable.type, Routine::kCharacter, {code}));
      });
      break;
    case Kind::kMixed:
      EachOfAnything(items, consumer);
      break;
    default:  // This cannot be reached.
      consumer({{}, out_.Constant(Small(0), {})});
  }
}

void FunctionLowerer::EachOfRange(const Operand& range, Consumer consumer) {
  const Operand start = Member(range, 0, {Kind::kInt});
  const Operand stop = Member(range, 1, {Kind::kInt});
  const Operand step = Member(range, 2, {Kind::kInt});
  const Operand counter = Produce({Kind::kInt}, Op::kCopy, start.reg);
  const Label top = out_.NewLabel();
  const Label done = out_.NewLabel();
  const auto leave_if_past = [&](bool is_rising) {
    out_.Jump(done, Op::kJumpIfAtMost, is_rising ? stop.reg : counter.reg,
              is_rising ? counter.reg : stop.reg);
  };
  out_.Put(top);
  if (step.constant) {
    leave_if_past(*step.constant > 0);
  } else {
    const Label falling = out_.NewLabel();
    const Label body = out_.NewLabel();
    out_.Jump(falling, Op::kJumpIfLess, step.reg, out_.Int(0));
    leave_if_past(true);
    out_.Jump(body);
    out_.Put(falling);
    leave_if_past(false);
    out_.Put(body);
  }
  consumer(counter);
  out_.Emit({.op = Op::kAdd, .a = counter.reg, .b = counter.reg, .c = step.reg});
  out_.Jump(top, Op::kLoop);
  out_.Put(done);
}

void FunctionLowerer::EachOfObject(const Operand& items, const Type& item_type, Consumer consumer) {
  const Operand index = Produce({Kind::kInt}, Op::kCopy, out_.Int(0));
  const Operand item = Temporary(item_type);
  const Label top = out_.NewLabel();
  const Label done = out_.NewLabel();
  out_.Put(top);
  out_.Emit({.op = Op::kNext, .a = item.reg, .b = items.reg, .c = index.reg}, done);
  consumer(item);
  out_.Jump(top, Op::kLoop);
  out_.Put(done);
}

void FunctionLowerer::EachOfAnything(const Operand& iterable, Consumer consumer) {
  const Operand iterator = Run({Kind::kMixed}, Routine::kIterate, {iterable});
  const Operand index = Produce({Kind::kInt}, Op::kCopy, out_.Int(0));
  const Label top = out_.NewLabel();
  const Label found = out_.NewLabel();
  const Label done = out_.NewLabel();
  out_.Put(top);
  const Operand next = Run({Kind::kMixed}, Routine::kStep, {iterator, index});
  out_.Jump(found, Op::kJumpIfUnequal, next.reg, out_.Constant(kMustResume, {}));
  out_.Emit({.op = Op::kResume, .a = next.reg, .c = iterator.reg});
  out_.Put(found);
  out_.Jump(done, Op::kJumpIfEqual, next.reg, out_.Unset());
  consumer(next);
  out_.Emit({.op = Op::kAdd, .a = index.reg, .b = index.reg, .c = out_.Int(1)});
  out_.Jump(top, Op::kLoop);
  out_.Put(done);
}

void FunctionLowerer::EachOfGenerator(const Term& generator, Consumer consumer) {
  const auto lower_body = [&](Consumer on_yield) {
    consumers_[&generator] = &on_yield;
    LowerBlock(generator.blocks[0]);
    consumers_.erase(&generator);
  };
  if (generator.number == 1) {
    // A `try` around the yield does not cover the loop's body.
    lower_body([&, outside = out_.handler](const Operand& item) {
      const Override<uint16_t> restored(out_.handler, outside);
      consumer(item);
    });
    return;
  }
  // The consumer is written once. Each yield jumps to it, and it jumps back.
  const Operand item = Temporary(generator.type);
  const Register which = out_.NewRegister({Kind::kInt});
  const Label body = out_.NewLabel();
  const Label done = out_.NewLabel();
  std::vector<Label> resumptions;
  lower_body([&](const Operand& value) {
    out_.Copy(item.reg, Box(value));
    out_.Copy(which, out_.Int(std::ssize(resumptions)));
    out_.Jump(body);
    out_.Put(resumptions.emplace_back(out_.NewLabel()));
  });
  out_.Jump(done);
  out_.Put(body);
  consumer(item);
  for (int64_t i = 0; i < std::ssize(resumptions); ++i) {
    out_.Jump(resumptions[i], Op::kJumpIfEqual, which, out_.Int(i));
  }
  out_.Put(done);
}

void FunctionLowerer::EachOfCoroutine(const Term& call, Consumer consumer) {
  const auto function = static_cast<uint32_t>(call.number);
  const Operand coroutine = ProduceFromList({Kind::kMixed}, Op::kStart, function, OperandsOf(call));
  const Label top = out_.NewLabel();
  const Label done = out_.NewLabel();
  out_.Put(top);
  const Operand next = Produce({Kind::kMixed}, Op::kResume, 0, coroutine.reg);
  out_.Jump(done, Op::kJumpIfEqual, next.reg, out_.Unset());
  consumer(Produce(call.type, Op::kCopy, next.reg));
  out_.Jump(top, Op::kLoop);
  out_.Put(done);
}

void FunctionLowerer::LowerYield(const Term& term) {
  const Operand item = OperandOf(term.operands[0]);
  if (term.target == nullptr) {
    out_.Emit({.op = Op::kYield, .b = Box(item)});
  } else {
    (*consumers_.at(term.target))(item);
  }
}

}  // namespace zermelo::rules::lower
