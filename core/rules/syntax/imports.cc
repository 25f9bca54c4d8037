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
    {"abc", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq",
     "itertools", "math", "operator", "string", "sys", "typing", "zermelo"});

constexpr std::string_view kFuture = "__future__";
constexpr std::string_view kAbstractCollections = "collections.abc";

// What to write in place of a module.
constexpr auto kModuleHints = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fractions", "keep a numerator and a denominator as ints, and reduce them with math.gcd"},
    {"re", "use in and the methods of str, such as find, split and startswith"},
    {"numpy", "use lists, or lists of lists"},
});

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
      "the module {} cannot be imported, as rules can only compute; remove this line, or move it "
      "under if __name__ == \"__main__\" (the modules are {})",
      Quote(module), JoinWords(std::vector<std::string>(kImportable.begin(), kImportable.end())));
}

Node MakeImport(Place place, std::string_view bound, std::string_view path) {
  return Make(Syntax::kImport, place, bound, Make(Syntax::kText, place, path));
}

}  // namespace

// What follows `import`.
void Parser::Import(Node& block) {
  do {
    const Place place = Here();
    const std::string module = ModuleName();
    if (!CanImport(module)) {
      RefuseImport(place, module, block);
      return;
    }
    const std::string package = module.substr(0, module.find('.'));
    Node statement = Accept("as") ? MakeImport(place, ExpectName(), StandardModuleName(module))
                                  : MakeImport(place, package, package);
    if (module != kFuture) Adopt(block, std::move(statement));
  } while (Accept(","));
}

// What follows `from`.
void Parser::ImportFrom(Node& block) {
  const Place start = Here();
  std::string module;
  while (At(".") || At("...")) module += Take().text;
  if (module.empty() || !At("import")) module += ModuleName();
  Expect("import");
  if (!CanImport(module)) {
    RefuseImport(start, module, block);
    return;
  }
  const bool has_brackets = Accept("(");
  do {
    const Place place = Here();
    const std::string name = Accept("*") ? "*" : ExpectName();
    const std::string bound = name != "*" && Accept("as") ? ExpectName() : name;
    const std::string path = fmt::format("{}.{}", StandardModuleName(module), name);
    if (module != kFuture) Adopt(block, MakeImport(place, bound, StandardModuleName(path)));
  } while (Accept(",") && !At(")"));
  if (has_brackets) ExpectCloser(")");
}

std::string Parser::ModuleName() {
  std::string name = ExpectName();
  while (Accept(".")) name += "." + ExpectName();
  return name;
}

// Skips the rest of the statement too.
void Parser::RefuseImport(Place place, std::string_view module, Node& block) {
  Adopt(block, Make(Syntax::kRefused, place, WhyNotImported(module)));
  while (!AtEndOfStatement()) Take();
}

}  // namespace zermelo::rules
