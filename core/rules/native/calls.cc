// Writes calls and coroutines. Every function is given %context; %ticks, which points to a count
// that says when to poll; and %stack, the bytes of stack that it may still take.

#include <algorithm>

#include "core/rules/native/function_writer.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

namespace {

// Enough for a register of any form.
size_t SlotWords(const Widths& widths) {
  return std::max({size_t{64}, widths.int_bits, widths.set_bits}) / 64;
}

// Gives the first three arguments of a call. Recursion that goes deep is left to the interpreter,
// long before the limit on its depth.
std::string EnterCallee(const Translation& translation, uint32_t function, Writer& out) {
  const size_t registers = translation.rules.program.functions[function].frame.size();
  const std::string left =
      out.Let("sub i64 %stack, {}", 256 + 16 * SlotWords(translation.widths) * registers);
  out.Require(out.Let("icmp sgt i64 {}, 0", left));
  translation.Tick(out);
  return "ptr %context, ptr %ticks, i64 " + left;
}

Value AddressOfFunction(const Translation& translation, uint32_t function) {
  return {Form::kWord,
          std::to_string(AddressAsWord(translation.rules.program.functions[function]))};
}

}  // namespace

const Translation::Callee& Translation::Want(uint32_t function, Form gives) {
  const auto [entry, is_new] = callees.try_emplace(function);
  Callee& callee = entry->second;
  if (is_new) {
    const Function& wanted = rules.program.functions[function];
    const std::vector<RegisterUse> uses = AnalyzeRegisters(wanted);
    for (size_t i = 0; i < wanted.arguments; ++i) callee.takes.push_back(uses[i].form);
    callee.is_coroutine = wanted.is_coroutine;
    callee.gives = gives;
    unwritten.push_back(function);
  }
  return callee;
}

void Translation::StartTicks(Writer& out) const {
  out.Do("%ticks = alloca i32");
  out.Do("store i32 0, ptr %ticks");
  if (spec.array != nullptr) out.Call(Primitive::kStartCountdown, {{Form::kAddress, "%ticks"}});
}

void Translation::Tick(Writer& out) const {
  out.Call(spec.array != nullptr ? Primitive::kCountDown : Primitive::kCountAndPoll,
           {{Form::kAddress, "%ticks"}});
}

std::string WriteDispatch(Translation& translation) {
  constexpr size_t kCallbackStackBytes = size_t{64} << 10;
  Writer out(translation.widths, translation.declarations);
  std::string cases;
  for (const auto& [index, callee] : translation.callees) {
    if (!callee.is_coroutine && !translation.rules.program.functions[index].parameters) continue;
    const std::string label = out.NewName();
    cases += fmt::format(" i64 {}, label {}", index, label);
    out.Put(label);
    std::string arguments = EnterCallee(translation, index, out);
    if (callee.is_coroutine) arguments += ", ptr %data";
    for (size_t i = 0; !callee.is_coroutine && i < callee.takes.size(); ++i) {
      const Value given = out.LoadItem({Form::kAddress, "%data"}, Value::Number(i), Form::kWord);
      arguments +=
          fmt::format(", {} {}", out.TypeOf(callee.takes[i]), out.As(callee.takes[i], given));
    }
    out.Do("ret i64 {}", out.Let("call i64 @function{}({}) noinline", index, arguments));
  }
  out.StartPrologue();
  out.Do("switch i64 %function, label %unknown [{} ]", cases);
  out.Put("%unknown");
  out.Require("false");
  out.Do("unreachable");
  Writer ticks(translation.widths, translation.declarations);
  translation.StartTicks(ticks);
  return fmt::format(
      R"(define internal i64 @dispatch(ptr %context, ptr %ticks, i64 %stack, i64 %function, ptr %data) noinline uwtable {{
{}}}
define i64 @{}(ptr %context, i64 %function, ptr %data) uwtable {{
{}  %result = call i64 @dispatch(ptr %context, ptr %ticks, i64 {}, i64 %function, ptr %data)
  ret i64 %result
}}
)",
      out.Finish(), kDispatchName, ticks.Finish(), kCallbackStackBytes);
}

std::string FunctionWriter::WriteCallee() {
  const Translation::Callee callee = translation_.callees.at(index_);
  arguments_ = callee.takes.size();
  gives_ = callee.gives;
  is_coroutine_ = callee.is_coroutine;
  Body();

  out_.StartPrologue();
  std::string parameters = "ptr %context, ptr noalias %ticks, i64 %stack";
  if (is_coroutine_) {
    parameters += ", ptr %coroutine";
    for (size_t i = 0; i < slots_.size(); ++i) {
      out_.Do("{} = getelementptr i64, ptr %coroutine, i64 {}", slots_[i],
              kCoroutineHeader + i * SlotWords(translation_.widths));
    }
    std::string cases;
    for (size_t i = 0; i < resumptions_.size(); ++i)
      cases += fmt::format(" i64 {}, label {}", Small(Signed(i + 1)), resumptions_[i]);
    out_.Do("%next = getelementptr i64, ptr %coroutine, i64 1");
    const std::string next = out_.Let("load i64, ptr %next");
    out_.Do("store i64 {}, ptr %next", kUnset);
    out_.Do("switch i64 {}, label %begin [{} ]", next, cases);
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

void FunctionWriter::Call(const Instruction& in) {
  const Translation::Callee& callee = translation_.Want(in.b, uses_[in.a].form);
  std::string arguments = EnterCallee(translation_, in.b, out_);
  for (size_t i = 0; i < in.d; ++i) {
    arguments += fmt::format(", {} {}", out_.TypeOf(callee.takes[i]),
                             Read(ListOf(function_, in)[i], callee.takes[i]));
  }
  Write(in.a, {callee.gives,
               out_.Let("call {} @function{}({})", out_.TypeOf(callee.gives), in.b, arguments)});
}

void FunctionWriter::CallValue(const Instruction& in) {
  const Value call = {Form::kAddress, out_.Reserve(fmt::format("[{} x i64]", in.d))};
  for (size_t i = 0; i < in.d; ++i)
    out_.StoreItem(call, Value::Number(i), Read(ListOf(function_, in)[i]));
  const Value function = out_.Call(Primitive::kPrepareNativeCall, {call, Value::Number(in.d)});
  const Value arguments = out_.Call(Primitive::kCallArguments, {});
  Dispatch(in.a, function, arguments, out_.LoadItem(arguments, Value::Number(0), Form::kWord));
}

// `otherwise` is the result if the function's index is negative.
void FunctionWriter::Dispatch(Register result, const Value& function, const Value& data,
                              const Value& otherwise) {
  const std::string done = out_.NewName();
  Write(result, otherwise);
  out_.JumpIf(out_.Let("icmp slt i64 {}, 0", function.text), done);
  Write(result,
        {Form::kWord,
         out_.Let("call i64 @dispatch(ptr %context, ptr %ticks, i64 %stack, i64 {}, ptr {})",
                  function.text, data.text)});
  out_.Do("br label {}", done);
  out_.Put(done);
}

void FunctionWriter::Closure(const Instruction& in) {
  translation_.Want(in.b);
  const Value object = out_.Call(Primitive::kNewSequence,
                                 {Value::Number(Object::Kind::kFunction), Value::Number(1 + in.d)});
  const Value members = out_.Call(Primitive::kMembersAddress, {object});
  out_.StoreItem(members, Value::Number(0), AddressOfFunction(translation_, in.b));
  for (size_t i = 0; i < in.d; ++i)
    out_.StoreItem(members, Value::Number(1 + i), Read(ListOf(function_, in)[i]));
  Write(in.a, object);
}

void FunctionWriter::Start(const Instruction& in) {
  const Translation::Callee& callee = translation_.Want(in.b);
  const size_t slot_words = SlotWords(translation_.widths);
  const size_t registers = translation_.rules.program.functions[in.b].frame.size();
  const Value object = out_.Call(Primitive::kNewSequence,
                                 {Value::Number(Object::Kind::kCoroutine),
                                  Value::Number(kCoroutineHeader + registers * slot_words)});
  const Value coroutine = out_.Call(Primitive::kMembersAddress, {object});
  out_.StoreItem(coroutine, Value::Number(0), AddressOfFunction(translation_, in.b));
  out_.StoreItem(coroutine, Value::Number(1), {Form::kWord, "0"});
  for (size_t i = 0; i < in.d; ++i) {
    out_.Do("store {} {}, ptr {}, align 8", out_.TypeOf(callee.takes[i]),
            Read(ListOf(function_, in)[i], callee.takes[i]),
            out_.Let("getelementptr i64, ptr {}, i64 {}", coroutine.text,
                     kCoroutineHeader + i * slot_words));
  }
  Write(in.a, object);
}

void FunctionWriter::Resume(const Instruction& in) {
  const Value coroutine = Read(in.c);
  const Value function = out_.Call(Primitive::kFunctionToResume, {coroutine});
  Dispatch(in.a, function, out_.Call(Primitive::kMembersAddress, {coroutine}),
           {Form::kWord, std::to_string(kUnset)});
}

void FunctionWriter::Yield(const Instruction& in) {
  resumptions_.push_back(out_.NewName());
  out_.Do("store i64 {}, ptr %next", Small(std::ssize(resumptions_)));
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
