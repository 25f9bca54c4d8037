// Writes calls and coroutines. Every function is given %context; %ticks, which points to a count
// that says when to poll; and %stack, the bytes of stack that it may still take.

#include <algorithm>

#include "core/rules/native/function_writer.h"

namespace zermelo::rules {

std::string FunctionWriter::WriteCallee() {
  const Translation::Callee callee = translation_.callees.at(index_);
  arguments_ = callee.takes.size();
  gives_ = callee.gives;
  is_coroutine_ = callee.is_coroutine;
  Body();

  out_.StartPrologue();
  std::string parameters = "ptr %context, ptr noalias %ticks, i64 %stack";
  if (is_coroutine_) {
    // Its first word says where it goes on.
    parameters += ", ptr %coroutine";
    for (size_t i = 0; i < slots_.size(); ++i) {
      out_.Do("{} = getelementptr i64, ptr %coroutine, i64 {}", slots_[i], 1 + i * SlotWords());
    }
    std::string cases;
    for (size_t i = 0; i < resumptions_.size(); ++i)
      cases += fmt::format(" i64 {}, label {}", i + 1, resumptions_[i]);
    out_.Do("switch i64 {}, label %begin [{} ]", out_.Let("load i64, ptr %coroutine"), cases);
    out_.Put("%begin");
  } else {
    for (Register i = 0; i < arguments_; ++i) {
      parameters += fmt::format(", {} %argument{}", out_.TypeOf(callee.takes[i]), i);
      Write(i, {callee.takes[i], fmt::format("%argument{}", i)});
    }
  }
  StartRegisters();
  return fmt::format("define internal {} @function{}({}) uwtable {{\n{}}}\n", out_.TypeOf(gives_),
                     index_, parameters, out_.Finish());
}

// Of a kCall or a kStart. The first to ask settles the form of the result.
const Translation::Callee& FunctionWriter::CalleeOf(const Instruction& in) {
  const auto [entry, is_new] = translation_.callees.try_emplace(in.b);
  Translation::Callee& callee = entry->second;
  if (is_new) {
    const std::vector<RegisterUse> uses =
        AnalyzeRegisters(translation_.rules.program.functions[in.b]);
    for (size_t i = 0; i < in.d; ++i) callee.takes.push_back(uses[i].form);
    callee.is_coroutine = in.op == Op::kStart;
    callee.gives = callee.is_coroutine ? Form::kWord : uses_[in.a].form;
    translation_.unwritten.push_back(in.b);
  }
  return callee;
}

// Enough for a register of any form.
size_t FunctionWriter::SlotWords() const {
  return std::max({size_t{64}, translation_.widths.int_bits, translation_.widths.set_bits}) / 64;
}

// Gives the first three arguments of a call. Recursion that goes deep is left to the interpreter,
// long before the limit on its depth.
std::string FunctionWriter::Enter(uint32_t function) {
  const size_t registers = translation_.rules.program.functions[function].frame.size();
  const std::string left = out_.Let("sub i64 %stack, {}", 256 + 16 * SlotWords() * registers);
  out_.Require(out_.Let("icmp sgt i64 {}, 0", left));
  out_.Call(Primitive::kCountAndPoll, {{Form::kAddress, "%ticks"}});
  return "ptr %context, ptr %ticks, i64 " + left;
}

void FunctionWriter::Call(const Instruction& in) {
  const Translation::Callee& callee = CalleeOf(in);
  std::string arguments = Enter(in.b);
  for (size_t i = 0; i < in.d; ++i) {
    arguments += fmt::format(", {} {}", out_.TypeOf(callee.takes[i]),
                             Read(ListOf(function_, in)[i], callee.takes[i]));
  }
  Write(in.a, {callee.gives,
               out_.Let("call {} @function{}({})", out_.TypeOf(callee.gives), in.b, arguments)});
}

void FunctionWriter::Start(const Instruction& in) {
  const Translation::Callee& callee = CalleeOf(in);
  const size_t registers = translation_.rules.program.functions[in.b].frame.size();
  const Value object = out_.Call(
      Primitive::kNewSequence,
      {Value::Number(Object::Kind::kCoroutine), Value::Number(1 + registers * SlotWords())});
  const std::string coroutine = out_.Call(Primitive::kMembersAddress, {object}).text;
  out_.Do("store i64 0, ptr {}", coroutine);
  for (size_t i = 0; i < in.d; ++i) {
    out_.Do("store {} {}, ptr {}, align 8", out_.TypeOf(callee.takes[i]),
            Read(ListOf(function_, in)[i], callee.takes[i]),
            out_.Let("getelementptr i64, ptr {}, i64 {}", coroutine, 1 + i * SlotWords()));
  }
  Write(in.a, object);
}

void FunctionWriter::Resume(const Instruction& in) {
  Write(in.a, {Form::kWord, out_.Let("call i64 @function{}({}, ptr {})", in.b, Enter(in.b),
                                     out_.Call(Primitive::kMembersAddress, {Read(in.c)}).text)});
}

void FunctionWriter::Yield(const Instruction& in) {
  resumptions_.push_back(out_.NewName());
  out_.Do("store i64 {}, ptr %coroutine", resumptions_.size());
  out_.Do("ret i64 {}", Read(in.b, Form::kWord));
  out_.Put(resumptions_.back());
}

void FunctionWriter::Return(const Instruction& in) {
  if (entry_ == Entry::kMoves) {
    Leave("ret i64 0");
  } else if (IsUnset(in.b) && !is_coroutine_) {
    BailOut();  // The return that ends every function, which these never reach.
  } else if (entry_ == Entry::kCanonical) {
    ReturnPosition(Read(in.b));
  } else {
    Leave(fmt::format("ret {} {}", out_.TypeOf(gives_), Read(in.b, gives_)));
  }
}

}  // namespace zermelo::rules
