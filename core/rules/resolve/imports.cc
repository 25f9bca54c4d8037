#include "core/rules/resolve/imports.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/rules/ir/word.h"

namespace zermelo::rules {
namespace {

// These may be named without an import.
constexpr auto kEverPresentModules = std::to_array<std::string_view>({"math", "itertools"});

Binding BindPublic(Universe universe, std::string_view name) {
  if (const auto* outcome = std::ranges::find(kOutcomeNames, name);
      outcome != kOutcomeNames.end()) {
    return {Scope::kOutcome, static_cast<uint32_t>(outcome - kOutcomeNames.begin()), *outcome};
  }
  return name.starts_with('_') && name != "__name__" ? Binding{.name = name}
                                                     : BindBuiltin(universe, name);
}

Binding BindOwnMember(Universe universe, std::string_view module, std::string_view member) {
  const Binding function = BindBuiltin(universe, fmt::format("_{}_{}", module, member));
  if (function.scope == Scope::kBuiltin) return function;
  return BindBuiltin(universe, fmt::format("_constant_{}_{}", module, member));
}

}  // namespace

Binding BindBuiltin(Universe universe, std::string_view name) {
  const auto found = std::ranges::lower_bound(universe, name, std::less<>());
  return found != universe.end() && *found == name ? Binding{Scope::kBuiltin, 0, *found}
                                                   : Binding{.name = name};
}

Binding BindMember(Universe universe, std::string_view module, std::string_view member) {
  if (const Binding own = BindOwnMember(universe, module, member); own.scope == Scope::kBuiltin)
    return own;
  // What only annotations use needs no meaning of its own.
  if (module == "typing" || module == "abc") return BindBuiltin(universe, "object");
  return BindPublic(universe, member);
}

Binding BindImport(Universe universe, const Node& source) {
  const std::string_view path = source.text;
  if (source.kind == Syntax::kRefused) return {Scope::kRefused, 0, path};
  const size_t dot = path.find('.');
  if (dot == std::string_view::npos) return {Scope::kModule, 0, path};
  return BindMember(universe, path.substr(0, dot), path.substr(dot + 1));
}

Binding BindOutside(Universe universe, const Module& file, std::string_view name) {
  if (const auto found = file.imports.find(name); found != file.imports.end())
    return BindImport(universe, *found->second);
  for (const std::string& module : file.whole_imports) {
    if (const Binding own = BindOwnMember(universe, module, name); own.scope == Scope::kBuiltin)
      return own;
  }
  if (std::ranges::count(kEverPresentModules, name) > 0) return {Scope::kModule, 0, name};
  const Binding found = BindPublic(universe, name);
  const bool may_be_type = found.scope == Scope::kUndefined && name[0] >= 'A' && name[0] <= 'Z' &&
                           std::ranges::count(file.whole_imports, "typing") > 0;
  return may_be_type ? BindBuiltin(universe, "object") : found;
}

}  // namespace zermelo::rules
