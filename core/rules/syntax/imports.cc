// The parser's imports, and the modules that there are.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/rules/syntax/chance.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr auto kImportable = std::to_array<std::string_view>(
    {"abc",       "bisect", "collections", "copy",    "dataclasses", "enum",     "fractions",
     "functools", "heapq",  "itertools",   "logging", "math",        "operator", "pprint",
     "random",    "re",     "string",      "sys",     "textwrap",    "typing",   "zermelo"});

constexpr std::string_view kFuture = "__future__";
constexpr std::string_view kAbstractCollections = "collections.abc";

// What to write in place of a module.
constexpr auto kModuleHints = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"decimal", "use fractions.Fraction"},
    {"numpy", "use lists, or lists of lists"},
});

// Of a package, or the last part of a module's name, as in numpy.random.
bool IsAboutChance(std::string_view name) { return name == "random" || name == "secrets"; }

// Rules that import one of these mean to reach outside, or to leave something to chance.
bool IsBarred(std::string_view module) {
  constexpr auto kBarred =
      std::to_array<std::string_view>({"ctypes", "os", "shutil", "socket", "subprocess"});
  const std::string_view package = module.substr(0, module.find('.'));
  return IsAboutChance(package) || std::ranges::count(kBarred, package) > 0;
}

bool CanImport(std::string_view module) {
  return module == kFuture || module == kAbstractCollections ||
         std::ranges::count(kImportable, module) > 0;
}

// The names in collections.abc serve only as annotations, like those in typing.
std::string StandardModuleName(std::string_view module) {
  return std::string(module == kAbstractCollections ? "typing" : module);
}

std::string WhyNotImported(std::string_view module) {
  const std::string_view package = module.substr(0, module.find('.'));
  if (IsAboutChance(package) || IsAboutChance(module.substr(module.rfind('.') + 1))) {
    return std::string(kNoChance);
  }
  for (const auto& [name, hint] : kModuleHints) {
    if (name == package) {
      return fmt::format("the module {} cannot be imported; {}", Quote(module), hint);
    }
  }
  return fmt::format(
      "the module {} cannot be imported, as rules can only compute; use it only under if __name__ "
      "== \"__main__\" (the modules are {})",
      Quote(module), JoinWords(std::vector<std::string>(kImportable.begin(), kImportable.end())));
}

}  // namespace

// What follows `import`.
void Parser::Import(Node& block) {
  do {
    const Place place = Here();
    const std::string module = ModuleName();
    const std::string package = module.substr(0, module.find('.'));
    const bool is_renamed = Accept("as");
    AddImport(place, is_renamed ? ExpectName() : package, module,
              is_renamed ? StandardModuleName(module) : package, block);
  } while (Accept(","));
}

// What follows `from`.
void Parser::ImportFrom(Node& block) {
  const Place start = Here();
  std::string module;
  while (At(".") || At("...")) module += Take().text;
  if (module.empty() || !At("import")) module += ModuleName();
  Expect("import");
  const bool has_brackets = Accept("(");
  do {
    const Place place = Here();
    const std::string name = Accept("*") ? "*" : ExpectName();
    const std::string bound = name != "*" && Accept("as") ? ExpectName() : name;
    const std::string path = fmt::format("{}.{}", StandardModuleName(module), name);
    AddImport(CanImport(module) ? place : start, bound, module, StandardModuleName(path), block);
  } while (Accept(",") && !At(")"));
  if (has_brackets) ExpectCloser(")");
}

std::string Parser::ModuleName() {
  std::string name = ExpectName();
  while (Accept(".")) name += "." + ExpectName();
  return name;
}

// A module that is missing is refused only where it is used, since a `__main__` block may need it.
void Parser::AddImport(Place place, std::string_view bound, std::string_view module,
                       std::string_view path, Node& block) const {
  if (module == kFuture) return;
  Node source = CanImport(module) ? Make(Syntax::kText, place, path)
                                  : Make(Syntax::kRefused, place, WhyNotImported(module));
  const bool is_refused =
      source.kind == Syntax::kRefused && (bound == "*" || (IsBarred(module) && !has_main_block_));
  Adopt(block,
        is_refused ? std::move(source) : Make(Syntax::kImport, place, bound, std::move(source)));
}

}  // namespace zermelo::rules
