// Indexes the tables of built-ins, once for the process.

#include "core/rules/runtime/library/library.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/library/registry.h"

namespace zermelo::rules {
namespace {

using WordForEachClass = std::array<Word, kBuiltinClassNames.size()>;

// The class whose methods serve where this one has none of its own.
Class FallbackForMethods(Class type) {
  switch (type) {
    case Class::kBool:
      return Class::kInt;
    case Class::kDeque:
      return Class::kList;
    case Class::kFrozenSet:
      return Class::kSet;
    case Class::kCounter:
    case Class::kDefaultDict:
      return Class::kDict;
    case Class::kNamedTuple:
      return Class::kTuple;
    default:
      return Class::kObject;
  }
}

Parameters ParseBuiltinParameters(const Builtin& builtin) {
  // Messages leave out a module's name.
  const size_t prefix = builtin.name.starts_with('_') ? builtin.name.find('_', 1) + 1 : 0;
  Parameters parameters = {.function = std::string(builtin.name.substr(prefix))};
  bool is_after_star = false;
  for (std::string_view rest = builtin.parameters; !rest.empty();) {
    std::string_view word = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(", ", word.size())));
    if (word.starts_with("**")) {
      parameters.takes_keywords = true;
      parameters.unnamed = parameters.positional;
    } else if (word.starts_with('*')) {
      parameters.takes_rest = word != "*";
      is_after_star = true;
    } else {
      parameters.has_default.push_back(word.ends_with('?'));
      if (word.ends_with('?')) word.remove_suffix(1);
      parameters.names.emplace_back(word);
      if (!is_after_star) ++parameters.positional;
    }
  }
  return parameters;
}

struct LibraryIndex {
  LibraryIndex() {
    constructors.fill(kUnset);
    for (const auto table :
         {TextFunctions(), NumberFunctions(), FractionFunctions(), ComplexFunctions(),
          ListFunctions(), SetFunctions(), DictFunctions(), ClassFunctions(), CopyingFunctions(),
          CacheFunctions(), RegexFunctions(), RandomFunctions(), LoggingFunctions()}) {
      for (const Builtin& builtin : table) Add(builtin);
    }
    for (WordForEachClass& row : methods) InheritMethods(row);
    if (const auto sort = method_rows.find("sort"); sort != method_rows.end()) {
      methods[sort->second][static_cast<size_t>(Class::kDeque)] = kUnset;
    }
  }

  void Add(const Builtin& builtin) {
    const Word word = Tagged(Tag::kBuiltin, builtins.size());
    builtins.push_back(builtin);
    by_name.emplace(builtin.name, word);
    BuiltinEntry& entry =
        entries.emplace_back(BuiltinEntry{builtin.function, ParseBuiltinParameters(builtin)});

    const size_t dot = builtin.name.find('.');
    const auto owner =
        static_cast<size_t>(std::ranges::find(kBuiltinClassNames, builtin.name.substr(0, dot)) -
                            kBuiltinClassNames.begin());
    if (dot == std::string_view::npos) {
      if (owner < constructors.size()) constructors[owner] = word;
      return;
    }
    const auto [row, is_new] = method_rows.emplace(builtin.name.substr(dot + 1), methods.size());
    if (is_new) methods.emplace_back().fill(kUnset);
    methods[row->second].at(owner) = word;
    entry.owner = static_cast<Class>(owner);
    const std::vector<std::string>& names = entry.parameters.names;
    if (names.empty()) return;
    if (names[0] == "self") entry.receiver = BuiltinEntry::Receiver::kInstance;
    if (const Parameters& takes = entry.parameters; names[0] == "self" &&
                                                    takes.count() == takes.positional &&
                                                    takes.count() <= BuiltinEntry::kMostPlain) {
      entry.fewest_plain = std::ranges::count(takes.has_default, false);
    }
    if (names[0] == "cls") entry.receiver = BuiltinEntry::Receiver::kClass;
  }

  static void InheritMethods(WordForEachClass& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      for (auto type = static_cast<Class>(i); row[i] == kUnset && type != Class::kObject;) {
        type = FallbackForMethods(type);
        row[i] = row[static_cast<size_t>(type)];
      }
    }
  }

  std::vector<Builtin> builtins;
  std::vector<BuiltinEntry> entries;
  std::unordered_map<std::string_view, Word> by_name;
  std::unordered_map<std::string_view, size_t> method_rows;  // Indexes in `methods`.
  std::vector<WordForEachClass> methods;
  WordForEachClass constructors{};
};

const LibraryIndex& TheLibraryIndex() {
  static const auto* const index = new LibraryIndex;
  return *index;
}

}  // namespace

std::span<const Builtin> Library() { return TheLibraryIndex().builtins; }

const BuiltinEntry& EntryOfBuiltin(Word builtin) {
  return TheLibraryIndex().entries[NumberOf(builtin)];
}

const Parameters& ParametersOf(Word builtin) { return EntryOfBuiltin(builtin).parameters; }

Word FindBuiltin(std::string_view name) {
  const auto& by_name = TheLibraryIndex().by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? kUnset : found->second;
}

Word ConstructorOf(Class type) { return TheLibraryIndex().constructors[static_cast<size_t>(type)]; }

int64_t MethodsNamed(std::string_view name) {
  const auto& rows = TheLibraryIndex().method_rows;
  const auto found = rows.find(name);
  return found == rows.end() ? -1 : static_cast<int64_t>(found->second);
}

Word MethodOf(int64_t methods, Class type) {
  if (methods < 0 || type >= Class::kNegative) return kUnset;
  return TheLibraryIndex().methods[methods][static_cast<size_t>(type)];
}

bool HasMethodsOf(Class type, Class owner) {
  while (type != owner && type != Class::kObject) type = FallbackForMethods(type);
  return type == owner;
}

}  // namespace zermelo::rules
