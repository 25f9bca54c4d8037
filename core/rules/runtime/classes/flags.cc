#include "core/rules/runtime/classes/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

constexpr std::string_view kFlagRange = "a flag's value must be from 0 to 2**62 - 1";

// Whether its values may have bits that no member has.
bool KeepsUnknownBits(const ClassEntry& entry) { return entry.root == WordOf(Class::kIntFlag); }

// The bits of all the flags in `list`, which may have names between them.
uint64_t UnionOfFlags(Word list) {
  uint64_t bits = 0;
  for (const Word item : ItemsOf(list)) bits |= IsText(item) ? 0 : BitsOfFlag(item);
  return bits;
}

Word FindNamedFlag(const ClassEntry& entry, Word value) {
  const std::span<const Word> named = ItemsOf(entry.named_members);
  for (size_t i = 1; i < named.size(); i += 2) {
    if (ItemsOf(named[i])[0] == value) return named[i];
  }
  return kUnset;
}

Word NewFlag(Runtime& runtime, Class type, Word name, Word value) {
  std::array<Word, 5> items = {value, kUnset, name, kUnset, value};
  const std::span<const Word> named = ItemsOf(EntryOfClass(runtime, type).named_members);
  items[1] = named.empty() ? InternName(runtime, "name") : AttributesOf(named[1])[0];
  items[3] = named.empty() ? InternName(runtime, "value") : AttributesOf(named[1])[2];
  return NewObject(runtime, Object::Kind::kInstance, items, type);
}

[[noreturn]] void FailFlagValue(Runtime& runtime, Class type, Word value) {
  throw Fault::Raised("ValueError",
                      fmt::format("no members of {} make the value {}", ClassName(runtime, type),
                                  ReprForMessage(runtime, value)));
}

}  // namespace

Word DefineFlag(Runtime& runtime, Class type, Word name, Word value) {
  if (!IsImmediate(value) || IsNegative(value)) throw Fault(std::string(kFlagRange));
  const ClassEntry& entry = ChangeableEntry(runtime, type);
  if (const Word known = FindNamedFlag(entry, value); known != kUnset) return known;
  const Word flag = NewFlag(runtime, type, name, value);
  if (std::has_single_bit(value)) Append(runtime, ObjectOf(entry.members), flag);
  return flag;
}

Word FlagWithValue(Runtime& runtime, Class type, Word value) {
  const ClassEntry& entry = EntryOfClass(runtime, type);
  const Word plain = Plain(runtime, value);
  if (!IsInt(plain)) FailFlagValue(runtime, type, value);
  if (!IsImmediate(plain)) throw Fault(std::string(kFlagRange));
  if (const Word named = FindNamedFlag(entry, plain); named != kUnset) return named;

  const uint64_t known = UnionOfFlags(entry.named_members);
  auto bits = static_cast<uint64_t>(SmallValue(plain));
  if (IsNegative(plain)) {
    // It is in two's complement, as wide as the members unless it needs more.
    const uint64_t end = std::bit_ceil(known + 1);
    if (-bits > end && !KeepsUnknownBits(entry)) FailFlagValue(runtime, type, value);
    bits += -bits > end ? std::bit_ceil(1 - bits) : end;
    if (!FitsSmall(static_cast<int64_t>(bits))) throw Fault(std::string(kFlagRange));
  }
  if ((bits & ~known) != 0 && !KeepsUnknownBits(entry)) FailFlagValue(runtime, type, value);
  const Word number = Small(static_cast<int64_t>(bits));
  const Word named = number == plain ? kUnset : FindNamedFlag(entry, number);
  return named != kUnset ? named : NewFlag(runtime, type, kUnset, number);
}

// The members of one bit come first. Wider ones are named only if those leave bits over.
Word NameOfFlag(Runtime& runtime, Word flag) {
  if (IsNamedMember(flag)) return AttributesOf(flag)[1];
  const ClassEntry& entry = EntryOfClass(runtime, ObjectOf(flag).subclass);
  const uint64_t bits = BitsOfFlag(flag);
  std::string name;
  uint64_t left = bits;
  const auto add = [&](Word member) {
    name += (name.empty() ? "" : "|") + ToUtf8(AttributesOf(member)[1]);
    left &= ~BitsOfFlag(member);
  };
  std::ranges::for_each(ItemsOf(MembersOfFlag(runtime, flag)), add);
  const std::span<const Word> named = ItemsOf(entry.named_members);
  const bool has_bits_over = left != 0;
  for (size_t i = 0; has_bits_over && i < named.size(); i += 2) {
    const Word member = named[i + 1];
    const bool is_alias = AttributesOf(member)[1] != named[i];
    if (!is_alias && std::popcount(BitsOfFlag(member)) > 1 && (BitsOfFlag(member) & ~bits) == 0)
      add(member);
  }
  if (name.empty()) return kNone;
  return FromUtf8(runtime.heap, left == 0 ? name : fmt::format("{}|{}", name, left));
}

Word MembersOfFlag(Runtime& runtime, Word flag) {
  Object& members =
      runtime.heap.Copy(Object::Kind::kTuple, EnumMembers(runtime, ObjectOf(flag).subclass));
  const auto is_absent = [&](Word member) { return (BitsOfFlag(member) & BitsOfFlag(flag)) == 0; };
  members.size -= static_cast<uint32_t>(std::ranges::remove_if(members.span(), is_absent).size());
  return WordOf(members);
}

bool FlagContains(Runtime& runtime, Word flag, Word item) {
  if (const Class type = ObjectOf(flag).subclass; ClassOf(runtime, item) != type)
    FailType(runtime, "what is looked for in a flag", "a " + ClassName(runtime, type), item);
  return (BitsOfFlag(item) & ~BitsOfFlag(flag)) == 0;
}

Word OperateOnFlags(Runtime& runtime, Operator operation, Word a, Word b) {
  const Word flag = IsInt(a) ? b : a;
  if (operation < Operator::kAnd || operation > Operator::kXor || !IsFlag(runtime, flag))
    return kUnset;
  const Class type = ObjectOf(flag).subclass;
  const auto number_of = [&](Word side) {
    if (ClassOf(runtime, side) == type) return ItemsOf(side)[0];
    return IsSubclass(runtime, type, Class::kInt) ? Plain(runtime, side) : kNone;
  };
  const Word x = number_of(a);
  const Word y = number_of(b);
  if (!IsInt(x) || !IsInt(y)) return kUnset;
  return FlagWithValue(runtime, type, Operate(runtime, static_cast<int64_t>(operation), x, y));
}

Word InvertFlag(Runtime& runtime, Word flag) {
  const Class type = ObjectOf(flag).subclass;
  const ClassEntry& entry = EntryOfClass(runtime, type);
  const uint64_t allowed = KeepsUnknownBits(entry) ? ~uint64_t{0} : UnionOfFlags(entry.members);
  return FlagWithValue(runtime, type, Small(static_cast<int64_t>(allowed & ~BitsOfFlag(flag))));
}

}  // namespace zermelo::rules
