#include "core/rules/runtime/call_arguments.h"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

[[noreturn]] void FailSurplusArguments(std::string_view function, size_t most, size_t given) {
  if (most == 0) {
    throw Fault(fmt::format("{} takes no positional arguments, but is given {}", function, given));
  }
  throw Fault(fmt::format("{} takes at most {} argument{}, but is given {}", function, most,
                          most == 1 ? "" : "s", given));
}

[[noreturn]] void FailUnknownArgument(std::string_view function, Word name,
                                      std::span<const std::string> known) {
  const std::string typed = ToUtf8(name);
  throw Fault(
      fmt::format("{} has no argument {}{}", function, Quote(typed), DidYouMean(typed, known)));
}

[[noreturn]] void FailRepeatedArgument(std::string_view function, Word name) {
  throw Fault(fmt::format("{} is given its argument {} twice", function, Quote(ToUtf8(name))));
}

void MatchNamedArguments(Runtime& runtime, const Parameters& parameters, const CallArguments& given,
                         std::span<Word> out) {
  const std::vector<std::string>& names = parameters.names;
  for (size_t i = 0; i < given.names.size(); ++i) {
    const Word name = given.names[i];
    size_t at = parameters.unnamed;
    while (at < names.size() && !NameIs(name, names[at])) ++at;
    if (at < names.size()) {
      if (out[at] != kUnset) FailRepeatedArgument(parameters.function, name);
      out[at] = given.values[i];
    } else if (parameters.takes_keywords) {
      DictPut(runtime, out.back(), name, given.values[i]);
    } else {
      FailUnknownArgument(parameters.function, name, names);
    }
  }
}

// The positional arguments from the one with index `first` on.
Word TupleOfRestArguments(Runtime& runtime, const CallArguments& given, size_t first) {
  Object& rest = runtime.heap.New(Object::Kind::kTuple, given.count() - first);
  for (size_t i = 0; i < rest.size; ++i) rest.items[i] = given[first + i];
  return WordOf(rest);
}

}  // namespace

CallArguments CallArguments::WithFirst(Runtime& runtime, Word first) const {
  if (self == kUnset) return {first, positional, names, values};
  return {first, ItemsOf(TupleOfRestArguments(runtime, *this, 0)), names, values};
}

CallArguments SpreadArguments(Runtime& runtime, Word positional, Word named) {
  if (!Is(named, Object::Kind::kDict)) return {.positional = ItemsOf(positional)};
  const size_t size = DictSize(named);
  const std::span<Word> names(runtime.heap.Allocate(size), size);
  const std::span<Word> values(runtime.heap.Allocate(size), size);
  size_t at = 0;
  ForEachEntry(named, [&](Word key, Word value) {
    names[at] = ExpectText(runtime, key, "the name of an argument");
    values[at++] = value;
  });
  return {kUnset, ItemsOf(positional), names, values};
}

void MatchParameters(Runtime& runtime, const Parameters& parameters, const CallArguments& given,
                     std::span<Word> out) {
  const size_t named = parameters.names.size();
  const size_t taken = std::min(given.count(), parameters.positional);
  for (size_t i = 0; i < taken; ++i) out[i] = given[i];
  if (parameters.takes_rest) {
    out[named] = TupleOfRestArguments(runtime, given, taken);
  } else if (taken < given.count()) {
    const size_t hidden = given.self != kUnset && taken > 0 ? 1 : 0;
    FailSurplusArguments(parameters.function, taken - hidden, given.count() - hidden);
  }
  if (parameters.takes_keywords) out.back() = NewDict(runtime);
  if (!given.names.empty()) MatchNamedArguments(runtime, parameters, given, out);
  for (size_t i = taken; i < named; ++i) {
    if (out[i] == kUnset && !parameters.has_default[i]) {
      FailMissingArgument(parameters.function, parameters.names[i]);
    }
  }
}

void MatchFields(const Runtime& runtime, Class type, const CallArguments& given,
                 std::span<Word> out) {
  const std::span<const Word> fields = ItemsOf(EntryOfClass(runtime, type).fields);
  size_t taken = 0;
  for (size_t i = 0; i < fields.size() && taken < given.count(); ++i) {
    if (FieldEntryOf(fields[i]).is_positional()) out[i] = given[taken++];
  }
  if (taken < given.count()) FailSurplusArguments(ClassName(runtime, type), taken, given.count());

  const std::span<const Word> names = FieldNames(runtime, type);
  for (size_t i = 0; i < given.names.size(); ++i) {
    const Word name = given.names[i];
    const size_t at = IndexOfName(names, name);
    const bool is_known = at < names.size() ? FieldEntryOf(fields[at]).in_init == kTrue
                                            : at < fields.size() && NameIs(name, "turn");
    if (!is_known) {
      std::vector<std::string> known;
      for (const Word field : fields) {
        if (FieldEntryOf(field).in_init == kTrue) known.push_back(ToUtf8(FieldEntryOf(field).name));
      }
      FailUnknownArgument(ClassName(runtime, type), name, known);
    }
    if (out[at] != kUnset) FailRepeatedArgument(ClassName(runtime, type), name);
    out[at] = given.values[i];
  }
}

void FailMissingArgument(std::string_view function, std::string_view name) {
  throw Fault(fmt::format("{} needs its argument {}", function, Quote(name)));
}

}  // namespace zermelo::rules
