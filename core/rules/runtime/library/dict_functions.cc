// Dicts, Counters and defaultdicts. Where an entry may be given by name, the source is taken as
// `*source`, so that no parameter's name is in the way of a key.

#include <algorithm>
#include <array>

#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// The only one, or kUnset.
Word OnlyDictSource(std::span<const Word> sources) {
  if (sources.size() > 1) {
    throw Fault(
        "the entries must come from one dict or iterable; call update for each of the rest");
  }
  return sources.empty() ? kUnset : sources[0];
}

Word FillDict(Runtime& runtime, Word dict, std::span<const Word> sources, Word named) {
  if (const Word source = OnlyDictSource(sources); source != kUnset) {
    DictUpdate(runtime, dict, source);
  }
  DictUpdate(runtime, dict, named);
  return dict;
}

// Adds or subtracts the values of a dict, or 1 for each item of any other iterable.
void TallyInto(Runtime& runtime, Word counter, Operator operation, Word source) {
  RequireChangeable(counter);
  const auto tally = [&](Word key, Word count) {
    const Word before = CountIn(runtime, counter, key);
    DictPut(runtime, counter, key,
            Operate(runtime, static_cast<int64_t>(operation), before, count));
  };
  if (source == kUnset || source == kNone) return;
  if (!IsDict(source)) {
    ForEachItem(runtime, source, [&](Word item) { tally(item, Small(1)); });
  } else if (operation == Operator::kAdd && DictSize(counter) == 0) {
    DictUpdate(runtime, counter, source);
  } else {
    ForEachEntry(source, tally);
  }
}

Word ConstructDict(Runtime& runtime, Builtin::Arguments arguments) {
  return FillDict(runtime, NewDict(runtime), ItemsOf(arguments[0]), arguments[1]);
}

Word ConstructDefaultDict(Runtime& runtime, Builtin::Arguments arguments) {
  const std::span<const Word> given = ItemsOf(arguments[0]);
  const Word factory = given.empty() ? kNone : given[0];
  if (IsInt(factory) || IsText(factory) || IsListOrTuple(factory) || IsSet(factory) ||
      IsDict(factory) || HasTag(factory, Tag::kBool)) {
    FailType(runtime, "the first argument of defaultdict", "a function, such as int or list",
             factory);
  }
  return FillDict(runtime, NewDict(runtime, Class::kDefaultDict, factory),
                  given.subspan(given.empty() ? 0 : 1), arguments[1]);
}

template <Operator kOperation>
Word CounterTally(Runtime& runtime, Builtin::Arguments arguments) {
  TallyInto(runtime, arguments[0], kOperation, OnlyDictSource(ItemsOf(arguments[1])));
  TallyInto(runtime, arguments[0], kOperation, arguments[2]);
  return kNone;
}

Word ConstructCounter(Runtime& runtime, Builtin::Arguments arguments) {
  const Word counter = NewDict(runtime, Class::kCounter);
  CounterTally<Operator::kAdd>(runtime, std::array{counter, arguments[0], arguments[1]});
  return counter;
}

Word DictFromKeys(Runtime& runtime, Builtin::Arguments arguments) {
  const Word dict = NewDict(runtime);
  const Word value = NoneIfLeftOut(arguments[1]);
  ForEachItem(runtime, arguments[0], [&](Word key) { DictPut(runtime, dict, key, value); });
  return dict;
}

template <Class kView>
Word DictViewMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return NewRecord(runtime, kView, {arguments[0]});
}

Word DictGetMethod(Runtime& runtime, Builtin::Arguments arguments) {
  const Word value = DictFind(runtime, arguments[0], arguments[1]);
  return value == kUnset ? NoneIfLeftOut(arguments[2]) : value;
}

Word DictSetDefaultMethod(Runtime& runtime, Builtin::Arguments arguments) {
  if (const Word value = DictFind(runtime, arguments[0], arguments[1]); value != kUnset)
    return value;
  DictPut(runtime, arguments[0], arguments[1], NoneIfLeftOut(arguments[2]));
  return NoneIfLeftOut(arguments[2]);
}

Word DictPopMethod(Runtime& runtime, Builtin::Arguments arguments) {
  const Word value = DictErase(runtime, arguments[0], arguments[1]);
  if (value != kUnset) return value;
  if (arguments[2] == kUnset) FailMissingKey(runtime, arguments[1]);
  return arguments[2];
}

Word DictPopItemMethod(Runtime& runtime, Builtin::Arguments arguments) {
  if (DictSize(arguments[0]) == 0)
    throw Fault::Raised("KeyError", "the dict is empty, so there is nothing to pop");
  const Word key = DictLastKey(arguments[0]);
  const Word value = DictErase(runtime, arguments[0], key);
  if (value == kUnset) throw Fault("a key has changed since it was put in the dict");
  return NewTuple(runtime, {key, value});
}

Word DictUpdateMethod(Runtime& runtime, Builtin::Arguments arguments) {
  FillDict(runtime, arguments[0], ItemsOf(arguments[1]), arguments[2]);
  return kNone;
}

Word DictClearMethod(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  DictClear(arguments[0]);
  return kNone;
}

Word DictCopyMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return CopyDict(runtime, arguments[0]);
}

Word CounterMostCommon(Runtime& runtime, Builtin::Arguments arguments) {
  Object& pairs = ListOfItems(runtime, DictViewMethod<Class::kItems>(runtime, arguments));
  const Object& counts = ListOfItems(runtime, DictViewMethod<Class::kValues>(runtime, arguments));
  SortByKeys(runtime, pairs.span(), counts.span(), /*reverse=*/true);
  if (NoneIfLeftOut(arguments[1]) != kNone) {
    const int64_t most = Saturate(ExpectInt(runtime, arguments[1], "the argument of most_common"));
    pairs.size = static_cast<uint32_t>(std::clamp<int64_t>(most, 0, pairs.size));
  }
  return WordOf(pairs);
}

Word CounterElements(Runtime& runtime, Builtin::Arguments arguments) {
  const Word list = NewObject(runtime, Object::Kind::kList, {});
  ForEachEntry(arguments[0], [&](Word key, Word count) {
    const Word times = ExpectInt(runtime, count, "a count");
    Extend(runtime, list, Repeat(runtime, NewTuple(runtime, {key}), times));
  });
  return list;
}

Word CounterTotal(Runtime& runtime, Builtin::Arguments arguments) {
  Word total = Small(0);
  ForEachEntry(arguments[0], [&](Word /*key*/, Word count) {
    total = Operate(runtime, static_cast<int64_t>(Operator::kAdd), total, count);
  });
  return total;
}

}  // namespace

std::span<const Builtin> DictFunctions() {
  static constexpr auto kFunctions = std::to_array<Builtin>({
      {"dict", "*source, **named", ConstructDict},
      {"defaultdict", "*source, **named", ConstructDefaultDict},
      {"Counter", "*source, **named", ConstructCounter},
      {"dict.fromkeys", "iterable, value?", DictFromKeys},
      {"dict.keys", "self", DictViewMethod<Class::kKeys>},
      {"dict.values", "self", DictViewMethod<Class::kValues>},
      {"dict.items", "self", DictViewMethod<Class::kItems>},
      {"dict.get", "self, key, default?", DictGetMethod},
      {"dict.setdefault", "self, key, default?", DictSetDefaultMethod},
      {"dict.pop", "self, key, default?", DictPopMethod},
      {"dict.popitem", "self", DictPopItemMethod},
      {"dict.update", "self, *source, **named", DictUpdateMethod},
      {"dict.clear", "self", DictClearMethod},
      {"dict.copy", "self", DictCopyMethod},
      {"Counter.update", "self, *source, **named", CounterTally<Operator::kAdd>},
      {"Counter.subtract", "self, *source, **named", CounterTally<Operator::kSubtract>},
      {"Counter.most_common", "self, n?", CounterMostCommon},
      {"Counter.elements", "self", CounterElements},
      {"Counter.total", "self", CounterTotal},
  });
  return kFunctions;
}

}  // namespace zermelo::rules
