#include "core/rules/native/constants.h"

#include <optional>

#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/integers.h"

namespace zermelo::rules {
namespace {

std::optional<std::string> IntLiteral(Word word, size_t bits) {
  if (bits == Widths::kAny) return std::nullopt;
  const bool fits =
      IsImmediate(word) || (Is(word, Object::Kind::kBigInt) && Mpz(word).bits() < bits);
  if (!fits) return std::nullopt;
  return ToInteger(word).ToString();
}

std::optional<std::string> SetLiteral(Word word, size_t bits) {
  const bool is_set = IsSet(word);
  if (bits == Widths::kAny || !is_set) return std::nullopt;
  mpz_class mask;
  const Members members(word);
  for (const Word member : members.span()) {
    if (!IsImmediate(member) || member / 2 >= bits) return std::nullopt;
    mpz_setbit(mask.get_mpz_t(), member / 2);
  }
  return mask.get_str();
}

// With its type.
std::string BytesLiteral(std::span<const std::byte> bytes) {
  std::string text = fmt::format("[{} x i8] c\"", bytes.size());
  for (const std::byte byte : bytes) text += fmt::format("\\{:02x}", static_cast<unsigned>(byte));
  return text + '"';
}

}  // namespace

Value Constants::Of(Word word, Form wanted) {
  std::optional<std::string> literal;
  if (wanted == Form::kInt) literal = IntLiteral(word, widths_.int_bits);
  if (wanted == Form::kSet) literal = SetLiteral(word, widths_.set_bits);
  if (literal) return {wanted, *literal};
  // The name of an attribute is found soonest by its own address.
  const bool is_name = wanted == Form::kWord && IsText(word);
  if (IsObject(word) && !is_name) return {Form::kObject, AddressOf(ObjectOf(word))};
  return {Form::kWord, std::to_string(Signed(word))};
}

Value Constants::Of(const Layout& layout, size_t field) {
  const auto [copy, is_new] =
      copies_.try_emplace(&layout.field(field), fmt::format("@field{}", copies_.size()));
  if (is_new) {
    definitions_ +=
        fmt::format("{} = private constant {}, align {}\n", copy->second,
                    BytesLiteral(std::as_bytes(layout.nested(field))), alignof(FieldLayout));
  }
  return {Form::kAddress, copy->second};
}

std::string Constants::CopyOf(std::span<const std::byte> bytes) {
  std::string name = fmt::format("@data{}", definitions_.size());
  definitions_ += fmt::format("{} = private constant {}, align 8\n", name, BytesLiteral(bytes));
  return name;
}

// Only a small object is copied: its header up to the last member, the address of its items, and
// then those.
std::string Constants::AddressOf(const Object& object) {
  constexpr size_t kMostWordsCopied = 4096;
  constexpr size_t kPlainBytes = offsetof(Object, items);
  static_assert(kPlainBytes + sizeof(Word*) == sizeof(Object));
  if (const auto copy = copies_.find(&object); copy != copies_.end()) return copy->second;
  const bool has_identity = object.kind > Object::Kind::kRange;
  if (has_identity || object.size > kLargestCopied || words_copied_ > kMostWordsCopied) {
    return fmt::format("inttoptr (i64 {} to ptr)", reinterpret_cast<uintptr_t>(&object));
  }
  words_copied_ += 2 + object.size;
  std::string name = fmt::format("@constant{}", copies_.size());
  copies_.emplace(&object, name);
  std::string types = fmt::format("[{} x i8], ptr", kPlainBytes);
  std::string values = fmt::format(
      "{}, ptr getelementptr (i8, ptr {}, i64 {})",
      BytesLiteral(std::as_bytes(std::span(&object, 1)).first(kPlainBytes)), name, sizeof(Object));
  for (const Word item : object.span()) {
    const bool is_object = object.holds_values() && IsObject(item);
    types += is_object ? ", ptr" : ", i64";
    values += is_object ? fmt::format(", ptr getelementptr (i8, ptr {}, i64 1)",
                                      AddressOf(ObjectOf(item)))
                        : fmt::format(", i64 {}", Signed(item));
  }
  definitions_ +=
      fmt::format("{} = private constant {{{}}} {{{}}}, align 8\n", name, types, values);
  return name;
}

}  // namespace zermelo::rules
