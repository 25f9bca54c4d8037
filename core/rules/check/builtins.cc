// Lowers the built-in functions that the prelude cannot express.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

// A built-in that is one routine, whose arguments are all of one kind.
struct Signature {
  std::string_view name;
  Routine routine;
  size_t count;
  Kind takes, gives;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"isqrt", Routine::kIsqrt, 1, Kind::kInt, Kind::kInt},
    {"comb", Routine::kComb, 2, Kind::kInt, Kind::kInt},
    {"factorial", Routine::kFactorial, 1, Kind::kInt, Kind::kInt},
    {"is_prime", Routine::kIsPrime, 1, Kind::kInt, Kind::kBool},
    {"chr", Routine::kChr, 1, Kind::kInt, Kind::kText},
    {"ord", Routine::kOrd, 1, Kind::kText, Kind::kInt},
    {"_set_sum", Routine::kSetSum, 1, Kind::kSet, Kind::kInt},
    {"_gcd", Routine::kGcd, 2, Kind::kInt, Kind::kInt},
    {"_lcm", Routine::kLcm, 2, Kind::kInt, Kind::kInt},
    {"_pow_mod", Routine::kPowerMod, 3, Kind::kInt, Kind::kInt},
});

constexpr size_t kAnyNumber = ~size_t{0};

}  // namespace

const NameMap<Lowering::Builtin>& Lowering::Builtins() {
  static const NameMap<Builtin>& builtins = *[] {
    auto* table =
        new NameMap<Builtin>{{"bool", &Lowering::Convert},      {"list", &Lowering::Convert},
                             {"set", &Lowering::Convert},       {"str", &Lowering::Convert},
                             {"tuple", &Lowering::Convert},     {"int", &Lowering::ToInt},
                             {"len", &Lowering::Length},        {"range", &Lowering::Range},
                             {"reversed", &Lowering::Reversed}, {"min", &Lowering::Extreme},
                             {"max", &Lowering::Extreme},       {"gcd", &Lowering::GcdOrLcm},
                             {"lcm", &Lowering::GcdOrLcm},      {"zip", &Lowering::Zip},
                             {"product", &Lowering::Product},   {"put", &Lowering::Put},
                             {"_sort", &Lowering::SortInPlace}, {"State", &Lowering::MakeState},
                             {"move", &Lowering::MakeMove},     {"frozenset", &Lowering::Convert}};
    for (const Signature& signature : kSignatures)
      table->emplace(signature.name, &Lowering::CallRoutine);
    return table;
  }();
  return builtins;
}

std::vector<std::string> Lowering::BuiltinNames() {
  std::vector<std::string> names = {"parts"};
  for (const auto& entry : Builtins()) names.push_back(entry.first);
  for (const auto& entry : Prelude().defs) names.push_back(entry.first);
  std::erase_if(names, [](const std::string& name) { return name[0] == '_'; });
  return names;
}

Operand Lowering::CallBuiltin(const std::string& name, const Node& call) {
  if (name == "parts") return MakeParts(call);
  if (name[0] != '_' || frame().is_builtin) {
    if (const Def* def = Prelude().FindDef(name)) {
      Operands values = Match(*def, ArgumentsOf(call, def), /*is_builtin=*/true);
      if (name == "combinations" || name == "permutations") values[0] = Collect(values[0]);
      if (name == "sum" && !values[0].stream && values[0].kind() == Kind::kSet)
        return CallPrelude("_sum_of_set", values);
      return CallDef(*def, std::move(values), /*is_builtin=*/true);
    }
    if (const auto builtin = Builtins().find(name); builtin != Builtins().end()) {
      Arguments arguments = ArgumentsOf(call);
      if (std::ranges::any_of(arguments.positional, &Operand::is_never)) return Never();
      return (this->*builtin->second)(name, arguments);
    }
  }
  if (LocalName(name) || file_.variables.contains(name)) {
    Fail(fmt::format("{} is a value, not a function; write [i] to index, or * to multiply",
                     Quote(name)));
  }
  FailUnknown(name);
}

// Any keywords that are allowed have been taken.
void Lowering::CheckArguments(std::string_view name, const Arguments& arguments, size_t least,
                              size_t most) {
  if (arguments.spread) Fail(fmt::format("{} cannot be given '*'; list its arguments", name));
  if (!arguments.keywords.empty()) {
    Fail(fmt::format("{} has no argument {}", name, Quote(arguments.keywords[0].first->text)));
  }
  if (const size_t count = arguments.positional.size(); count < least || count > most) {
    const size_t bound = count < least ? least : most;
    const std::string_view side = count < least ? "at least " : "at most ";
    Fail(fmt::format("{} takes {}{} argument{}, but is given {}", name, least == most ? "" : side,
                     bound, bound == 1 ? "" : "s", count));
  }
}

Operand Lowering::CallRoutine(std::string_view name, Arguments& arguments) {
  const Signature& signature = *std::ranges::find(kSignatures, name, &Signature::name);
  CheckArguments(name, arguments, signature.count, signature.count);
  const std::string what =
      name[0] == '_' ? "each argument" : fmt::format("the argument of {}", name);
  for (Operand& argument : arguments.positional) argument = Expect(signature.takes, argument, what);
  return Run({signature.gives}, signature.routine, arguments.positional);
}

// bool, frozenset, list, set, str and tuple.
Operand Lowering::Convert(std::string_view name, Arguments& arguments) {
  CheckArguments(name, arguments, 0, 1);
  if (name == "frozenset") name = "set";
  const bool is_empty = arguments.positional.empty();
  if (is_empty && name == "str") return Text("");
  if (is_empty && name == "set") return Constant(0, {Kind::kSet});
  Operand value = is_empty ? Tuple({}) : arguments.positional[0];
  if (name == "str") return Written(Solid(value));
  if (name == "set") return AsSet(value);
  if (name == "list") return Collect(value);
  if (name == "tuple")
    return value.kind() == Kind::kTuple ? Unwrap(value) : Collect(value, Object::Kind::kTuple);
  CheckTruthVaries(value);
  return Test([&](Label is_false) { Jump(is_false, Op::kJumpIfFalse, Box(value)); });
}

Operand Lowering::ToInt(std::string_view name, Arguments& arguments) {
  if (std::optional<Operand> base = arguments.TakeKeyword("base"))
    arguments.positional.push_back(*base);
  CheckArguments(name, arguments, 0, 2);
  if (arguments.positional.empty()) return Int(0);
  Operand value = Unwrap(Solid(arguments.positional[0]));
  const bool has_base = arguments.positional.size() == 2;
  if (has_base && arguments.positional[1].constant == 0) {
    Fail("int cannot guess the base; write it out, as in int(text, 16)");
  }
  if (value.type.is_int() && !has_base) {
    value.type.kind = Kind::kInt;
    return value;
  }
  return Run({Kind::kInt}, Routine::kParseInt,
             {Expect(Kind::kText, value, "what int reads"),
              has_base ? Expect(Kind::kInt, arguments.positional[1], "the base") : Int(10)});
}

Operand Lowering::Length(std::string_view name, Arguments& arguments) {
  CheckArguments(name, arguments, 1, 1);
  const Operand items = Unwrap(arguments.positional[0]);
  if (items.stream) Fail("a generator has no length; write sum(1 for x in ...), or make it a list");
  switch (items.kind()) {
    case Kind::kNever:
      return Never();
    case Kind::kTuple:
      return Int(std::ssize(*items.type.members));
    case Kind::kList:
    case Kind::kText:
      return Produce({Kind::kInt}, Op::kLength, Box(items));
    case Kind::kSet:
      return Run({Kind::kInt}, Routine::kSetSize, {items});
    case Kind::kRange:
      return Run({Kind::kInt}, Routine::kRangeLength, Members(items));
    default:
      Fail(fmt::format("{} has no length", NameOf(items)));
  }
}

Operand Lowering::Range(std::string_view name, Arguments& arguments) {
  CheckArguments(name, arguments, 1, 3);
  Operands ends;
  if (arguments.positional.size() == 1) ends.push_back(Int(0));
  for (const Operand& end : arguments.positional)
    ends.push_back(Expect(Kind::kInt, end, "an argument of range"));
  if (ends.size() == 2) ends.push_back(Int(1));
  if (ends[2].constant.value_or(0) == 0) {
    Emit({.op = Op::kRefuse,
          .b = ends[2].reg,
          .c = Int(0).reg,
          .d = Text("the step of a range cannot be zero").reg});
  }
  return InPieces({Kind::kRange}, ends);
}

Operand Lowering::Reversed(std::string_view name, Arguments& arguments) {
  CheckArguments(name, arguments, 1, 1);
  const Operand items = Unwrap(arguments.positional[0]);
  const bool is_indexed = items.kind() == Kind::kRange || items.kind() == Kind::kText;
  Arguments indexed{{is_indexed ? items : AsList(items)}};
  return CallPrelude("_reversed", {indexed.positional[0], Length(name, indexed)});
}

// min and max.
Operand Lowering::Extreme(std::string_view name, Arguments& arguments) {
  const std::optional<Operand> fallback = arguments.TakeKeyword("default");
  if (arguments.spread) arguments.positional = {*std::exchange(arguments.spread, std::nullopt)};
  if (fallback && arguments.positional.size() > 1) {
    Fail(fmt::format(
        "default= is for a list that may be empty; drop it, or write {}([a, b], default=c)", name));
  }
  CheckArguments(name, arguments, 1, kAnyNumber);
  const Operands& given = arguments.positional;
  if (fallback) return CallPrelude(fmt::format("_{}_or", name), {given[0], *fallback});
  if (given.size() == 1) return CallPrelude(fmt::format("_{}", name), given);
  Operand best = Solid(given[0]);
  for (size_t i = 1; i < given.size(); ++i) {
    best = CallPrelude(fmt::format("_{}_of", name), {best, Solid(given[i])});
  }
  return best;
}

Operand Lowering::GcdOrLcm(std::string_view name, Arguments& arguments) {
  if (arguments.positional.size() == 2) return CallRoutine(fmt::format("_{}", name), arguments);
  const Operand all =
      std::exchange(arguments.spread, std::nullopt).value_or(Tuple(arguments.positional));
  CheckArguments(name, arguments, 0, kAnyNumber);
  for (const Operand& number : arguments.positional) Expect(Kind::kInt, number, "each argument");
  return CallPrelude(fmt::format("_{}_all", name), {all});
}

Operand Lowering::Put(std::string_view name, Arguments& arguments) {
  for (const std::string_view parameter : {"items", "i", "x"}) {
    if (std::optional<Operand> value = arguments.TakeKeyword(parameter))
      arguments.positional.push_back(*value);
  }
  CheckArguments(name, arguments, 3, 3);
  const Operand list = AsList(arguments.positional[0]);
  if (list.is_never()) return Never();
  const Operand item = Solid(arguments.positional[2]);
  return Run(NewList(std::array{list.type.item->type(), item.type}), Routine::kPut,
             {list, Expect(Kind::kInt, arguments.positional[1], "an index"), item});
}

Operand Lowering::SortInPlace(std::string_view /*name*/, Arguments& arguments) {
  const Type& list = arguments.positional[0].type;
  CheckOrdered(list.item->type());
  return Run(list, Routine::kSort, arguments.positional);
}

}  // namespace zermelo::rules
