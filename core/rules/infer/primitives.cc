#include "core/rules/infer/primitives.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

using Result = std::optional<Value>;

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

    {"_bit_length", Routine::kBitLength, 1, Kind::kInt, Kind::kInt},
    {"_bit_count", Routine::kBitCount, 1, Kind::kInt, Kind::kInt},
    {"_gcd", Routine::kGcd, 2, Kind::kInt, Kind::kInt},
    {"_lcm", Routine::kLcm, 2, Kind::kInt, Kind::kInt},
    {"_pow_mod", Routine::kPowerMod, 3, Kind::kInt, Kind::kInt},
});

constexpr size_t kAnyNumber = ~size_t{0};

Result CallRoutine(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread) return std::nullopt;
  const Signature& signature = *std::ranges::find(kSignatures, name, &Signature::name);
  CheckArgumentCount(c, name, arguments, signature.count, signature.count);
  const std::string what =
      name[0] == '_' ? "each argument" : fmt::format("the argument of {}", name);
  for (Value& argument : arguments.positional)
    argument = Expect(c, signature.takes, argument, what);
  return Run(c, {signature.gives}, signature.routine, arguments.positional);
}

// bool, frozenset, list, set, str and tuple.
Result Convert(Checker& c, std::string_view name, Arguments& arguments) {
  if (!arguments.is_plain() || arguments.positional.size() > 1) return std::nullopt;
  const bool is_empty = arguments.positional.empty();
  if (is_empty && name == "str") return Text(c, "");
  if (is_empty && name.ends_with("set") && !NewSetType(c).is_any())
    return Constant(c, kEmptySet, NewSetType(c));
  const Value value = is_empty ? Tuple(c, {}) : arguments.positional[0];
  if (name == "str") return Written(c, Solid(c, value));
  if (name.ends_with("set"))
    return CollectSet(c, value, name == "set" ? Class::kSet : Class::kFrozenSet);
  if (name == "list") return Collect(c, value);
  if (name == "tuple")
    return value.kind() == Kind::kTuple ? Unwrap(c, value)
                                        : Collect(c, value, Object::Kind::kTuple);
  CheckTruthVaries(c, value);
  return TruthOf(c, AsTest(Solid(c, value)));
}

Result ToInt(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (!arguments.is_plain() || arguments.positional.size() != 1) return std::nullopt;
  const Value& value = arguments.positional[0];
  if (value.type.is_int()) return Expect(c, Kind::kInt, value, "");
  if (value.kind() != Kind::kText) return std::nullopt;
  return Run(c, {Kind::kInt}, Routine::kParseInt, {Unwrap(c, value), Int(c, 10)});
}

Result ToDict(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (!arguments.is_plain() || arguments.positional.size() != 1) return std::nullopt;
  return RunOnAnything(c, Routine::kDictFrom, {Drained(c, arguments.positional[0])});
}

Value LengthOf(Checker& c, const Value& container) {
  const Value items = Unwrap(c, Solid(c, container));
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
      return Run(c, {Kind::kInt}, Routine::kLengthOf, {items});
  }
}

Result Length(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 1, 1);
  return LengthOf(c, arguments.positional[0]);
}

Result Range(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread) return std::nullopt;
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

Result Reversed(Checker& c, std::string_view name, Arguments& arguments) {
  CheckArgumentCount(c, name, arguments, 1, 1);
  Value items = Unwrap(c, Solid(c, arguments.positional[0]));
  if (items.kind() == Kind::kTuple) {
    items = AsList(c, items);
  } else if (items.kind() != Kind::kRange && items.kind() != Kind::kText &&
             items.kind() != Kind::kList) {
    items = CallPrelude(c, "_indexable", {items});
  }
  const bool is_fixed = items.kind() == Kind::kRange || items.kind() == Kind::kText;
  return CallPrelude(c, is_fixed ? "_reversed" : "_reversed_list", {items, LengthOf(c, items)});
}

// min and max.
Result Extreme(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.named) return std::nullopt;
  const std::optional<Value> fallback = arguments.TakeKeyword("default");
  std::optional<Value> key = arguments.TakeKeyword("key");
  if (key && key->is_generator()) key = Solid(c, *key);
  if (arguments.spread) arguments.positional = {*std::exchange(arguments.spread, std::nullopt)};
  if (fallback && arguments.positional.size() > 1) {
    c.Fail(fmt::format(
        "default= is for a list that may be empty; drop it, or write {}([a, b], default=c)", name));
  }
  CheckArgumentCount(c, name, arguments, 1, kAnyNumber);
  const Values& given = arguments.positional;
  if (given.size() == 1 || key) {
    return CallPrelude(c, fmt::format("_{}", name),
                       {given.size() == 1 ? given[0] : Tuple(c, given), key.value_or(None(c)),
                        Tuple(c, fallback ? Values{*fallback} : Values())});
  }
  Value best = Solid(c, given[0]);
  for (size_t i = 1; i < given.size(); ++i)
    best = CallPrelude(c, fmt::format("_{}_of", name), {best, Solid(c, given[i])});
  return best;
}

Result GcdOrLcm(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread) return CallPrelude(c, fmt::format("_{}_all", name), {*arguments.spread});
  return arguments.positional.size() == 2 ? CallRoutine(c, fmt::format("_{}", name), arguments)
                                          : std::nullopt;
}

Result Sum(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  if (!arguments.is_plain() || arguments.positional.size() != 1 ||
      arguments.positional[0].kind() != Kind::kSet)
    return std::nullopt;
  return Run(c, {Kind::kInt}, Routine::kSetSum, {Unwrap(c, arguments.positional[0])});
}

// combinations and permutations are given a list of their own, made at the call.
Result Selections(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread || arguments.positional.empty()) return std::nullopt;
  arguments.positional[0] = Collect(c, arguments.positional[0]);
  return CallWithArguments(c, *Prelude().FindDef(name), arguments, /*is_builtin=*/true);
}

Result Put(Checker& c, std::string_view name, Arguments& arguments) {
  if (arguments.spread) return std::nullopt;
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

Result Print(Checker& c, std::string_view /*name*/, Arguments& /*arguments*/) { return None(c); }

// The rest are for the prelude, which gives a list first.

Result ChangeList(Checker& c, std::string_view name, Arguments& arguments) {
  const Values& given = arguments.positional;
  const Type& list = given[0].type;
  if (name == "_append") {
    AppendItem(c, given[0], Solid(c, given[1]));
    return None(c);
  }
  if (name == "_pop")
    return Run(c, list.item->type(), Routine::kPop,
               {given[0], Expect(c, Kind::kInt, given[1], "an index")});
  return Run(c, list, name == "_sort" ? Routine::kSort : Routine::kSortBy, given);
}

Result CountOrIndex(Checker& c, std::string_view name, Arguments& arguments) {
  Value found = Search(c, arguments.positional[0], arguments.positional[1], name == "_count");
  if (name == "_index") {
    Assert(
        c, AsTest(Compare(c, "!=", found, Int(c, -1))), Reason::kBadRules,
        [&] { return Text(c, "the item is not there; test with 'in' first"); }, "ValueError");
  }
  return found;
}

Result Join(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  return Run(c, {Kind::kText}, Routine::kJoin,
             {arguments.positional[0], AsList(c, arguments.positional[1])});
}

Result Whole(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  return Expect(c, Kind::kInt, arguments.positional[0], arguments.positional[1].node->text);
}

Result ItemsEqual(Checker& c, std::string_view /*name*/, Arguments& arguments) {
  const Value first = Solid(c, arguments.positional[0]);
  return CompareAsItems(c, first, Solid(c, arguments.positional[1]));
}

using Primitive = Result (*)(Checker&, std::string_view name, Arguments&);

const NameMap<Primitive>& Primitives() {
  static const NameMap<Primitive>& primitives = *[] {
    auto* table = new NameMap<Primitive>{{"bool", Convert},
                                         {"frozenset", Convert},
                                         {"list", Convert},
                                         {"set", Convert},
                                         {"str", Convert},
                                         {"tuple", Convert},
                                         {"dict", ToDict},
                                         {"int", ToInt},
                                         {"len", Length},
                                         {"range", Range},
                                         {"reversed", Reversed},
                                         {"min", Extreme},
                                         {"max", Extreme},
                                         {"gcd", GcdOrLcm},
                                         {"lcm", GcdOrLcm},
                                         {"sum", Sum},
                                         {"zip", Zip},
                                         {"product", Product},
                                         {"combinations", Selections},
                                         {"permutations", Selections},
                                         {"put", Put},
                                         {"print", Print},
                                         {"move", MakeMove},
                                         {"score", MakeScore},
                                         {"_append", ChangeList},
                                         {"_pop", ChangeList},
                                         {"_sort", ChangeList},
                                         {"_sort_by", ChangeList},
                                         {"_count", CountOrIndex},
                                         {"_index", CountOrIndex},
                                         {"_join", Join},
                                         {"_equal_as_items", ItemsEqual},
                                         {"_int", Whole}};
    for (const Signature& signature : kSignatures) table->emplace(signature.name, CallRoutine);
    return table;
  }();
  return primitives;
}

}  // namespace

std::vector<std::string> PrimitiveNames() {
  std::vector<std::string> names;
  for (const auto& entry : Primitives()) names.push_back(entry.first);
  return names;
}

bool HasPrimitive(std::string_view name) { return Primitives().contains(name); }

std::optional<Value> CallPrimitive(Checker& c, std::string_view name, Arguments& arguments) {
  return Primitives().find(name)->second(c, name, arguments);
}

}  // namespace zermelo::rules::infer
