// The decoder of value_coding.h. The encoder has limited the depth of what it reads.

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/rules/ir/program.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/coding/set_coding.h"
#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/coding/value_format.h"
#include "core/rules/runtime/containers/dicts.h"

namespace zermelo::rules {
namespace {

class ValueDecoder {
 public:
  ValueDecoder(Runtime& runtime, BitReader& in) : runtime_(runtime), in_(in) {}

  Word Take() {
    const Code code = value_format::TakeCode(in_);
    switch (code) {
      case Code::kNatural:
        return Small(static_cast<int64_t>(TakeSize()));
      case Code::kNegative:
        return Small(~static_cast<int64_t>(TakeSize()));
      case Code::kNoneValue:
        return kNone;
      case Code::kFalseValue:
      case Code::kTrueValue:
        return Bool(code == Code::kTrueValue);
      case Code::kAscii:
        return TakeText(value_format::kAsciiBits);
      case Code::kUnicode:
        return TakeText(value_format::kUnicodeBits);
      case Code::kTuple:
        return TakeItems(Sort::kTuple, Class::kObject, TakeSize());
      case Code::kList:
        return TakeItems(Sort::kList, Class::kObject, TakeSize());
      case Code::kSet:
        return TakeSet(Class::kObject);
      case Code::kFrozenSet:
        return TakeSet(Class::kFrozenSet);
      case Code::kDict:
        return TakeDict(Class::kObject, kNone);
      case Code::kCounter:
        return TakeDict(Class::kCounter, kNone);
      case Code::kDefaultDict:
        return TakeDict(Class::kDefaultDict, Take());
      case Code::kDefined:
        return TakeDefined();
      case Code::kTagged:
        return TakeSize() << 3 | Tagged(Tag::kNone, 0);
      case Code::kFunction:
        return TakeFunction();
      case Code::kPermanent:
        return in_.Take(64);
      case Code::kOther:
        break;
    }
    const auto kind = static_cast<Sort>(TakeSize());
    const auto subclass = static_cast<Class>(TakeSize());
    return TakeItems(kind, subclass, TakeSize());
  }

 private:
  using Code = value_format::Code;
  using Sort = Object::Kind;

  uint64_t TakeSize() { return value_format::TakeCount(in_); }

  Object& New(Sort kind, Class subclass, size_t size) {
    Object& object = runtime_.heap.New(kind, size);
    object.access = Object::Access::kReadOnly;
    object.subclass = subclass;
    return object;
  }

  Word TakeItems(Sort kind, Class subclass, size_t size) {
    const Object& object = New(kind, subclass, size);
    for (Word& item : object.span()) item = object.holds_values() ? Take() : in_.Take(64);
    return WordOf(object);
  }

  Word TakeText(size_t bits) {
    const Object& text = New(Sort::kText, Class::kObject, TakeSize());
    for (Word& code : text.span()) code = Small(static_cast<int64_t>(in_.Take(bits)));
    return WordOf(text);
  }

  Word TakeFunction() {
    const Object& function = New(Sort::kFunction, Class::kObject, 1);
    function.items[0] = AddressAsWord(runtime_.program.functions[TakeSize()]);
    return WordOf(function);
  }

  Word TakeSet(Class subclass) {
    Object* const set = TakeSetAsMask(runtime_, in_);
    if (set == nullptr) return TakeItems(Sort::kSet, subclass, TakeSize());
    set->subclass = subclass;
    return WordOf(*set);
  }

  Word TakeDict(Class subclass, Word factory) {
    const Word dict = NewDict(runtime_, subclass, factory);
    for (uint64_t left = TakeSize(); left > 0; --left) {
      const Word key = Take();
      DictPut(runtime_, dict, key, Take());
    }
    ObjectOf(dict).access = Object::Access::kReadOnly;
    return dict;
  }

  Word TakeDefined() {
    const auto type = static_cast<Class>(static_cast<uint64_t>(Class::kFirstDefined) + TakeSize());
    const Flavour flavour = FlavourOf(runtime_, type);
    if (IsFlagClass(runtime_, type))
      return FlagWithValue(runtime_, type, Small(static_cast<int64_t>(TakeSize())));
    if (flavour == Flavour::kEnum) return EnumMembers(runtime_, type)[TakeSize()];
    if (flavour == Flavour::kNamedTuple) {
      return TakeItems(Sort::kTuple, type, FieldNames(runtime_, type).size());
    }
    const std::span<const Word> fields =
        in_.Take(1) == 1 ? FieldNames(runtime_, type) : std::span<const Word>();
    const size_t count = fields.empty() ? TakeSize() : fields.size();
    const Object& instance = New(Sort::kInstance, type, 1 + 2 * count);
    instance.items[0] = Small(runtime_.instances++);
    for (size_t i = 0; i < count; ++i) {
      instance.items[1 + 2 * i] = fields.empty() ? Take() : fields[i];
      instance.items[2 + 2 * i] = Take();
    }
    return WordOf(instance);
  }

  Runtime& runtime_;
  BitReader& in_;
};

}  // namespace

Word Decode(Runtime& runtime, BitReader& in) { return ValueDecoder(runtime, in).Take(); }

}  // namespace zermelo::rules
