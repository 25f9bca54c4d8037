#include "core/rules/native/writer.h"

#include <array>
#include <utility>

namespace zermelo::rules {

struct Operation {
  enum class Kind { kCall, kInline, kInt, kSet };

  size_t arity() const { return signature.find(':'); }

  std::string_view name;
  std::string_view signature;
  Kind kind;
};

namespace {

#define ZERMELO_CALL(name, signature) Operation{#name, signature, Operation::Kind::kCall},
#define ZERMELO_INLINE(name, signature) Operation{#name, signature, Operation::Kind::kInline},
#define ZERMELO_INT(name, signature) Operation{#name, signature, Operation::Kind::kInt},
#define ZERMELO_SET(name, signature) Operation{#name, signature, Operation::Kind::kSet},
constexpr std::array kRoutineRows = {
    ZERMELO_ROUTINES(ZERMELO_CALL, ZERMELO_INLINE, ZERMELO_INT, ZERMELO_SET)};
constexpr std::array kPrimitiveRows = {
    ZERMELO_PRIMITIVES(ZERMELO_INLINE, ZERMELO_INT, ZERMELO_SET)};

}  // namespace

size_t ArityOf(Routine routine) { return kRoutineRows[static_cast<size_t>(routine)].arity(); }

std::string Writer::TypeOf(Form form) const {
  if (form == Form::kObject || form == Form::kAddress) return "ptr";
  if (form == Form::kNothing) return "void";
  return fmt::format("i{}", form == Form::kTruth ? 1 : std::max<size_t>(BitsOf(form), 64));
}

Value Writer::Call(Primitive primitive, const std::vector<Value>& arguments) {
  return Call(kPrimitiveRows[static_cast<size_t>(primitive)], arguments);
}

Value Writer::Call(Routine routine, std::vector<Value> arguments) {
  const Operation& operation = kRoutineRows[static_cast<size_t>(routine)];
  if (operation.kind != Operation::Kind::kCall) return Call(operation, arguments);
  arguments.resize(4, {Form::kWord, "0"});
  arguments.insert(arguments.begin(), Value::Number(routine));
  return Call(Primitive::kCallRoutine, arguments);
}

// As hot/exports.cc passes them.
Value Writer::Call(const Operation& operation, std::span<const Value> arguments) {
  std::string symbol(operation.name);
  if (operation.kind == Operation::Kind::kInt) symbol += fmt::format("_{}", widths_.int_bits);
  if (operation.kind == Operation::Kind::kSet) symbol += fmt::format("_{}", widths_.set_bits);
  std::string types = "ptr";
  std::string values = "ptr %context";
  const auto pass = [&](const std::string& type, const std::string& value) {
    types += ", " + type;
    values += fmt::format(", {} {}", type, value);
  };
  for (size_t i = 0; i < operation.arity(); ++i) {
    const auto form = static_cast<Form>(operation.signature[i]);
    const std::string value = As(form, arguments[i]);
    if (BitsOf(form) <= 64) {
      pass(TypeOf(form), value);
      continue;
    }
    const std::string slot = Reserve(TypeOf(form));
    Do("store {} {}, ptr {}", TypeOf(form), value, slot);
    pass("ptr", slot);
  }
  const auto gives = static_cast<Form>(operation.signature.back());
  const std::string slot = BitsOf(gives) > 64 ? Reserve(TypeOf(gives)) : "";
  if (!slot.empty()) pass("ptr", slot);
  const std::string type = slot.empty() ? TypeOf(gives) : "void";
  declarations_.insert(fmt::format("declare {} @{}({})\n", type, symbol, types));
  if (type != "void") return {gives, Let("call {} @{}({})", type, symbol, values)};
  Do("call void @{}({})", symbol, values);
  return {gives, slot.empty() ? "" : Let("load {}, ptr {}", TypeOf(gives), slot)};
}

// Widths::kAny for an int or a set that is held as a Word.
size_t Writer::BitsOf(Form form) const {
  if (form == Form::kInt) return widths_.int_bits;
  return form == Form::kSet ? widths_.set_bits : 64;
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

std::string Writer::Reserve(std::string_view type) {
  std::string name = NewName();
  reserved_ += fmt::format("  {} = alloca {}, align 16\n", name, type);
  return name;
}

std::string Writer::As(Form form, const Value& value) {
  using enum Form;
  if (value.form == form) return value.text;
  if (form == kTruth)
    return value.form == kWord ? Let("icmp eq i64 {}, {}", value.text, kTrue) : Truth(value);
  if (value.form == kTruth && form == kWord)
    return Let("select i1 {}, i64 {}, i64 {}", value.text, kTrue, kFalse);
  if (value.form == kTruth) return As(form, {kNumber, Let("zext i1 {} to i64", value.text)});
  if (form == kNumber) return Call(Primitive::kToNumber, {value}).text;
  if (value.form == kNumber && form == kInt) return Call(Primitive::kFromNumber, {value}).text;
  const Value word = {kWord, Boxed(value)};
  if (form == kWord || BitsOf(form) == Widths::kAny) return word.text;
  if (form == kObject)
    return Let("getelementptr i8, ptr {}, i64 -1", Let("inttoptr i64 {} to ptr", word.text));
  return Call(form == kInt ? Primitive::kUnboxInt : Primitive::kUnboxSet, {word}).text;
}

std::string Writer::Boxed(const Value& value) {
  if (value.form == Form::kWord || BitsOf(value.form) == Widths::kAny) return value.text;
  if (value.form == Form::kNumber) return Let("shl nsw i64 {}, 1", value.text);
  if (value.form == Form::kObject) {
    return Let("ptrtoint ptr {} to i64", Let("getelementptr i8, ptr {}, i64 1", value.text));
  }
  return Call(value.form == Form::kInt ? Primitive::kBoxInt : Primitive::kBoxSet, {value}).text;
}

std::string Writer::Truth(const Value& value) {
  if (value.form == Form::kTruth) return value.text;
  if (value.form == Form::kWord || value.form == Form::kObject ||
      BitsOf(value.form) == Widths::kAny)
    return Call(Primitive::kIsTrue, {value}).text;
  return Let("icmp ne {} {}, 0", TypeOf(value.form), value.text);
}

// An object goes in and out as a pointer, so that LLVM can follow it.
Value Writer::LoadItem(const Value& items, const Value& index, Form form) {
  const std::string address =
      Let("getelementptr inbounds i64, ptr {}, i64 {}", items.text, index.text);
  if (form != Form::kObject) return {Form::kWord, Let("load i64, ptr {}", address)};
  return {form, Let("getelementptr i8, ptr {}, i64 -1", Let("load ptr, ptr {}", address))};
}

void Writer::StoreItem(const Value& items, const Value& index, const Value& value) {
  const std::string address =
      Let("getelementptr inbounds i64, ptr {}, i64 {}", items.text, index.text);
  if (value.form == Form::kObject) {
    Do("store ptr {}, ptr {}", Let("getelementptr i8, ptr {}, i64 1", value.text), address);
  } else {
    Do("store i64 {}, ptr {}", As(Form::kWord, value), address);
  }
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
