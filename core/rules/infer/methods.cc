#include "core/rules/infer/methods.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"
#include "core/rules/runtime/library/library.h"

namespace zermelo::rules::infer {
namespace {

constexpr auto kChangingMethods = std::to_array<std::string_view>(
    {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"});
// Each of these uses a generator up before anything else, so a list does as well.
constexpr auto kDrainingMethods =
    std::to_array<std::string_view>({"join", "union", "intersection", "difference", "fromkeys"});

// Whether the call reads bin(x).count("1"), which is how many people count bits.
bool CountsOnes(const Node& call) {
  const Node& owner = call[0][0];
  return call[0].text == "count" && call.children.size() == 2 && call[1].kind == Syntax::kText &&
         call[1].text == "1" && owner.kind == Syntax::kCall && owner[0].IsName("bin") &&
         owner.children.size() == 2 && owner[1].kind != Syntax::kStar &&
         owner[1].kind != Syntax::kKeyword;
}

bool Suits(const Def& method, const Arguments& arguments) {
  const Parameters& takes = method.signature;
  const auto needed = std::ranges::count(takes.has_default, false);
  return CanMatch(method, arguments) && std::ssize(arguments.positional) >= needed &&
         arguments.positional.size() <= takes.positional;
}

// A method of a built-in class is spared being bound, and having its arguments matched.
Value CallMethod(Checker& c, const Value& owner, std::string_view name, const Arguments& arguments,
                 Kind gives) {
  const auto call = [&] { return CallValue(c, ReadAttribute(c, owner, name), arguments, gives); };
  const Values& given = arguments.positional;
  if (MethodsNamed(name) < 0 || !arguments.is_plain() || given.size() > 2) return call();
  if (name == "get" && !given.empty()) {
    const Values lookup = {owner, given[0], given.size() == 2 ? given[1] : None(c)};
    return UnlessUnset(c, Run(c, {Kind::kMixed}, Routine::kDictGet, lookup), call);
  }
  Values operands = {owner, Int(c, MethodsNamed(name)), Unset(c), Unset(c)};
  std::ranges::copy(given, operands.begin() + 2);
  const Value result = UnlessUnset(c, Run(c, {Kind::kMixed}, Routine::kCallMethod, operands), call);
  return gives == Kind::kMixed ? result : View(c, result, {gives});
}

}  // namespace

Value CheckMethodCall(Checker& c, const Node& call) {
  const Node& callee = call[0];
  const Visit visit(c, callee);
  if (CountsOnes(call) && c.BindingOf(callee[0][0])->scope == Scope::kBuiltin) {
    return CallPrelude(c, "_ones_of_bin", {Check(c, callee[0][1])});
  }
  const Value owner = Unwrap(c, Check(c, callee[0]));
  if (owner.is_never()) return Never(c);
  if (owner.kind() == Kind::kState && !IsOfStatesClass(c, callee.text) && callee.text != "turn")
    FieldIndex(c, callee);
  Arguments arguments = CheckArguments(c, call);
  if (owner.kind() == Kind::kList && std::ranges::count(kChangingMethods, callee.text) > 0)
    RefuseField(c, owner);
  const Kind kind = owner.type.is_int() ? Kind::kInt : owner.kind();
  Arguments with_owner = arguments;
  with_owner.positional.insert(with_owner.positional.begin(), owner);
  const Def* typed =
      Prelude().FindDef(fmt::format("_{}_method_{}", Shape{kind}.ToString(), callee.text));
  if (typed != nullptr && Suits(*typed, with_owner))
    return CallWithArguments(c, *typed, with_owner, /*is_builtin=*/true);
  if (std::ranges::count(kDrainingMethods, callee.text) > 0) {
    for (Value& argument : arguments.positional) argument = Drained(c, argument);
  }
  const Word of_text = kind == Kind::kText ? FindBuiltin("str." + callee.text) : kUnset;
  const Value result =
      CallMethod(c, owner, callee.text, arguments,
                 of_text == kUnset ? Kind::kMixed : Library()[NumberOf(of_text)].gives);
  return callee.text == "finditer" ? CallPrelude(c, "_after_finditer", {owner, result}) : result;
}

}  // namespace zermelo::rules::infer
