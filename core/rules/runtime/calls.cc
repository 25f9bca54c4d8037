#include "core/rules/runtime/calls.h"

#include <fmt/core.h>

#include "core/rules/ir/program.h"
#include "core/rules/runtime/call_arguments.h"
#include "core/rules/runtime/classes/attributes.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/classes/dataclasses.h"
#include "core/rules/runtime/library/registry.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

#include <array>

namespace zermelo::rules {
namespace {

const Function* PrepareFunctionCall(Runtime& runtime, Word callee, const CallArguments& given) {
  const Function& function = FunctionOf(callee);
  const Parameters& parameters = *function.parameters;
  // Not in Runtime::arguments at once, since the given ones may lie there.
  const ArgumentBuffer buffer(runtime, 1 + parameters.count());
  const std::span<Word> values = buffer.span().subspan(1);
  buffer.span()[0] = callee;
  MatchParameters(runtime, parameters, given, values);
  if (std::min(given.count(), parameters.positional) < parameters.names.size()) {
    const Word* next_default = ObjectOf(callee).items + 1;
    for (size_t i = 0; i < parameters.names.size(); ++i) {
      if (!parameters.has_default[i]) continue;
      if (values[i] == kUnset) values[i] = *next_default;
      ++next_default;
    }
  }
  runtime.arguments.assign(buffer.span().begin(), buffer.span().end());
  return &function;
}

// `self` as a built-in method is given it.
Word CheckedReceiver(const Runtime& runtime, const BuiltinEntry& method, Word self) {
  Class type = ClassOf(runtime, self);
  if (type == method.owner) return self;
  if (IsFileClass(type)) type = LenderOfMethods(runtime, type, method.owner);
  if (!HasMethodsOf(type, method.owner)) {
    FailType(runtime, fmt::format("the first argument of {}", method.parameters.function),
             fmt::format("of class {}", ClassName(runtime, method.owner)), self);
  }
  return method.owner == Class::kInt || method.owner == Class::kStr ? Plain(runtime, self) : self;
}

Word RunBuiltinCall(Runtime& runtime, Word callee, const CallArguments& given) {
  const BuiltinEntry& builtin = EntryOfBuiltin(callee);
  // Many games make each position with this one, so it is spared a dict of its arguments.
  if (builtin.function == ReplaceFieldsFromDict && given.count() == 1) {
    return ReplaceFields(runtime, given[0], given.WithoutFirst());
  }
  const Parameters& parameters = builtin.parameters;
  const ArgumentBuffer buffer(runtime, parameters.count());
  const std::span<Word> values = buffer.span();
  MatchParameters(runtime, parameters, given, values);
  if (builtin.receiver == BuiltinEntry::Receiver::kInstance) {
    values[0] = CheckedReceiver(runtime, builtin, values[0]);
  }
  return builtin.function(runtime, values);
}

Word RunClassCall(Runtime& runtime, Class type, const CallArguments& given) {
  if (IsFileClass(type)) return ConstructInstance(runtime, type, given);
  const Word constructor = ConstructorOf(type);
  if (constructor == kUnset) {
    throw Fault(fmt::format("the class {} cannot be called", ClassName(runtime, type)));
  }
  return RunBuiltinCall(runtime, constructor, given);
}

// As PrepareCall, but a result goes to `result`.
const Function* DispatchCall(Runtime& runtime, Word callee, const CallArguments& given,
                             Word& result) {
  if (Is(callee, Object::Kind::kFunction)) return PrepareFunctionCall(runtime, callee, given);
  if (HasTag(callee, Tag::kBuiltin)) {
    result = RunBuiltinCall(runtime, callee, given);
    return nullptr;
  }
  if (HasTag(callee, Tag::kClass)) {
    result = RunClassCall(runtime, ClassInWord(callee), given);
    return nullptr;
  }
  if (IsRecord(callee, Class::kInitializer)) {
    if (given.count() == 0) FailMissingArgument("__init__", "self");
    InitializeDataclass(runtime, ClassInWord(ItemsOf(callee)[0]), given[0], given.WithoutFirst());
    result = kNone;
    return nullptr;
  }

  // The rest stand for another callee, which may do so in turn.
  const Nested nested(runtime);
  if (IsRecord(callee, Class::kBoundMethod)) {
    const std::span<const Word> bound = ItemsOf(callee);
    return DispatchCall(runtime, bound[0], given.WithFirst(runtime, bound[1]), result);
  }
  if (IsRecord(callee, Class::kStaticMethod)) {
    return DispatchCall(runtime, ItemsOf(callee)[0], given, result);
  }
  const Word method = FindSpecial(runtime, callee, "__call__");
  if (method == kUnset || IsRecord(method, Class::kProperty)) {
    throw Fault(fmt::format("{} is a value, not a function; write [i] to index, or * to multiply",
                            TypeName(runtime, callee)));
  }
  return DispatchCall(runtime, BindAttribute(runtime, method, callee, ClassOf(runtime, callee)),
                      given, result);
}

CallArguments DescribedArguments(Runtime& runtime, Word description, std::span<const Word> words) {
  if (description == kNone) return {.positional = words};
  if (description == kTrue) return SpreadArguments(runtime, words[0], words[1]);
  const std::span<const Word> names = ItemsOf(description);
  return {kUnset, words.first(words.size() - names.size()), names, words.last(names.size())};
}

}  // namespace

const Function* PrepareCall(Runtime& runtime, std::span<const Word> call) {
  Word callee = call[0];
  CallArguments given = DescribedArguments(runtime, call[1], call.subspan(2));
  if (IsRecord(callee, Class::kBoundMethod)) {
    given.self = ItemsOf(callee)[1];
    callee = ItemsOf(callee)[0];
  }
  Word result = kUnset;
  const Function* function = DispatchCall(runtime, callee, given, result);
  if (function == nullptr) runtime.arguments.assign(1, result);
  return function;
}

Word CallMethod(Runtime& runtime, Word self, Word methods, Word a, Word b) {
  const Word method =
      IsObject(self) ? MethodOf(SmallValue(methods), ClassOf(runtime, self)) : kUnset;
  if (method == kUnset) return kUnset;
  const BuiltinEntry& entry = EntryOfBuiltin(method);
  const size_t given = 1 + (a == kUnset ? 0 : 1) + (b == kUnset ? 0 : 1);
  if (given < entry.fewest_plain || given > entry.parameters.positional) return kUnset;
  const std::array<Word, BuiltinEntry::kMostPlain> values = {self, a, b, kUnset};
  return entry.function(runtime, std::span(values).first(entry.parameters.positional));
}

bool StartResuming(Word coroutine) {
  if (ObjectOf(coroutine).access != Object::Access::kWritable) {
    throw Fault(
        "a top-level generator can be used only once, so not during play; write list(...) around "
        "it");
  }
  return ItemsOf(coroutine)[1] != kUnset;
}

Word CallWithArguments(Runtime& runtime, Word callee, const CallArguments& given) {
  const Nested nested(runtime);
  Word result = kUnset;
  const Function* function = DispatchCall(runtime, callee, given, result);
  return function == nullptr ? result : runtime.executor->Call(*function);
}

Word CallValue(Runtime& runtime, Word callee, std::initializer_list<Word> arguments) {
  return CallWithArguments(runtime, callee, {.positional = arguments});
}

Word CallWithAll(Runtime& runtime, Word callee, Word positional, Word named) {
  return CallWithArguments(runtime, callee, SpreadArguments(runtime, positional, named));
}

Word Resume(Runtime& runtime, Word coroutine) {
  const Nested nested(runtime);
  return StartResuming(coroutine) ? runtime.executor->Resume(coroutine) : kUnset;
}

}  // namespace zermelo::rules
