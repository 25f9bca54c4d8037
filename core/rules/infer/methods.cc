#include "core/rules/infer/methods.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// What a Routine takes after the owner, and what it gives.
enum class Takes { kNothing, kItem, kIndexOrLast, kTexts };
enum class Gives { kNone, kInt, kText, kItem };

struct RoutineMethod {
  Kind owner;
  std::string_view name;
  Routine routine;
  Takes takes;
  Gives gives;
  bool changes_owner = false;
};

constexpr auto kRoutineMethods = std::to_array<RoutineMethod>({
    {Kind::kInt, "bit_length", Routine::kBitLength, Takes::kNothing, Gives::kInt},
    {Kind::kInt, "bit_count", Routine::kBitCount, Takes::kNothing, Gives::kInt},
    {Kind::kList, "append", Routine::kAppend, Takes::kItem, Gives::kNone, true},
    {Kind::kList, "pop", Routine::kPop, Takes::kIndexOrLast, Gives::kItem, true},
    {Kind::kText, "join", Routine::kJoin, Takes::kTexts, Gives::kText},
});

// What to write instead of a method that Python has.
constexpr auto kMissingMethods =
    std::to_array<std::tuple<Kind, std::string_view, std::string_view>>({
        {Kind::kSet, "add", "s = s | {x}"},
        {Kind::kSet, "remove", "s = s - {x}"},
        {Kind::kSet, "discard", "s = s - {x}"},
        {Kind::kSet, "pop", "x = min(s), then s = s - {x}"},
        {Kind::kSet, "update", "s = s | set(more)"},
        {Kind::kSet, "union", "a | b"},
        {Kind::kSet, "intersection", "a & b"},
        {Kind::kSet, "difference", "a - b"},
        {Kind::kSet, "symmetric_difference", "a ^ b"},
        {Kind::kSet, "issubset", "a <= b"},
        {Kind::kSet, "issuperset", "a >= b"},
        {Kind::kSet, "isdisjoint", "not a & b"},
        {Kind::kList, "sort", "items = sorted(items)"},
        {Kind::kList, "reverse", "items = items[::-1]"},
        {Kind::kList, "extend", "items += more"},
        {Kind::kList, "insert", "items = items[:i] + [x] + items[i:]"},
        {Kind::kList, "remove", "items.pop(items.index(x))"},
        {Kind::kList, "clear", "items = []"},
        {Kind::kTuple, "append", "items = items + (x,), or use a list"},
        {Kind::kText, "format", "an f-string"},
        {Kind::kText, "zfill", "f\"{n:05}\""},
        {Kind::kText, "rjust", "f\"{text:>5}\""},
        {Kind::kText, "ljust", "f\"{text:<5}\""},
        {Kind::kText, "center", "f\"{text:^5}\""},
        {Kind::kText, "find", "text.index(part) if part in text else -1"},
        {Kind::kText, "startswith", "text[:len(part)] == part"},
        {Kind::kText, "endswith", "text[-len(part):] == part"},
        {Kind::kText, "isdigit", "all(c in \"0123456789\" for c in text)"},
        {Kind::kText, "replace", "\"\".join(new if c == old else c for c in text)"},
        {Kind::kText, "split", "a list in the first place, or a loop over the characters"},
        {Kind::kState, "_replace", "move(label, field=value), or State(...) with every field"},
    });

std::string MethodPrefix(Kind owner) { return fmt::format("_{}_method_", Shape{owner}.ToString()); }

std::string MissingMethod(Kind owner, const std::string& name) {
  const std::string cause = fmt::format("{} has no method .{}", Shape{owner}.ToString(), name);
  for (const auto& [kind, missing, advice] : kMissingMethods) {
    if (kind == owner && missing == name) return fmt::format("{}; write {}", cause, advice);
  }
  if (owner == Kind::kState) return cause + "; a field is read without round brackets";
  std::vector<std::string> names;
  for (const RoutineMethod& method : kRoutineMethods) {
    if (method.owner == owner) names.emplace_back(method.name);
  }
  const std::string prefix = MethodPrefix(owner);
  for (const Node& def : Prelude().tree.children) {
    if (def.text.starts_with(prefix)) names.push_back(def.text.substr(prefix.size()));
  }
  return fmt::format("{}; it has {}", cause, JoinWords(names));
}

// Whether the call reads bin(x).count("1"), which is how many people count bits.
bool CountsOnes(const Node& call) {
  const Node& owner = call[0][0];
  return call[0].text == "count" && call.children.size() == 2 && call[1].kind == Syntax::kText &&
         call[1].text == "1" && owner.kind == Syntax::kCall && owner[0].IsName("bin") &&
         owner.children.size() == 2 && owner[1].kind != Syntax::kStar &&
         owner[1].kind != Syntax::kKeyword;
}

Value CallPreludeMethod(Checker& c, const Def& def, const Node& call, const Value& owner) {
  const std::string& name = call[0].text;
  Arguments arguments = CheckArguments(c, call);
  Values& values = arguments.positional;
  if (name == "index" && values.size() > 1) {
    c.Fail("index takes no start or end; write start + items[start:end].index(x)");
  }
  const std::span<const Node> parameters = std::span(def.parameters()).subspan(1);
  const auto needed =
      std::ranges::count_if(parameters, [](const Node& one) { return one[0].absent(); });
  CheckArgumentCount(c, name, arguments, needed, parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (i == values.size()) values.push_back(CheckLiteral(c, parameters[i][0]));
    if (parameters[i].text != "iterable") values[i] = Solid(c, values[i]);
  }
  values.insert(values.begin(), owner);
  return CallDef(c, def, values, /*is_builtin=*/true);
}

Value Texts(Checker& c, std::string_view method, const Value& iterable) {
  Value texts = AsList(c, iterable);
  if (texts.is_never()) return texts;
  if (const Type item = texts.type.item->type();
      item.kind != Kind::kText && item.kind != Kind::kNever) {
    c.Fail(fmt::format("{} needs strings, not {}; write str(x) for x in ...", method,
                       c.types.Name(item)));
  }
  return texts;
}

Value CallRoutineMethod(Checker& c, const RoutineMethod& method, const Node& call,
                        const Value& owner) {
  const Arguments arguments = CheckArguments(c, call);
  const size_t most = method.takes == Takes::kNothing ? 0 : 1;
  CheckArgumentCount(c, method.name, arguments, method.takes == Takes::kIndexOrLast ? 0 : most,
                     most);
  Values values = {owner};
  for (const Value& given : arguments.positional) {
    values.push_back(method.takes == Takes::kTexts ? Texts(c, method.name, given)
                                                   : Solid(c, given));
  }
  if (method.takes == Takes::kTexts && values[1].is_never()) return Never(c);
  if (method.changes_owner) RefuseShared(c, call[0][0]);
  if (method.takes == Takes::kItem) Widen(c, *owner.type.item, values[1].type, "a list's items");
  if (method.takes == Takes::kIndexOrLast) {
    if (values.size() == 1) values.push_back(Int(c, -1));
    values[1] = Expect(c, Kind::kInt, values[1], "an index");
  }
  Type result{method.gives == Gives::kText ? Kind::kText : Kind::kInt};
  if (method.gives == Gives::kNone) result = {Kind::kNever, true};
  if (method.gives == Gives::kItem) result = owner.type.item->type();
  return Run(c, result, method.routine, values);
}

}  // namespace

bool IsCalledOnlyForItsEffect(std::string_view name) {
  return std::ranges::any_of(kRoutineMethods, [&](const RoutineMethod& method) {
    return method.name == name && method.gives == Gives::kNone;
  });
}

Value CheckMethodCall(Checker& c, const Node& call) {
  const Node& callee = call[0];
  const Visit visit(c, callee);
  if (CountsOnes(call) && c.file.FindDef("bin") == nullptr && !c.file.imports.contains("bin")) {
    return CallPrelude(c, "_ones_of_bin", {Check(c, callee[0][1])});
  }
  const Value owner = Unwrap(c, Check(c, callee[0]));
  if (owner.is_never()) return Never(c);
  const Kind kind = owner.type.is_int() ? Kind::kInt : owner.kind();
  for (const RoutineMethod& method : kRoutineMethods) {
    if (method.owner == kind && method.name == callee.text)
      return CallRoutineMethod(c, method, call, owner);
  }
  const Def* def = Prelude().FindDef(MethodPrefix(kind) + callee.text);
  if (def == nullptr) c.Fail(MissingMethod(kind, callee.text));
  return CallPreludeMethod(c, *def, call, owner);
}

}  // namespace zermelo::rules::infer
