#include "core/rules/native/writer.h"

#include <array>
#include <cstring>
#include <utility>

#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sets.h"

namespace zermelo::rules {
namespace {

bool Is(Word word, Object::Kind kind) { return IsObject(word) && ObjectOf(word).kind == kind; }

std::optional<std::string> IntLiteral(Word word, size_t bits) {
  if (bits == Widths::kAny) return std::nullopt;
  const bool fits =
      IsImmediate(word) || (Is(word, Object::Kind::kBigInt) && Mpz(word).bits() < bits);
  if (!fits) return std::nullopt;
  return ToInteger(word).ToString();
}

std::optional<std::string> SetLiteral(Word word, size_t bits) {
  const bool is_set = IsImmediate(word) || Is(word, Object::Kind::kSet);
  if (bits == Widths::kAny || !is_set) return std::nullopt;
  mpz_class mask;
  const Members members(word);
  for (const Word member : members.span()) {
    if (!IsImmediate(member) || member / 2 >= bits) return std::nullopt;
    mpz_setbit(mask.get_mpz_t(), member / 2);
  }
  return mask.get_str();
}

}  // namespace

std::string_view TypeOf(Form form) {
  constexpr auto kTypes = std::to_array<std::string_view>({"%int", "%set", "ptr", "i64"});
  return kTypes[static_cast<size_t>(form)];
}

uint32_t TagOf(const Object& object) {
  uint32_t tag = 0;
  std::memcpy(&tag, &object, sizeof(tag));
  return tag;
}

Value Constants::Of(Word word, Form wanted) {
  std::optional<std::string> literal;
  if (wanted == Form::kInt) literal = IntLiteral(word, widths_.int_bits);
  if (wanted == Form::kSet) literal = SetLiteral(word, widths_.set_bits);
  if (literal) return {wanted, *literal};
  if (IsObject(word)) return {Form::kObject, Pointer(word)};
  return {Form::kWord, std::to_string(Signed(word))};
}

// A small object is copied into the module, where the optimiser can read it.
std::string Constants::Pointer(Word word) {
  constexpr size_t kLargestCopied = 256;
  constexpr size_t kMostWordsCopied = 4096;
  const Object& object = ObjectOf(word);
  if (!copies_.contains(word)) {
    if (object.size > kLargestCopied || words_copied_ > kMostWordsCopied) {
      return fmt::format("inttoptr (i64 {} to ptr)", word);
    }
    words_copied_ += 2 + object.size;
    const std::string name = fmt::format("@constant{}", copies_.size());
    copies_.emplace(word, name);
    std::string types = "i32, i32, ptr";
    std::string values = fmt::format("i32 {}, i32 {}, ptr getelementptr (i8, ptr {}, i64 16)",
                                     TagOf(object), object.size, name);
    for (const Word item : object.span()) {
      const bool is_object = object.kind != Object::Kind::kBigInt && IsObject(item);
      types += is_object ? ", ptr" : ", i64";
      values += is_object ? ", ptr " + Pointer(item) : fmt::format(", i64 {}", Signed(item));
    }
    definitions_ +=
        fmt::format("{} = private constant {{{}}} {{{}}}, align 8\n", name, types, values);
  }
  return fmt::format("getelementptr (i8, ptr {}, i64 1)", copies_.at(word));
}

std::string Writer::NewName() { return fmt::format("%t{}", names_++); }

void Writer::Put(std::string_view label) {
  text_ += label.substr(1);
  text_ += ":\n";
}

void Writer::JumpIf(std::string_view condition, std::string_view label) {
  const std::string otherwise = NewName();
  Do("br i1 {}, label {}, label {}", condition, label, otherwise);
  Put(otherwise);
}

void Writer::Need(std::string_view condition) {
  Do("call void @need(i1 {}, i32 {})", condition, static_cast<int>(Bail::kUnusual));
}

std::string Writer::Reserve(std::string_view type) {
  std::string name = NewName();
  reserved_ += fmt::format("  {} = alloca {}\n", name, type);
  return name;
}

std::string Writer::As(Form form, const Value& value) {
  if (value.form == form) return value.text;
  std::string word = value.text;
  if (value.form == Form::kInt) word = Let("call i64 @box_int(ptr %context, %int {})", word);
  if (value.form == Form::kSet) word = Let("call i64 @box_set(ptr %context, %set {})", word);
  if (value.form == Form::kObject) word = Let("ptrtoint ptr {} to i64", word);
  if (form == Form::kInt) return Let("call %int @unbox_int(i64 {})", word);
  if (form == Form::kSet) return Let("call %set @unbox_set(i64 {})", word);
  if (form == Form::kObject) return Let("inttoptr i64 {} to ptr", word);
  return word;
}

std::string Writer::Truth(const Value& value) {
  if (value.form == Form::kInt || value.form == Form::kSet) {
    return Let("icmp ne {} {}, 0", TypeOf(value.form), value.text);
  }
  return Let("call i1 @word_is_true(i64 {})", As(Form::kWord, value));
}

std::string Writer::Resize(const std::string& value, size_t from_bits, size_t to_bits) {
  if (from_bits == to_bits) return value;
  return Let("{} i{} {} to i{}", from_bits < to_bits ? "zext" : "trunc", from_bits, value, to_bits);
}

Value Writer::LoadItem(std::string_view address, Form form) {
  const Form loaded = form == Form::kObject ? form : Form::kWord;
  return {loaded, Let("load {}, ptr {}, !tbaa !12", TypeOf(loaded), address)};
}

void Writer::StoreItem(std::string_view address, const Value& value) {
  const Form stored = value.form == Form::kObject ? value.form : Form::kWord;
  Do("store {} {}, ptr {}, !tbaa !12", TypeOf(stored), As(stored, value), address);
}

void Writer::StartPrologue() { after_prologue_ = std::exchange(text_, ""); }

std::string Writer::Finish() const { return reserved_ + text_ + after_prologue_; }

void Writer::Line(std::string_view name, fmt::string_view format, fmt::format_args arguments) {
  text_ += "  ";
  text_ += name;
  if (!name.empty()) text_ += " = ";
  text_ += fmt::vformat(format, arguments);
  text_ += '\n';
}

}  // namespace zermelo::rules
