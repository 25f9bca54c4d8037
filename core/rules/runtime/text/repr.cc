#include "core/rules/runtime/text/repr.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/text.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/float_text.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

// What the class's own __str__ or __repr__ gives, or kUnset.
Word TextFromSpecial(Runtime& runtime, Word value, std::string_view name) {
  const Word text = CallSpecial(runtime, value, name);
  if (text == kUnset || IsText(text)) return text;
  return ExpectText(runtime, text, fmt::format("the result of {}", name));
}

class ReprWriter {
 public:
  explicit ReprWriter(Runtime& runtime) : runtime_(runtime), text_(runtime.heap) {}

  void Repr(Word value) {
    if (IsImmediate(value)) {
      const fmt::format_int digits(SmallValue(value));
      Add({digits.data(), digits.size()});
    } else if (IsObject(value) || IsSmallSet(value)) {
      const Nested nested(runtime_);
      if (const Word own = TextFromSpecial(runtime_, value, "__repr__"); own != kUnset) {
        text_.Add(ItemsOf(own));
      } else if (IsSet(value)) {
        WriteSet(value);
      } else {
        WriteObject(value);
      }
    } else {
      WriteTagged(value);
    }
  }

  // "Colour.RED".
  // Returns false for a flag that has no name, of which it writes only the class.
  bool WriteMemberName(Word member) {
    WriteClassName(member);
    const Word name =
        IsNamedMember(member) ? AttributesOf(member)[1] : NameOfFlag(runtime_, member);
    if (name == kNone) return false;
    Add(".");
    text_.Add(ItemsOf(ExpectText(runtime_, name, "the name of a member")));
    return true;
  }

  void WriteMember(Word member) {
    if (!WriteMemberName(member)) AddUtf8(fmt::format("({})", BitsOfFlag(member)));
  }

  Word Finish() const { return text_.Finish(); }

 private:
  void Add(std::string_view ascii) { text_.AddAscii(ascii); }
  void AddUtf8(std::string_view name) { text_.Add(ItemsOf(FromUtf8(runtime_.heap, name))); }
  void WriteClassName(Word value) { AddUtf8(ClassName(runtime_, ClassOf(runtime_, value))); }

  void WriteTagged(Word value) {
    if (value == kNone) {
      Add("None");
    } else if (HasTag(value, Tag::kBool)) {
      Add(value == kTrue ? "True" : "False");
    } else if (HasTag(value, Tag::kOutcome)) {
      Add(kOutcomeNames[NumberOf(value)]);
    } else if (HasTag(value, Tag::kClass)) {
      WriteClass(ClassInWord(value));
    } else {
      WriteOpaque(value);
    }
  }

  void WriteObject(Word value) {
    const Object& object = ObjectOf(value);
    switch (object.kind) {
      case Object::Kind::kBigInt:
        Add(ToInteger(value).ToString());
        break;
      case Object::Kind::kFloat:
        if (std::signbit(FloatValue(value)) && !std::isnan(FloatValue(value))) Add("-");
        Add(FloatDigits(FloatValue(value)));
        break;
      case Object::Kind::kText:
        WriteQuoted(object.span());
        break;
      case Object::Kind::kList:
        if (object.subclass == Class::kDeque) Add("deque(");
        WriteItems("[", object, object.subclass == Class::kDeque ? "])" : "]");
        break;
      case Object::Kind::kRange:
        WriteItems("range(", object, ")", object.items[2] == Small(1) ? 2 : 3);
        break;
      case Object::Kind::kState:
        WriteState(object);
        break;
      case Object::Kind::kDict:
        WriteDict(value);
        break;
      case Object::Kind::kRecord:
        WriteRecord(value);
        break;
      default:
        WriteByFlavour(value);
    }
  }

  void WriteByFlavour(Word value) {
    const Object& object = ObjectOf(value);
    const Flavour flavour = FlavourOf(runtime_, ClassOf(runtime_, value));
    if (flavour == Flavour::kNamedTuple || flavour == Flavour::kDataclass) {
      WriteFields(value);
    } else if (flavour == Flavour::kEnum) {
      Add("<");
      WriteMemberName(value);
      Add(": ");
      Repr(AttributesOf(value)[3]);
      Add(">");
    } else if (object.kind == Object::Kind::kTuple) {
      WriteItems("(", object, object.size == 1 ? ",)" : ")");
    } else {
      WriteOpaque(value);
    }
  }

  void WriteOpaque(Word value) {
    Add("<");
    WriteClassName(value);
    Add(" object>");
  }

  void WriteClass(Class type) {
    const bool is_enum = FlavourOf(runtime_, type) == Flavour::kEnum ||
                         (type >= Class::kEnum && type <= Class::kIntFlag);
    const bool is_flag =
        IsFlagClass(runtime_, type) || (is_enum && !IsFileClass(type) && type >= Class::kFlag);
    const char* enum_opening = is_flag ? "<flag '" : "<enum '";
    Add(is_enum ? enum_opening : "<class '");
    if (IsFileClass(type) && !is_enum) Add("__main__.");
    if (type == Class::kDeque || type == Class::kCounter || type == Class::kDefaultDict) {
      Add("collections.");
    }
    AddUtf8(ClassName(runtime_, type));
    Add("'>");
  }

  void WriteQuoted(TextSpan text) {
    const auto has = [&](char c) { return std::ranges::find(text, Small(c)) != text.end(); };
    const Word quote = Small(has('\'') && !has('"') ? '"' : '\'');
    text_.AddCode(quote);
    for (const Word code : text) {
      if (code == quote || code == Small('\\')) Add("\\");
      if (IsPrintableCode(code)) {
        text_.AddCode(code);
      } else {
        WriteEscape(SmallValue(code));
      }
    }
    text_.AddCode(quote);
  }

  void WriteEscape(int64_t code) {
    if (code == '\n' || code == '\r') {
      Add(code == '\n' ? "\\n" : "\\r");
    } else if (code <= 0xff) {
      Add(code == '\t' ? "\\t" : fmt::format("\\x{:02x}", code));
    } else {
      Add(code <= 0xffff ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code));
    }
  }

  // An item's __repr__ may change the sequence, so its size is read anew each time.
  void WriteItems(std::string_view opener, const Object& sequence, std::string_view closer,
                  size_t most = SIZE_MAX) {
    Add(opener);
    for (size_t i = 0; i < sequence.size && i < most; ++i) {
      if (i > 0) Add(", ");
      Repr(sequence.items[i]);
    }
    Add(closer);
  }

  void WriteSet(Word set) {
    const Object& members = ListOfItems(runtime_, set);
    const bool is_frozen = ClassOf(runtime_, set) == Class::kFrozenSet;
    if (members.size == 0) {
      Add(is_frozen ? "frozenset()" : "set()");
    } else {
      WriteItems(is_frozen ? "frozenset({" : "{", members, is_frozen ? "})" : "}");
    }
  }

  void WriteDict(Word dict) {
    const Class type = ClassOf(runtime_, dict);
    if (type == Class::kCounter) {
      Add("Counter(");
      if (DictSize(dict) > 0) WriteEntries(dict, /*by_count=*/true);
      Add(")");
    } else if (type == Class::kDefaultDict) {
      Add("defaultdict(");
      Repr(DictFactory(dict));
      Add(", ");
      WriteEntries(dict, /*by_count=*/false);
      Add(")");
    } else {
      WriteEntries(dict, /*by_count=*/false);
    }
  }

  void WriteEntries(Word dict, bool by_count) {
    const std::span<Word> entries = runtime_.heap.New(Object::Kind::kList, DictSize(dict)).span();
    const std::span<Word> counts = runtime_.heap.New(Object::Kind::kList, entries.size()).span();
    size_t next = 0;
    ForEachEntry(dict, [&](Word key, Word value) {
      entries[next] = NewTuple(runtime_, {key, value});
      counts[next++] = Plain(runtime_, value);
    });
    if (by_count && std::ranges::all_of(counts, IsNumber)) {
      SortByKeys(runtime_, entries, counts, /*reverse=*/true);
    }
    Add("{");
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i > 0) Add(", ");
      Repr(ItemsOf(entries[i])[0]);
      Add(": ");
      Repr(ItemsOf(entries[i])[1]);
    }
    Add("}");
  }

  void WriteRecord(Word record) {
    const Class type = ObjectOf(record).subclass;
    if (type == Class::kFraction) {
      Add(FractionText(record, /*as_repr=*/true));
    } else if (type == Class::kComplex) {
      Add(ComplexText(record));
    } else if (type == Class::kScore) {
      WriteItems("score(", ObjectOf(record), ")");
    } else if (type == Class::kKeys) {
      WriteItems("dict_keys([", ListOfItems(runtime_, record), "])");
    } else if (type == Class::kValues || type == Class::kItems) {
      Add(type == Class::kValues ? "dict_values" : "dict_items");
      WriteItems("([", ListOfItems(runtime_, record), "])");
    } else {
      WriteOpaque(record);
    }
  }

  // Of a named tuple or a dataclass.
  void WriteFields(Word value) {
    const std::span<const Word> names = FieldNames(runtime_, ClassOf(runtime_, value));
    const bool is_tuple = Is(value, Object::Kind::kTuple);
    WriteClassName(value);
    Add("(");
    const char* separator = "";
    for (size_t i = 0; i < names.size(); ++i) {
      if (!IsFieldShown(runtime_, ClassOf(runtime_, value), i)) continue;
      Add(std::exchange(separator, ", "));
      text_.Add(ItemsOf(names[i]));
      Add("=");
      Repr(is_tuple ? ItemsOf(value)[i] : GetAttribute(runtime_, value, names[i], Small(-1)));
    }
    Add(")");
  }

  void WriteState(const Object& state) {
    Add("State(");
    const Word* value = state.items;
    for (const Field& field : runtime_.program.fields) {
      AddUtf8(field.name);
      Add("=");
      Repr(*value++);
      Add(", ");
    }
    Add("turn=");
    Repr(state.span().back());
    Add(")");
  }

  Runtime& runtime_;
  TextBuilder text_;
};

}  // namespace

std::string Write(Runtime& runtime, Word value, bool as_repr) {
  return ToUtf8(Str(runtime, value, Bool(as_repr)));
}

std::string ReprForMessage(Runtime& runtime, Word value) {
  constexpr size_t kMostShownBytes = 100;
  return CutShort(Write(runtime, value, /*as_repr=*/true), kMostShownBytes);
}

Word Str(Runtime& runtime, Word value, Word as_repr) {
  if (IsImmediate(value) && value < Small(10)) return Chr(runtime, value + Small('0'));
  ReprWriter writer(runtime);
  if (IsObject(value) && !IsTrue(runtime, as_repr)) {
    if (IsText(value)) return value;
    if (IsFraction(value)) return FromUtf8(runtime.heap, FractionText(value, /*as_repr=*/false));
    if (const Word own = TextFromSpecial(runtime, value, "__str__"); own != kUnset) return own;
    if (const Word plain = Plain(runtime, value); plain != value)
      return Str(runtime, plain, kFalse);
    if (FlavourOf(runtime, ClassOf(runtime, value)) == Flavour::kEnum) {
      writer.WriteMember(value);
      return writer.Finish();
    }
  }
  writer.Repr(value);
  return writer.Finish();
}

}  // namespace zermelo::rules
