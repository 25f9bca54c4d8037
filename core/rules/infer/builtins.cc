#include "core/rules/infer/builtins.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/infer.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/primitives.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"
#include "core/rules/runtime/library/library.h"

namespace zermelo::rules::infer {
namespace {

struct NamedClass {
  std::string_view name;
  Class type;
};

// `raise` and `except` go by the names of exceptions, so their classes are only ever bases.
constexpr auto kNamedClasses =
    std::to_array<NamedClass>({{"object", Class::kObject},
                               {"Exception", Class::kObject},
                               {"ValueError", Class::kObject},
                               {"RuntimeError", Class::kObject},
                               {"IndexError", Class::kObject},
                               {"KeyError", Class::kObject},
                               {"type", Class::kType},
                               {"bool", Class::kBool},
                               {"int", Class::kInt},
                               {"float", Class::kFloat},
                               {"complex", Class::kComplex},
                               {"_fractions_Fraction", Class::kFraction},
                               {"str", Class::kStr},
                               {"list", Class::kList},
                               {"tuple", Class::kTuple},
                               {"range", Class::kRange},
                               {"set", Class::kSet},
                               {"frozenset", Class::kFrozenSet},
                               {"dict", Class::kDict},
                               {"_collections_deque", Class::kDeque},
                               {"_collections_Counter", Class::kCounter},
                               {"_collections_defaultdict", Class::kDefaultDict},
                               {"_typing_NamedTuple", Class::kNamedTuple},
                               {"_enum_Enum", Class::kEnum},
                               {"_enum_IntEnum", Class::kIntEnum},
                               {"_enum_StrEnum", Class::kStrEnum},
                               {"_enum_Flag", Class::kFlag},
                               {"_enum_IntFlag", Class::kIntFlag},
                               {"_random_Random", Class::kRandom},
                               {"_re_Pattern", Class::kPattern},
                               {"_re_Match", Class::kMatch},
                               {"_generator", Class::kGenerator},
                               {"_zermelo_Outcome", Class::kOutcome},
                               {"_zermelo_Move", Class::kMove},
                               {"_zermelo_Score", Class::kScore}});

// These have no other definition.
constexpr auto kSpecialForms = std::to_array<std::string_view>(
    {"param", "parts", "super", "_is_int", "__name__", "NotImplemented"});

const NamedClass* FindNamedClass(std::string_view name) {
  const auto* found = std::ranges::find(kNamedClasses, name, &NamedClass::name);
  return found == kNamedClasses.end() ? nullptr : found;
}

Value Super(Checker& c, const Binding& builtin) {
  const Def* method = c.frame().def;
  if (builtin.index == 0 || method == nullptr || method->parameters.empty())
    c.Fail("super() belongs in a method");
  const Value self =
      ReadName(c, {Scope::kLocal, 0, method->parameters[0]->text, nullptr, method->node});
  return CallValue(c, BuiltinAsValue(c, "_super"),
                   {{ReadGlobal(c, builtin.index, "the class"), self}});
}

}  // namespace

Universe Builtins() {
  static const std::vector<std::string>& names = *[] {
    auto* all = new std::vector<std::string>(PrimitiveNames());
    all->insert(all->end(), kSpecialForms.begin(), kSpecialForms.end());
    for (const auto& entry : Prelude().defs) all->push_back(entry.first);
    for (const NamedClass& named : kNamedClasses) all->emplace_back(named.name);
    for (const Builtin& builtin : Library()) {
      const bool is_class = std::ranges::any_of(kNamedClasses, [&](const NamedClass& named) {
        return SpokenName(named.name, /*is_builtin=*/true) == builtin.name;
      });
      if (builtin.name.find('.') == std::string_view::npos && !is_class)
        all->emplace_back(builtin.name);
    }
    std::ranges::sort(*all);
    all->erase(std::ranges::unique(*all).begin(), all->end());
    return all;
  }();
  return names;
}

Value CallBuiltin(Checker& c, const Binding& builtin, const Node& call) {
  const std::string_view name = builtin.name;
  if (name == "parts") return MakeParts(c, call);
  if (name == "super") return Super(c, builtin);
  return CallBuiltinWith(
      c, name, CheckArguments(c, call, HasPrimitive(name) ? nullptr : Prelude().FindDef(name)));
}

Value CallBuiltinWith(Checker& c, std::string_view name, Arguments arguments) {
  if (std::ranges::any_of(arguments.positional, &Value::is_never)) return Never(c);
  if (HasPrimitive(name)) {
    if (const std::optional<Value> value = CallPrimitive(c, name, arguments)) return *value;
  }
  const Def* def = Prelude().FindDef(name);
  if (def != nullptr && !name.starts_with("_constant_"))
    return CallWithArguments(c, *def, arguments, /*is_builtin=*/true);
  if (FindNamedClass(name) != nullptr && name != "type") {
    for (Value& argument : arguments.positional) argument = Drained(c, argument);
  }
  const Word function = FindBuiltin(name);
  return CallValue(c, BuiltinAsValue(c, name), arguments,
                   function == kUnset ? Kind::kMixed : Library()[NumberOf(function)].gives);
}

Value BuiltinAsValue(Checker& c, std::string_view name) {
  if (const NamedClass* named = FindNamedClass(name))
    return Constant(c, WordOf(named->type), {Kind::kMixed});
  if (const Def* def = Prelude().FindDef(name)) {
    return name.starts_with("_constant_") ? CallDef(c, *def, {}, /*is_builtin=*/true)
                                          : FunctionAsValue(c, *def, /*is_builtin=*/true);
  }
  if (const Word function = FindBuiltin(name); function != kUnset)
    return Constant(c, function, {Kind::kMixed});
  if (name == "__name__") return Text(c, "rules");
  if (name == "NotImplemented") return Constant(c, kNotImplemented, {Kind::kMixed});
  if (name == "param") {
    c.Fail(
        "param stands only at the top level, as the whole right-hand side of name = param(default, "
        "\"help\"); work on the value in a later line");
  }
  c.Fail(fmt::format("{0} can only be called; write a lambda that calls it", name));
}

}  // namespace zermelo::rules::infer
