// The part of data.h that makes values. A `like` of None asks for nothing.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "core/base/text.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes.h"
#include "core/rules/runtime/data.h"
#include "core/rules/runtime/dicts.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/sets.h"
#include "core/rules/runtime/strings.h"

namespace zermelo::rules {
namespace {

class Importer {
 public:
  explicit Importer(Runtime& runtime) : runtime_(runtime) {}

  // In a key or a member of a set, a list becomes a tuple.
  Word Value(const Datum& datum, Word like, bool is_key = false) {
    switch (datum.kind) {
      case Datum::Kind::kInt:
      case Datum::Kind::kMillionths:
        return FromInteger(runtime_.heap, datum.number);
      case Datum::Kind::kBool:
        return Bool(datum.number != 0);
      case Datum::Kind::kText:
        return FromUtf8(runtime_.heap, datum.text);
      case Datum::Kind::kOutcome:
        return WordOf(static_cast<Outcome>(std::ranges::find(kOutcomeNames, datum.text) -
                                           kOutcomeNames.begin()));
      case Datum::Kind::kFloat:
        return NewFloat(runtime_, std::strtod(datum.text.c_str(), nullptr));
      case Datum::Kind::kNone:
      case Datum::Kind::kAny:
        return kNone;
      default:
        break;
    }
    const Nested nested(runtime_);
    if (datum.kind == Datum::Kind::kObject) return OfObject(datum, like);
    const bool is_dict = datum.kind == Datum::Kind::kDict;
    if (datum.items.empty() ? Is(like, Sort::kDict) || (is_dict && !IsCollection(like)) : is_dict) {
      return Dict(datum, like);
    }
    const bool is_set = datum.kind == Datum::Kind::kSet || datum.kind == Datum::Kind::kFrozenSet;
    return (IsCollection(like) ? IsSet(like) : is_set) ? Set(datum, like, is_key)
                                                       : Sequence(datum, like, is_key);
  }

 private:
  using Sort = Object::Kind;

  static bool IsCollection(Word like) { return IsSet(like) || IsListOrTuple(like); }

  Object& Items(std::span<const Datum> items, Sort kind, std::span<const Word> likes, bool is_key) {
    Object& object = runtime_.heap.New(kind, items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      const Word like = likes.empty() ? kNone : likes[i < likes.size() ? i : 0];
      object.items[i] = Value(items[i], like, is_key);
    }
    return object;
  }

  Word Sequence(const Datum& datum, Word like, bool is_key) {
    if (!IsListOrTuple(like)) {
      const bool is_tuple = is_key || datum.kind == Datum::Kind::kTuple;
      return WordOf(Items(datum.items, is_tuple ? Sort::kTuple : Sort::kList, {}, is_key));
    }
    const Object& model = ObjectOf(like);
    Object& sequence = Items(datum.items, model.kind, model.span(), is_key);
    // A named tuple has a fixed size.
    if (model.kind == Sort::kList || model.size == sequence.size)
      sequence.subclass = model.subclass;
    return WordOf(sequence);
  }

  Word Set(const Datum& datum, Word like, bool is_key) {
    const Word first = IsSet(like) && HasNextMember(like, 0) ? NextMember(like, 0) : kNone;
    const Object& members = Items(datum.items, Sort::kList, {&first, 1}, /*is_key=*/true);
    const bool is_frozen = IsSet(like) ? ClassOf(runtime_, like) == Class::kFrozenSet
                                       : is_key || datum.kind == Datum::Kind::kFrozenSet;
    if (Word mask = 0; !is_frozen && !Is(like, Sort::kSet) && MaskOf(members, mask)) return mask;
    return NewSet(runtime_, WordOf(members), WordOf(is_frozen ? Class::kFrozenSet : Class::kSet));
  }

  Word Dict(const Datum& datum, Word like) {
    const bool is_alike = Is(like, Sort::kDict);
    const Class subclass = is_alike ? ObjectOf(like).subclass : Class::kObject;
    const Word dict =
        NewDict(runtime_, subclass, subclass == Class::kDefaultDict ? DictFactory(like) : kNone);
    Word first_key = kUnset;
    Word first_value = kNone;
    if (is_alike) {
      ForEachEntry(like, [&](Word key, Word value) {
        if (first_key != kUnset) return;
        first_key = key;
        first_value = value;
      });
    }
    for (size_t at = 0; at + 1 < datum.items.size(); at += 2) {
      const Word key = Value(datum.items[at], first_key, /*is_key=*/true);
      const Word same = is_alike ? DictFind(runtime_, like, key) : kUnset;
      DictPut(runtime_, dict, key, Value(datum.items[at + 1], same == kUnset ? first_value : same));
    }
    return dict;
  }

  // A class, or an attribute of one.
  Word Named(std::string_view path) {
    if (const size_t dot = path.rfind('.'); dot != std::string_view::npos) {
      const std::string_view name = path.substr(dot + 1);
      const Word owner = Named(path.substr(0, dot));
      return GetAttribute(runtime_, owner, FromUtf8(runtime_.heap, name),
                          Small(MethodsNamed(name)));
    }
    const Word defined = runtime_.globals == nullptr ? kUnset : FindClass(runtime_, path);
    if (defined != kUnset) return defined;
    for (int number = 0; number <= static_cast<int>(Class::kDefaultDict); ++number) {
      const auto type = static_cast<Class>(number);
      if (ClassName(runtime_, type) == path) return WordOf(type);
    }
    throw Fault(fmt::format("no class {} has been defined; if text is meant, put it in quotes",
                            Quote(path)));
  }

  // What `like` has for an argument, if it is a dataclass or a named tuple of the callee's class.
  Word ArgumentLike(Word like, Word callee, size_t index, Word name) {
    if (!IsObject(like) || WordOf(ClassOf(runtime_, like)) != callee) return kNone;
    const Class type = ClassOf(runtime_, like);
    if (type < Class::kFirstDefined) return kNone;
    const Flavour flavour = FlavourOf(runtime_, type);
    if (flavour != Flavour::kDataclass && flavour != Flavour::kNamedTuple) return kNone;
    const std::span<const Word> fields = FieldNames(runtime_, type);
    const auto is_it = [&](Word field) { return Equal(runtime_, field, name); };
    if (name != kUnset) index = std::ranges::find_if(fields, is_it) - fields.begin();
    const size_t at = flavour == Flavour::kNamedTuple ? index : 2 + 2 * index;
    return index < fields.size() && at < ObjectOf(like).size ? ItemsOf(like)[at] : kNone;
  }

  Word OfObject(const Datum& datum, Word like) {
    const Word callee = Named(datum.text);
    if (datum.form == Datum::Form::kName) return callee;
    if (datum.form == Datum::Form::kAttributes) {
      return Rebuilt(datum, static_cast<Class>(NumberOf(callee)));
    }
    const Object& positional =
        runtime_.heap.New(Sort::kTuple, datum.items.size() - datum.names.size());
    const Word named = NewDict(runtime_);
    for (size_t i = 0; i < datum.items.size(); ++i) {
      const Word name =
          i < positional.size ? kUnset : FromUtf8(runtime_.heap, datum.names[i - positional.size]);
      const Word value = Value(datum.items[i], ArgumentLike(like, callee, i, name));
      if (name == kUnset) {
        positional.items[i] = value;
      } else {
        DictPut(runtime_, named, name, value);
      }
    }
    return CallWithAll(runtime_, callee, WordOf(positional), named);
  }

  // What was exported is not made by a call, since __init__ need not take the attributes.
  Word Rebuilt(const Datum& datum, Class type) {
    const Flavour flavour = FlavourOf(runtime_, type);
    if (flavour == Flavour::kState) return WordOf(Items(datum.items, Sort::kState, {}, false));
    if (flavour == Flavour::kNamedTuple) {
      Object& tuple = Items(datum.items, Sort::kTuple, {}, false);
      tuple.subclass = type;
      return WordOf(tuple);
    }
    const Word instance = NewInstance(runtime_, type);
    for (size_t i = 0; i < datum.items.size(); ++i) {
      const Word name = FromUtf8(runtime_.heap, datum.names[i]);
      PutAttribute(runtime_, instance, name, Value(datum.items[i], kNone));
    }
    return instance;
  }

  Runtime& runtime_;
};

}  // namespace

Word Import(Runtime& runtime, const Datum& datum) { return Importer(runtime).Value(datum, kNone); }

Word ImportLike(Runtime& runtime, const Datum& datum, Word like) {
  return Importer(runtime).Value(datum, like);
}

}  // namespace zermelo::rules
