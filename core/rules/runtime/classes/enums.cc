#include "core/rules/runtime/classes/enums.h"

#include <fmt/core.h>

#include <string>

#include "core/base/budget.h"
#include "core/base/text.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

bool DefinesEnumMember(Word name, Word value) {
  const std::string spelling = ToUtf8(name);
  const bool is_reserved = spelling.size() > 2 && spelling.starts_with('_') &&
                           (spelling.ends_with('_') || spelling.starts_with("__"));
  return !is_reserved && !Is(value, Object::Kind::kFunction) &&
         !IsRecord(value, Class::kProperty) && !IsRecord(value, Class::kClassMethod) &&
         !IsRecord(value, Class::kStaticMethod);
}

// Gives auto() its value, also as an item of a tuple. `next` is one more than the greatest int so
// far, or kUnset.
Word ResolveEnumAuto(Runtime& runtime, const ClassEntry& entry, Word name, Word value, Word& next) {
  if (IsRecord(value, Class::kAuto)) {
    const std::span<Word> items = ItemsOf(value);
    Word& given = items[0];
    if (given == kUnset && items.size() > 1) {
      const Nested nested(runtime);
      Word unchanged = next;
      const Word left = ResolveEnumAuto(runtime, entry, name, items[2], unchanged);
      given = Operate(runtime, SmallValue(items[1]), left,
                      ResolveEnumAuto(runtime, entry, name, items[3], unchanged));
    }
    if (given == kUnset && ClassInWord(entry.root) >= Class::kFlag && next != kUnset) {
      given = Small(1);
      while (IntLess(given, next)) given = Add(runtime, given, given);
    }
    if (given == kUnset && entry.root == WordOf(Class::kStrEnum)) {
      given = CallValue(runtime, FindBuiltin("str.lower"), {name});
    }
    if (given == kUnset) given = next == kUnset ? Small(1) : next;
    value = given;
  } else if (Is(value, Object::Kind::kTuple)) {
    const auto is_auto = [](Word item) { return IsRecord(item, Class::kAuto); };
    if (std::ranges::none_of(ItemsOf(value), is_auto)) return value;
    value = NewObject(runtime, Object::Kind::kTuple, ItemsOf(value), ObjectOf(value).subclass);
    for (Word& item : ItemsOf(value)) {
      if (is_auto(item)) item = ResolveEnumAuto(runtime, entry, name, item, next);
    }
  }
  if (IsInt(value) && (next == kUnset || !IntLess(value, next))) {
    next = Add(runtime, value, Small(1));
  }
  return value;
}

Word FindEnumMember(Runtime& runtime, std::span<const Word> members, Word value) {
  runtime.budget.Poll();
  for (const Word member : members) {
    const Word other = ValueOfEnumMember(member);
    // EqualAsItems refuses to compare a list with a tuple.
    if (IsListOrTuple(value) && IsListOrTuple(other) &&
        ObjectOf(value).kind != ObjectOf(other).kind) {
      continue;
    }
    if (EqualAsItems(runtime, other, value)) return member;
  }
  return kUnset;
}

}  // namespace

Word OperateOnAutos(Runtime& runtime, Operator operation, Word a, Word b) {
  if (!IsRecord(a, Class::kAuto) && !IsRecord(b, Class::kAuto)) return kUnset;
  return NewRecord(runtime, Class::kAuto, {kUnset, Small(static_cast<int64_t>(operation)), a, b});
}

void DefineEnumMembers(Runtime& runtime, Class type) {
  ClassEntry& entry = ChangeableEntry(runtime, type);
  const std::span<const Word> body = ItemsOf(entry.attributes);
  entry.attributes = NewObject(runtime, Object::Kind::kList, {});
  const Word name_attribute = InternName(runtime, "name");
  const Word value_attribute = InternName(runtime, "value");
  const bool is_flag = IsFlagClass(runtime, type);
  Word next = kUnset;
  for (size_t i = 0; i < body.size(); i += 2) {
    const Word spelling = body[i];
    if (!DefinesEnumMember(spelling, body[i + 1])) {
      PutNamed(runtime, entry.attributes, spelling, body[i + 1]);
      continue;
    }
    Word value = ResolveEnumAuto(runtime, entry, spelling, body[i + 1], next);
    const std::string what = fmt::format("the value of {}", Quote(ToUtf8(spelling)));
    if (is_flag || entry.mixin == WordOf(Class::kInt)) value = ExpectInt(runtime, value, what);
    if (entry.mixin == WordOf(Class::kStr)) value = ExpectText(runtime, value, what);
    Word member = is_flag ? DefineFlag(runtime, type, spelling, value)
                          : FindEnumMember(runtime, ItemsOf(entry.members), value);
    if (member == kUnset) {
      member = NewInstance(runtime, type);
      PutAttribute(runtime, member, name_attribute, spelling);
      PutAttribute(runtime, member, value_attribute, value);
      Append(runtime, ObjectOf(entry.members), member);
    }
    PutNamed(runtime, entry.named_members, spelling, member);
  }

  // EnumIndex counts on serial numbers without gaps.
  if (!is_flag) {
    for (const Word member : ItemsOf(entry.members))
      ItemsOf(member)[0] = NextInstanceSerial(runtime);
  }
  const Word init = FindInClass(runtime, type, std::string_view("__init__"));
  if (init == kUnset) return;
  for (const Word member : ItemsOf(entry.members)) {
    const Word value = ValueOfEnumMember(member);
    const bool is_spread = Is(value, Object::Kind::kTuple);
    CallWithArguments(runtime, init,
                      {member, is_spread ? ItemsOf(value) : std::span<const Word>(&value, 1)});
  }
}

size_t EnumIndex(const Runtime& runtime, Word member) {
  const Word first = EnumMembers(runtime, ObjectOf(member).subclass)[0];
  return static_cast<size_t>(SmallValue(ItemsOf(member)[0] - ItemsOf(first)[0]));
}

Word MakeEnumFromNames(Runtime& runtime, Class base, Word name, Word names, Word start) {
  Object& body = runtime.heap.New(Object::Kind::kList, 0);
  const auto add = [&](Word member, Word value) {
    member = InternName(runtime, ToUtf8(ExpectText(runtime, member, "the name of a member")));
    for (const Word word : {member, value, kFalse}) Append(runtime, body, word);
  };
  if (Is(names, Object::Kind::kDict)) {
    ForEachEntry(names, add);
  } else {
    Word next = start == kUnset ? Small(1) : ExpectInt(runtime, start, "start");
    for (const Word item : ItemsOf(ListOfNames(runtime, names))) {
      if (IsListOrTuple(item) && ObjectOf(item).size == 2) {
        add(ItemsOf(item)[0], ItemsOf(item)[1]);
        continue;
      }
      add(item, base == Class::kStrEnum ? NewRecord(runtime, Class::kAuto, {kUnset}) : next);
      next = Add(runtime, next, base >= Class::kFlag ? next : Small(1));
    }
  }
  if (NameIs(name, "State")) throw Fault("State must be defined by a class statement");
  return MakeClass(runtime, name, NewTuple(runtime, {WordOf(base)}), WordOf(body));
}

Word EnumMemberWithValue(Runtime& runtime, Class type, const CallArguments& given) {
  const bool is_named = given.names.size() == 1 && NameIs(given.names[0], "value");
  if (given.count() + given.names.size() != 1 || (given.count() == 0 && !is_named)) {
    throw Fault(
        fmt::format("{} takes one argument, the value of a member", ClassName(runtime, type)));
  }
  const Word value = is_named ? given.values[0] : given[0];
  if (ClassOf(runtime, value) == type) return value;
  if (IsFlagClass(runtime, type)) return FlagWithValue(runtime, type, value);
  const Word member = FindEnumMember(runtime, EnumMembers(runtime, type), value);
  if (member != kUnset) return member;
  throw Fault::Raised("ValueError",
                      fmt::format("{} has no member with the value {}", ClassName(runtime, type),
                                  ReprForMessage(runtime, value)));
}

void RequireUniqueMembers(const Runtime& runtime, Class type) {
  const std::span<const Word> named = ItemsOf(EntryOfClass(runtime, type).named_members);
  for (size_t i = 0; i < named.size(); i += 2) {
    const Word first_name = AttributesOf(named[i + 1])[1];
    if (first_name == named[i]) continue;
    throw Fault(fmt::format("{} is @unique, but {} has the value of {}", ClassName(runtime, type),
                            Quote(ToUtf8(named[i])), Quote(ToUtf8(first_name))));
  }
}

}  // namespace zermelo::rules
