#include "core/rules/infer/builtins.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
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

Value CallRoutine(Checker& c, std::string_view name, Arguments& arguments) {
  const Signature& signature = *std::ranges::find(kSignatures, name, &Signature::name);
  CheckArgumentCount(c, name, arguments, signature.count, signature.count);
  const std::string what =
      name[0] == '_' ? "each argument" : fmt::format("the argument of {}", name);
  for (Value& argument : arguments.positional)
    argument = Expect(c, signature.takes, argument, what);
  return Run(c, {signature.gives}, signature.routine, arguments.positional);
}

// bool, frozenset, list, set, str and tuple.
Value Convert(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 0, 1);
  if (name == "frozenset") name = "set";
  const bool is_empty = arguments.positional.empty();
  if (is_empty && name == "str") return Text(c, "");
  if (is_empty && name == "set") return Constant(c, 0, {Kind::kSet});
  const Value value = is_empty ? Tuple(c, {}) : arguments.positional[0];
  if (name == "str") return Written(c, Solid(c, value));
  if (name == "set") return AsSet(c, value);
  if (name == "list") return Collect(c, value);
  if (name == "tuple") {
    return value.kind() == Kind::kTuple ? Unwrap(c, value)
                                        : Collect(c, value, Object::Kind::kTuple);
  }
  CheckTruthVaries(c, value);
  return TruthOf(c, AsTest(Solid(c, value)));
}

Value ToInt(Checker& c, std::string_view name, Arguments& arguments) {
  if (std::optional<Value> base = arguments.TakeKeyword("base"))
    arguments.positional.push_back(*base);
  CheckArgumentCount(c, name, arguments, 0, 2);
  if (arguments.positional.empty()) return Int(c, 0);
  Value value = Unwrap(c, Solid(c, arguments.positional[0]));
  const bool has_base = arguments.positional.size() == 2;
  if (has_base && arguments.positional[1].constant == 0) {
    c.Fail("int cannot guess the base; write it out, as in int(text, 16)");
  }
  if (value.type.is_int() && !has_base) return View(c, value, {Kind::kInt});
  return Run(c, {Kind::kInt}, Routine::kParseInt,
             {Expect(c, Kind::kText, value, "what int reads"),
              has_base ? Expect(c, Kind::kInt, arguments.positional[1], "the base") : Int(c, 10)});
}

Value Length(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 1, 1);
  const Value items = Unwrap(c, arguments.positional[0]);
  if (items.is_generator())
    c.Fail("a generator has no length; write sum(1 for x in ...), or make it a list");
  switch (items.kind()) {
    case Kind::kNever:
      return Never(c);
    case Kind::kTuple:
      return Int(c, std::ssize(*items.type.members));
    case Kind::kList:
    case Kind::kText:
      return Add(c, {Operation::kLength, {Kind::kInt}}, {items});
    case Kind::kSet:
      return Run(c, {Kind::kInt}, Routine::kSetSize, {items});
    case Kind::kRange:
      return Run(c, {Kind::kInt}, Routine::kRangeLength, Members(c, items));
    default:
      c.Fail(fmt::format("{} has no length", c.NameOf(items)));
  }
}

Value Range(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 1, 3);
  Values ends;
  if (arguments.positional.size() == 1) ends.push_back(Int(c, 0));
  for (const Value& end : arguments.positional) {
    ends.push_back(Expect(c, Kind::kInt, end, "an argument of range"));
  }
  if (ends.size() == 2) ends.push_back(Int(c, 1));
  if (ends[2].constant.value_or(0) == 0) {
    Refuse(c, ends[2], Int(c, 0), "the step of a range cannot be zero");
  }
  return Record(c, Kind::kRange, ends);
}

Value Reversed(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 1, 1);
  const Value items = Unwrap(c, arguments.positional[0]);
  const bool is_indexed = items.kind() == Kind::kRange || items.kind() == Kind::kText;
  Arguments indexed{{is_indexed ? items : AsList(c, items)}};
  return CallPrelude(c, "_reversed", {indexed.positional[0], Length(c, name, indexed)});
}

// min and max.
Value Extreme(Checker& c, std::string_view name, Arguments& arguments) {
  const std::optional<Value> fallback = arguments.TakeKeyword("default");
  if (arguments.spread) arguments.positional = {*std::exchange(arguments.spread, std::nullopt)};
  if (fallback && arguments.positional.size() > 1) {
    c.Fail(fmt::format(
        "default= is for a list that may be empty; drop it, or write {}([a, b], default=c)", name));
  }
  CheckArgumentCount(c, name, arguments, 1, kAnyNumber);
  const Values& given = arguments.positional;
  if (fallback) return CallPrelude(c, fmt::format("_{}_or", name), {given[0], *fallback});
  if (given.size() == 1) return CallPrelude(c, fmt::format("_{}", name), given);
  Value best = Solid(c, given[0]);
  for (size_t i = 1; i < given.size(); ++i) {
    best = CallPrelude(c, fmt::format("_{}_of", name), {best, Solid(c, given[i])});
  }
  return best;
}

Value GcdOrLcm(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.positional.size() == 2) return CallRoutine(c, fmt::format("_{}", name), arguments);
  const Value all =
      std::exchange(arguments.spread, std::nullopt).value_or(Tuple(c, arguments.positional));
  CheckArgumentCount(c, name, arguments, 0, kAnyNumber);
  for (const Value& number : arguments.positional) Expect(c, Kind::kInt, number, "each argument");
  return CallPrelude(c, fmt::format("_{}_all", name), {all});
}

Value Put(Checker& c, std::string_view name, Arguments& arguments) {
  for (const std::string_view parameter : {"items", "i", "x"}) {
    if (std::optional<Value> value = arguments.TakeKeyword(parameter))
      arguments.positional.push_back(*value);
  }
  CheckArgumentCount(c, name, arguments, 3, 3);
  const Value list = AsList(c, arguments.positional[0]);
  if (list.is_never()) return Never(c);
  const Value item = Solid(c, arguments.positional[2]);
  return Run(c, NewListType(c, std::array{list.type.item->type(), item.type}), Routine::kPut,
             {list, Expect(c, Kind::kInt, arguments.positional[1], "an index"), item});
}

Value SortInPlace(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  const Type& list = arguments.positional[0].type;
  CheckOrdered(c, list.item->type());
  return Run(c, list, Routine::kSort, arguments.positional);
}

// The methods count and index.
Value CountOrIndex(Checker& c, std::string_view name, Arguments& arguments) {
  Value found = Search(c, arguments.positional[0], arguments.positional[1], name == "_count");
  if (name == "_index")
    Refuse(c, found, Int(c, -1), "index does not find the item; test with 'in' first");
  return found;
}

using Primitive = Value (*)(Checker&, std::string_view name, Arguments&);

const NameMap<Primitive>& Primitives() {
  static const NameMap<Primitive>& primitives = *[] {
    auto* table = new NameMap<Primitive>{
        {"bool", Convert},       {"frozenset", Convert}, {"list", Convert},
        {"set", Convert},        {"str", Convert},       {"tuple", Convert},
        {"int", ToInt},          {"len", Length},        {"range", Range},
        {"reversed", Reversed},  {"min", Extreme},       {"max", Extreme},
        {"gcd", GcdOrLcm},       {"lcm", GcdOrLcm},      {"zip", Zip},
        {"product", Product},    {"put", Put},           {"State", MakeState},
        {"move", MakeMove},      {"_sort", SortInPlace}, {"_count", CountOrIndex},
        {"_index", CountOrIndex}};
    for (const Signature& signature : kSignatures) table->emplace(signature.name, CallRoutine);
    return table;
  }();
  return primitives;
}

const std::vector<std::string>& NewBuiltinNames(bool only_public) {
  auto& names = *new std::vector<std::string>{"parts"};
  for (const auto& entry : Primitives()) names.push_back(entry.first);
  for (const auto& entry : Prelude().defs) names.push_back(entry.first);
  if (only_public) std::erase_if(names, [](const std::string& name) { return name[0] == '_'; });
  return names;
}

}  // namespace

Universe PublicBuiltins() {
  static const std::vector<std::string>& names = NewBuiltinNames(/*only_public=*/true);
  return names;
}

Universe AllBuiltins() {
  static const std::vector<std::string>& names = NewBuiltinNames(/*only_public=*/false);
  return names;
}

Value CallBuiltin(Checker& c, std::string_view name, const Node& call) {
  if (name == "parts") return MakeParts(c, call);
  if (const Def* def = Prelude().FindDef(name)) {
    Values values = MatchArguments(c, *def, CheckArguments(c, call, def), /*is_builtin=*/true);
    if (name == "combinations" || name == "permutations") values[0] = Collect(c, values[0]);
    if (name == "sum" && values[0].kind() == Kind::kSet)
      return CallPrelude(c, "_sum_of_set", values);
    return CallDef(c, *def, values, /*is_builtin=*/true);
  }
  Arguments arguments = CheckArguments(c, call);
  if (std::ranges::any_of(arguments.positional, &Value::is_never)) return Never(c);
  return Primitives().find(name)->second(c, name, arguments);
}

}  // namespace zermelo::rules::infer
