// Lowers calls of methods.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

struct Method {
  Kind owner;
  std::string_view name;
  size_t least, most;  // Arguments.
};

constexpr auto kMethods = std::to_array<Method>({
    {Kind::kInt, "bit_length", 0, 0},
    {Kind::kInt, "bit_count", 0, 0},
    {Kind::kList, "append", 1, 1},
    {Kind::kList, "pop", 0, 1},
    {Kind::kList, "copy", 0, 0},
    {Kind::kList, "count", 1, 1},
    {Kind::kList, "index", 1, 1},
    {Kind::kTuple, "count", 1, 1},
    {Kind::kTuple, "index", 1, 1},
    {Kind::kRange, "count", 1, 1},
    {Kind::kRange, "index", 1, 1},
    {Kind::kSet, "copy", 0, 0},
    {Kind::kText, "join", 1, 1},
    {Kind::kText, "count", 1, 1},
    {Kind::kText, "index", 1, 1},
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

std::string MissingMethod(Kind owner, const std::string& name) {
  const std::string cause = fmt::format("{} has no method .{}", Shape{owner}.ToString(), name);
  for (const auto& [kind, missing, advice] : kMissingMethods) {
    if (kind == owner && missing == name) return fmt::format("{}; write {}", cause, advice);
  }
  if (owner == Kind::kState) return cause + "; a field is read without round brackets";
  std::vector<std::string> names;
  for (const Method& method : kMethods) {
    if (method.owner == owner) names.emplace_back(method.name);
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

}  // namespace

Operand Lowering::CallMethod(const Node& call) {
  const Node& callee = call[0];
  const Visit visit(*this, callee);
  const std::string& name = callee.text;
  if (CountsOnes(call) && file_.FindDef("bin") == nullptr && !file_.imports.contains("bin")) {
    return CallPrelude("_ones_of_bin", {Value(callee[0][1])});
  }
  const Operand owner = Unwrap(Value(callee[0]));
  if (owner.is_never()) return Never();
  const Kind kind = owner.type.is_int() ? Kind::kInt : owner.kind();
  const auto* method = std::ranges::find_if(
      kMethods, [&](const Method& known) { return known.owner == kind && known.name == name; });
  if (method == kMethods.end()) Fail(MissingMethod(kind, name));
  Arguments arguments = ArgumentsOf(call);
  if (name == "index" && arguments.positional.size() > 1) {
    Fail("index takes no start or end; write start + items[start:end].index(x)");
  }
  CheckArguments(name, arguments, method->least, method->most);
  if (name == "copy") return kind == Kind::kSet ? owner : Collect(owner);
  if (kind == Kind::kInt) {
    return Run({Kind::kInt}, name == "bit_length" ? Routine::kBitLength : Routine::kBitCount,
               {owner});
  }
  if (name == "join") {
    const Operand texts = AsList(arguments.positional[0]);
    if (texts.is_never()) return Never();
    if (const Type item = texts.type.item->type();
        item.kind != Kind::kText && item.kind != Kind::kNever) {
      Fail(fmt::format("join needs strings, not {}; write str(x) for x in ...", types_.Name(item)));
    }
    return Run({Kind::kText}, Routine::kJoin, {owner, texts});
  }
  for (Operand& argument : arguments.positional) argument = Solid(argument);
  if (name == "count" || name == "index") return Search(name, owner, arguments.positional[0]);
  RefuseShared(callee[0]);
  return ChangeList(name, owner, arguments.positional);
}

// append or pop.
Operand Lowering::ChangeList(const std::string& method, const Operand& list,
                             const Operands& arguments) {
  if (method == "pop") {
    return Run(list.type.item->type(), Routine::kPop,
               {list, arguments.empty() ? Int(-1) : Expect(Kind::kInt, arguments[0], "an index")});
  }
  Widen(*list.type.item, arguments[0].type, "a list's items");
  return Run(None().type, Routine::kAppend, {list, arguments[0]});
}

// count, index, or "find", which gives -1 where index fails.
Operand Lowering::Search(const std::string& method, const Operand& whole, const Operand& wanted) {
  const bool counts = method == "count";
  Operand found;
  if (whole.kind() == Kind::kText) {
    found = Run({Kind::kInt}, counts ? Routine::kCountText : Routine::kFindText,
                {whole, Expect(Kind::kText, wanted, "what is looked for in a string")});
  } else {
    const Operand list = AsList(whole);
    CheckComparable(wanted.type, list.type.item->type());
    found = Run({Kind::kInt}, counts ? Routine::kCount : Routine::kFind, {list, wanted});
  }
  if (method == "index") {
    Emit({.op = Op::kRefuse,
          .b = found.reg,
          .c = Int(-1).reg,
          .d = Text("index does not find the item; test with 'in' first").reg});
  }
  return found;
}

}  // namespace zermelo::rules
