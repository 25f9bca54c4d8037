// The part of data.h that makes values.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "core/rules/override.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/data.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

// What a setting's default has in some place. None asks for nothing.
struct Likeness {
  Word value = kNone;
  bool is_required = false;  // Whether a value that cannot be like it is refused.
};

class Importer {
 public:
  // `setting` is empty for a value that was exported.
  Importer(Runtime& runtime, std::string_view setting, bool is_trusted)
      : runtime_(runtime), setting_(setting), is_trusted_(is_trusted) {}

  // In a key or a member of a set, a list becomes a tuple.
  Word Value(const Datum& datum, Likeness like, bool is_key = false) {
    if (datum.kind == Datum::Kind::kNone) return kNone;
    if (FlavourOfValue(like.value) == Flavour::kEnum) return Member(datum, like, is_key);
    if (IsBareWord(datum) && !setting_.empty()) RefuseWord(datum.text);
    const Word value = Unchecked(datum, like.value, is_key);
    if (!like.is_required) return value;
    if (FlavourOfValue(like.value) == Flavour::kNamedTuple) {
      if (FlavourOfValue(value) == Flavour::kNamedTuple) return value;
      RefuseItems(datum, ClassOf(runtime_, like.value));
    }
    if ((IsCollection(like.value) || Is(like.value, Sort::kDict)) && IsNumberOrText(datum)) {
      throw Fault(fmt::format("the default has a {} where this has {}; put the items in brackets",
                              TypeName(runtime_, like.value), Shown(datum)));
    }
    return value;
  }

 private:
  using Sort = Object::Kind;

  static bool IsCollection(Word like) { return IsSet(like) || IsListOrTuple(like); }

  static bool IsNumberOrText(const Datum& datum) {
    return datum.kind == Datum::Kind::kInt || datum.kind == Datum::Kind::kBool ||
           datum.kind == Datum::Kind::kFloat || datum.kind == Datum::Kind::kText;
  }

  static bool IsBareWord(const Datum& datum) {
    return datum.kind == Datum::Kind::kObject && datum.form == Datum::Form::kName &&
           datum.text.find('.') == std::string::npos;
  }

  static std::string Shown(const Datum& datum) { return CutShort(datum.ToLiteral(), 60); }

  Flavour FlavourOfValue(Word value) const {
    return IsObject(value) ? FlavourOf(runtime_, ClassOf(runtime_, value)) : Flavour::kBuiltin;
  }

  // The first of the items that is not None, which is required if the rest are of its class.
  Likeness Typical(std::span<const Word> items) const {
    Likeness like;
    for (const Word item : items) {
      if (item == kNone) continue;
      if (like.value == kNone) like = {item, true};
      if (ClassOf(runtime_, item) != ClassOf(runtime_, like.value)) return {like.value, false};
    }
    return like;
  }

  Word MemberNamed(Class type, std::string_view name) const {
    const Word* found = FindNamed(ItemsOf(EntryOfClass(runtime_, type).named_members), name);
    return found == nullptr ? kUnset : *found;
  }

  Word Member(const Datum& datum, Likeness like, bool is_key) {
    const Class type = ClassOf(runtime_, like.value);
    const std::string prefix = ClassName(runtime_, type) + ".";
    const bool is_qualified = datum.kind == Datum::Kind::kObject && datum.text.starts_with(prefix);
    const Word named = MemberNamed(type, datum.text.substr(is_qualified ? prefix.size() : 0));
    if (named != kUnset && datum.form == Datum::Form::kName) return named;
    if (!like.is_required) return Value(datum, {}, is_key);
    if (datum.form == Datum::Form::kCall) {
      const Word made = Value(datum, {});
      if (ClassOf(runtime_, made) == type) return made;
    }
    if (datum.kind == Datum::Kind::kInt && IsFlagClass(runtime_, type))
      return FlagWithValue(runtime_, type, Value(datum, {}));
    std::vector<std::string> names;
    for (const Word member : EnumMembers(runtime_, type)) {
      const Word value = AttributesOf(member)[3];
      if (datum.kind == Datum::Kind::kInt && IsInt(value) && ToInteger(value) == datum.number)
        return member;
      names.push_back(ToUtf8(AttributesOf(member)[1]));
    }
    throw Fault(fmt::format("{} is not a member of {}; write {}", Shown(datum),
                            ClassName(runtime_, type), JoinWords(names, "or")));
  }

  [[noreturn]] void RefuseWord(const std::string& word) const {
    const Word classes = runtime_.globals[kClassesSlot];
    for (size_t i = 0; classes != kUnset && i + 1 < ObjectOf(classes).size; ++i) {
      const auto type = static_cast<Class>(static_cast<size_t>(Class::kFirstDefined) + i);
      if (FlavourOf(runtime_, type) != Flavour::kEnum || MemberNamed(type, word) == kUnset)
        continue;
      throw Fault(fmt::format("{} is not defined; write {}.{}", Quote(word),
                              ClassName(runtime_, type), word));
    }
    throw Fault(fmt::format(
        "{0} is not defined, as a setting cannot see the file's names; put text in quotes, as in "
        "\"{1}={2}{0}{2}\"",
        Quote(word), setting_, depth_ > 0 ? "..." : ""));
  }

  Word Unchecked(const Datum& datum, Word like, bool is_key) {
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
      case Datum::Kind::kAny:
        return kNone;
      default:
        break;
    }
    const Nested nested(runtime_);
    const Override<int> inside(depth_, depth_ + 1);
    if (datum.kind == Datum::Kind::kObject) return OfObject(datum, like);
    const bool is_dict = datum.kind == Datum::Kind::kDict;
    const bool is_empty_dict = Is(like, Sort::kDict) || (is_dict && !IsCollection(like));
    if (datum.items.empty() ? is_empty_dict : is_dict) {
      return Dict(datum, like);
    }
    const bool is_set = datum.kind == Datum::Kind::kSet || datum.kind == Datum::Kind::kFrozenSet;
    const bool makes_set = IsCollection(like) ? IsSet(like) : is_set;
    return makes_set ? Set(datum, like, is_key) : Sequence(datum, like, is_key);
  }

  // Each item is like the one of `likes` in its place, or else like a typical one.
  Object& Items(std::span<const Datum> items, Sort kind, std::span<const Word> likes, bool is_key) {
    const Likeness typical = Typical(likes);
    const bool is_record = kind == Sort::kTuple && likes.size() == items.size();
    Object& object = runtime_.heap.New(kind, items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      Likeness like = typical;
      if (i < likes.size() && (likes[i] != kNone || is_record)) like.value = likes[i];
      // In such as (Colour.DARK, 3), each place has a class of its own.
      if (is_record && FlavourOfValue(like.value) == Flavour::kEnum) like.is_required = true;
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
    const Likeness typical = IsSet(like) ? Typical(Members(like).span()) : Likeness();
    const Object& members = runtime_.heap.New(Sort::kList, datum.items.size());
    for (size_t i = 0; i < datum.items.size(); ++i) {
      members.items[i] = Value(datum.items[i], typical, /*is_key=*/true);
    }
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
    std::vector<Word> keys;
    std::vector<Word> values;
    if (is_alike) {
      ForEachEntry(like, [&](Word key, Word value) {
        keys.push_back(key);
        values.push_back(value);
      });
    }
    const Likeness typical_key = Typical(keys);
    const Likeness typical_value = Typical(values);
    for (size_t at = 0; at + 1 < datum.items.size(); at += 2) {
      const Word key = Value(datum.items[at], typical_key, /*is_key=*/true);
      const Word same = is_alike ? DictFind(runtime_, like, key) : kUnset;
      const bool is_typical = same == kUnset || same == kNone;
      DictPut(runtime_, dict, key,
              Value(datum.items[at + 1], is_typical ? typical_value : Likeness{same, true}));
    }
    return dict;
  }

  // A class, or an attribute of one.
  Word Named(std::string_view path) {
    size_t end = path.find('.');
    Word value = ClassNamed(path.substr(0, end));
    while (end != std::string_view::npos) {
      const size_t begin = end + 1;
      end = path.find('.', begin);
      const std::string_view name = path.substr(begin, end - begin);
      value =
          GetAttribute(runtime_, value, FromUtf8(runtime_.heap, name), Small(MethodsNamed(name)));
    }
    return value;
  }

  Word ClassNamed(std::string_view path) const {
    const Word defined = runtime_.globals == nullptr ? kUnset : FindClass(runtime_, path);
    if (defined != kUnset) return defined;
    for (int number = 0; number <= static_cast<int>(Class::kDefaultDict); ++number) {
      const auto type = static_cast<Class>(number);
      if (ClassName(runtime_, type) == path) return WordOf(type);
    }
    throw Fault(fmt::format("no class {} has been defined{}", Quote(path),
                            is_trusted_ ? "; if text is meant, put it in quotes" : ""));
  }

  // What `like` has for an argument, if it is of the callee's class.
  Likeness ArgumentLike(Word like, Word callee, size_t index, Word name) {
    if (!IsObject(like) || WordOf(ClassOf(runtime_, like)) != callee) return {};
    const Class type = ClassOf(runtime_, like);
    if (!IsFileClass(type)) return {like};
    const Flavour flavour = FlavourOf(runtime_, type);
    if (flavour != Flavour::kDataclass && flavour != Flavour::kNamedTuple) return {};
    const std::span<const Word> fields = FieldNames(runtime_, type);
    const auto is_it = [&](Word field) { return Equal(runtime_, field, name); };
    if (name != kUnset) index = std::ranges::find_if(fields, is_it) - fields.begin();
    const size_t at = flavour == Flavour::kNamedTuple ? index : 2 + 2 * index;
    if (index >= fields.size() || at >= ObjectOf(like).size) return {};
    return {ItemsOf(like)[at], true};
  }

  Word OfObject(const Datum& datum, Word like) {
    const Word callee = Named(datum.text);
    if (datum.form == Datum::Form::kName) return callee;
    if (datum.form == Datum::Form::kAttributes && CanRebuild(callee)) {
      return Rebuilt(datum, static_cast<Class>(NumberOf(callee)));
    }
    const Object& positional =
        runtime_.heap.New(Sort::kTuple, datum.items.size() - datum.names.size());
    const Word named = NewDict(runtime_);
    for (size_t i = 0; i < datum.items.size(); ++i) {
      const Word name =
          i < positional.size ? kUnset : FromUtf8(runtime_.heap, datum.names[i - positional.size]);
      const Datum& item = datum.items[i];
      const Word value = callee == WordOf(Class::kDefaultDict) && IsBareWord(item)
                             ? Named(item.text)
                             : Value(item, ArgumentLike(like, callee, i, name));
      if (name == kUnset) {
        positional.items[i] = value;
      } else {
        DictPut(runtime_, named, name, value);
      }
    }
    return CallWithAll(runtime_, callee, WordOf(positional), named);
  }

  // Only its class can check the fields of a State.
  bool CanRebuild(Word callee) const {
    if (!HasTag(callee, Tag::kClass)) return false;
    const Flavour flavour = FlavourOf(runtime_, static_cast<Class>(NumberOf(callee)));
    return flavour == Flavour::kState ? is_trusted_
                                      : flavour != Flavour::kBuiltin && flavour != Flavour::kEnum;
  }

  std::vector<std::string> NamesOfFields(Class type) const {
    std::vector<std::string> fields;
    for (const Word field : FieldNames(runtime_, type)) fields.push_back(ToUtf8(field));
    return fields;
  }

  [[noreturn]] void RefuseItems(const Datum& datum, Class type) const {
    throw Fault(fmt::format("{} is not a {}, which has the items {}", Shown(datum),
                            ClassName(runtime_, type), JoinWords(NamesOfFields(type))));
  }

  // The indexes of an object's attributes: first the fields of its class, in their order.
  std::vector<size_t> OrderOfAttributes(const Datum& datum, Class type) const {
    const std::vector<std::string> fields = FlavourOf(runtime_, type) == Flavour::kPlain
                                                ? std::vector<std::string>()
                                                : NamesOfFields(type);
    std::vector<size_t> order;
    for (const std::string& field : fields) {
      const auto found = std::ranges::find(datum.names, field);
      if (found != datum.names.end()) order.push_back(found - datum.names.begin());
    }
    for (size_t i = 0; i < datum.names.size(); ++i) {
      if (std::ranges::count(fields, datum.names[i]) == 0) order.push_back(i);
    }
    return order;
  }

  // What was exported is not made by a call, since __init__ need not take the attributes.
  Word Rebuilt(const Datum& datum, Class type) {
    const Flavour flavour = FlavourOf(runtime_, type);
    if (flavour == Flavour::kState) return WordOf(Items(datum.items, Sort::kState, {}, false));
    const std::vector<size_t> order = OrderOfAttributes(datum, type);
    if (flavour == Flavour::kNamedTuple) {
      if (!std::ranges::is_permutation(datum.names, NamesOfFields(type))) RefuseItems(datum, type);
      Object& tuple = runtime_.heap.New(Sort::kTuple, order.size());
      tuple.subclass = type;
      for (size_t i = 0; i < order.size(); ++i) tuple.items[i] = Value(datum.items[order[i]], {});
      return WordOf(tuple);
    }
    const Word instance = NewInstance(runtime_, type);
    for (const size_t i : order) {
      const Word name = FromUtf8(runtime_.heap, datum.names[i]);
      PutAttribute(runtime_, instance, name, Value(datum.items[i], {}));
    }
    return instance;
  }

  Runtime& runtime_;
  std::string_view setting_;
  bool is_trusted_;
  int depth_ = 0;
};

}  // namespace

Word Import(Runtime& runtime, const Datum& datum) {
  return Importer(runtime, "", /*is_trusted=*/true).Value(datum, {});
}

Word ImportExactly(Runtime& runtime, const Datum& datum) {
  return Importer(runtime, "", /*is_trusted=*/false).Value(datum, {});
}

Word ImportLike(Runtime& runtime, std::string_view name, const Datum& datum, Word like) {
  return Importer(runtime, name, /*is_trusted=*/true).Value(datum, {like, true});
}

}  // namespace zermelo::rules
