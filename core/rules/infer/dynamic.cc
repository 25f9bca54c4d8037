#include "core/rules/infer/dynamic.h"

#include "core/rules/infer/conditions.h"
#include "core/rules/infer/values.h"
#include "core/rules/runtime/library/library.h"

#include <utility>

namespace zermelo::rules::infer {

Value Escaped(Checker& c, const Value& value) {
  Value solid = Solid(c, value);
  c.types.Escape(solid.type);
  return solid;
}

Value Exposed(Checker& c, const Value& value) {
  Value solid = Solid(c, value);
  c.types.Expose(solid.type);
  return solid;
}

void MeetInstances(Checker& c, const Value& value, const Value& other) {
  const bool may_hold_instances =
      c.types.Contains(other.type, Kind::kMixed) || c.types.Contains(other.type, Kind::kState);
  if (c.file.defines_comparisons && may_hold_instances) c.types.Escape(value.type);
}

Value RunOnAnything(Checker& c, Routine routine, const Values& arguments) {
  Values escaped;
  for (const Value& argument : arguments) escaped.push_back(Escaped(c, argument));
  return Run(c, {Kind::kMixed}, routine, escaped);
}

Value NewObject(Checker& c, uint32_t form, const Values& items) {
  Values escaped;
  for (const Value& item : items) escaped.push_back(Escaped(c, item));
  return Add(c, {Operation::kObject, {Kind::kMixed}, form}, escaped);
}

Value ReadAttribute(Checker& c, const Value& owner, std::string_view name) {
  return RunOnAnything(c, Routine::kGetAttribute,
                       {owner, Name(c, name), Int(c, MethodsNamed(name))});
}

Value UnlessUnset(Checker& c, const Value& quick, absl::FunctionRef<Value()> otherwise) {
  Term term{Operation::kChoice, {Kind::kMixed}};
  term.blocks = {
      AsTest(Compare(c, "!=", quick, Unset(c))), {.result = quick.term}, c.NestedValue(otherwise)};
  return Add(c, std::move(term));
}

Value CallValue(Checker& c, const Value& callee, const Arguments& arguments, Kind gives) {
  constexpr uint32_t kTuple = ObjectForm(Object::Kind::kTuple);
  Values call = {callee, None(c)};
  Values names;
  if (arguments.spread || arguments.named) {
    for (const auto& [keyword, value] : arguments.keywords)
      names.insert(names.end(), {Name(c, keyword->text), value});
    call[1] = Truth(c, true);
    call.push_back(arguments.spread ? *arguments.spread
                                    : NewObject(c, kTuple, arguments.positional));
    call.push_back(arguments.named
                       ? *arguments.named
                       : RunOnAnything(c, Routine::kDictOf, {NewObject(c, kTuple, names)}));
  } else {
    call.insert(call.end(), arguments.positional.begin(), arguments.positional.end());
    for (const auto& [keyword, value] : arguments.keywords) {
      names.push_back(Name(c, keyword->text));
      call.push_back(value);
    }
    if (!names.empty()) call[1] = NewObject(c, kTuple, names);
  }
  for (Value& value : call) value = gives == Kind::kMixed ? Escaped(c, value) : Exposed(c, value);
  return Add(c, {Operation::kCallValue, {gives}}, call);
}

}  // namespace zermelo::rules::infer
