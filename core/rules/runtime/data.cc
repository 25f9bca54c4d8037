// Export. The rest of data.h is in data_import.cc.

#include "core/rules/runtime/data.h"

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/budget.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

class Exporter {
 public:
  Exporter(Runtime& runtime, bool is_exact)
      : runtime_(runtime), is_exact_(is_exact), charge_(runtime.budget) {}

  Datum Value(Word value) {
    if (IsObject(value)) charge_.Add(ItemsOf(Joined(value)).size_bytes());
    if (IsInt(value)) return Datum::Int(ToInteger(value));
    if (value == kNone) return {.kind = Datum::Kind::kNone};
    if (HasTag(value, Tag::kBool)) return Datum::Bool(value == kTrue);
    if (HasTag(value, Tag::kOutcome)) {
      return {.kind = Datum::Kind::kOutcome, .text = std::string(kOutcomeNames[NumberOf(value)])};
    }
    if (HasTag(value, Tag::kClass)) {
      return Datum::Name(ClassName(runtime_, static_cast<Class>(NumberOf(value))));
    }
    if (IsSmallSet(value)) return Items(Datum::Kind::kSet, Members(value).span());
    if (!IsObject(value)) return Opaque(value);
    const Nested nested(runtime_);
    return OfObject(value);
  }

 private:
  Datum OfObject(Word value) {
    const Object& object = ObjectOf(value);
    const bool is_plain = object.subclass == Class::kObject;
    switch (object.kind) {
      case Object::Kind::kFloat:
        return {.kind = Datum::Kind::kFloat, .text = Write(runtime_, value, /*as_repr=*/true)};
      case Object::Kind::kText:
        return Datum::Text(ToUtf8(value));
      case Object::Kind::kRange:
        return is_exact_ ? Parts(value)
                         : Items(Datum::Kind::kList, ListOfItems(runtime_, value).span());
      case Object::Kind::kList:
        return Wrapped(value, Items(Datum::Kind::kList, object.span()));
      case Object::Kind::kTuple:
        return is_plain ? Items(Datum::Kind::kTuple, object.span()) : Fields(value);
      case Object::Kind::kSet:
        return Items(
            object.subclass == Class::kFrozenSet ? Datum::Kind::kFrozenSet : Datum::Kind::kSet,
            object.span());
      case Object::Kind::kDict:
        return Wrapped(value, Entries(value));
      case Object::Kind::kState:
        return Fields(value);
      case Object::Kind::kInstance:
        return Instance(value);
      default:
        return IsNumberOrComplex(value) ? Parts(value) : Opaque(value);
    }
  }

  // It can be shown, but not imported.
  Datum Opaque(Word value) {
    std::string text = Write(runtime_, value, /*as_repr=*/true);
    if (is_exact_) throw Fault(text + " cannot be given as data");
    return Datum::Name(std::move(text));
  }

  Datum Items(Datum::Kind kind, std::span<const Word> items) {
    charge_.Add(items.size() * sizeof(Datum));
    Datum datum = {.kind = kind};
    datum.items.reserve(items.size());
    for (const Word item : items) datum.items.push_back(Value(item));
    return datum;
  }

  Datum Entries(Word dict) {
    charge_.Add(2 * DictSize(dict) * sizeof(Datum));
    Datum datum = {.kind = Datum::Kind::kDict};
    ForEachEntry(dict, [&](Word key, Word value) {
      datum.items.push_back(Value(key));
      datum.items.push_back(Value(value));
    });
    return datum;
  }

  Datum OfClass(Word value, Datum::Form form) {
    return {.kind = Datum::Kind::kObject,
            .text = ClassName(runtime_, ClassOf(runtime_, value)),
            .form = form};
  }

  // A deque, a Counter or a defaultdict is a call of its class.
  Datum Wrapped(Word value, Datum contents) {
    const Class subclass = ObjectOf(value).subclass;
    if (subclass == Class::kObject) return contents;
    Datum call = OfClass(value, Datum::Form::kCall);
    if (subclass == Class::kDefaultDict) call.items.push_back(Value(DictFactory(value)));
    if (subclass == Class::kCounter && contents.items.empty()) return call;
    call.items.push_back(std::move(contents));
    return call;
  }

  // So is a Fraction, a complex or a range.
  Datum Parts(Word number) {
    Datum call = OfClass(number, Datum::Form::kCall);
    for (const Word part : ItemsOf(number)) call.items.push_back(Value(part));
    return call;
  }

  void AddAttribute(Datum& object, std::string name, Word value) {
    charge_.Add(sizeof(Datum) + sizeof(std::string) + name.size());
    object.names.push_back(std::move(name));
    object.items.push_back(Value(value));
  }

  // Of a named tuple, or a State, whose last item is the turn.
  Datum Fields(Word value) {
    const std::span<const Word> names = FieldNames(runtime_, ClassOf(runtime_, value));
    Datum object = OfClass(value, Datum::Form::kAttributes);
    for (const Word item : ItemsOf(value)) {
      const size_t index = object.items.size();
      AddAttribute(object, index < names.size() ? ToUtf8(names[index]) : "turn", item);
    }
    return object;
  }

  Datum Instance(Word instance) {
    const std::span<const Word> pairs = AttributesOf(instance);
    Datum object = OfClass(instance, Datum::Form::kAttributes);
    if (FlavourOf(runtime_, ClassOf(runtime_, instance)) == Flavour::kEnum) {
      if (IsNamedMember(instance))
        return Datum::Name(object.text + "." + Value(pairs[1]).ToString());
      object.form = Datum::Form::kCall;
      object.items.push_back(Value(pairs[3]));
      return object;
    }
    for (size_t at = 0; at < pairs.size(); at += 2) {
      AddAttribute(object, ToUtf8(pairs[at]), pairs[at + 1]);
    }
    return object;
  }

  Runtime& runtime_;
  bool is_exact_;
  MemoryCharge charge_;
};

}  // namespace

Datum Export(Runtime& runtime, Word value) {
  if (IsImmediate(value)) return Datum::Int(SmallValue(value));
  return Exporter(runtime, /*is_exact=*/false).Value(value);
}

Datum ExportExactly(Runtime& runtime, Word value) {
  return Exporter(runtime, /*is_exact=*/true).Value(value);
}

}  // namespace zermelo::rules
