#include "core/rules/lower/builder.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <bit>

#include "core/rules/ir/operands.h"
#include "core/rules/limits.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules::lower {
namespace {

Kind RegisterKind(const Type& type) { return type.optional ? Kind::kMixed : type.kind; }

}  // namespace

void Builder::StartFunction(const infer::TypedFunction& typed) {
  function_ = &program_.functions.emplace_back();
  function_->program = &program_;
  function_->index = static_cast<uint32_t>(program_.functions.size() - 1);
  function_->parameters = typed.parameters;
  function_->is_coroutine = typed.is_coroutine;
  function_->arguments = static_cast<uint32_t>(typed.arguments.size());
  constants_.clear();
  labels_.clear();
}

void Builder::FinishFunction() {
  for (Instruction& in : function_->code) {
    if (HasTarget(in.op)) in.e = labels_[in.e];
  }
  for (Handler& added : function_->handlers) added.target = labels_[added.target];
}

Register Builder::NewRegister(const Type& type) {
  Charge(sizeof(Word) + sizeof(Kind) + sizeof(Content));
  Content content = MayHoldStates(type) ? Content::kMayHoldStates : Content::kOther;
  if (type.kind == Kind::kState) content = Content::kState;
  if (type.kind == Kind::kMove) content = Content::kMove;
  function_->frame.push_back(kUnset);
  function_->kinds.push_back(RegisterKind(type));
  function_->contents.push_back(content);
  return static_cast<Register>(function_->frame.size() - 1);
}

Register Builder::Constant(Word value, const Type& type) {
  const auto [entry, is_new] = constants_.try_emplace({value, RegisterKind(type)});
  if (is_new) {
    entry->second = NewRegister(type);
    function_->frame.back() = value;
  }
  return entry->second;
}

Register Builder::BigInt(const std::string& hexadecimal) {
  const mpz_class number(hexadecimal, 16);
  const mp_limb_t* limbs = mpz_limbs_read(number.get_mpz_t());
  return Constant(Intern(Object::Kind::kBigInt, {limbs, limbs + mpz_size(number.get_mpz_t())}),
                  {Kind::kInt});
}

Register Builder::Float(double number) {
  return Constant(Intern(Object::Kind::kFloat, {std::bit_cast<Word>(number)}), {Kind::kMixed});
}

Register Builder::Text(std::string_view text, const Type& type) {
  std::vector<Word> codes;
  for (const char32_t code : DecodeUtf8(text)) codes.push_back(Small(code));
  return Constant(Intern(Object::Kind::kText, std::move(codes)), type);
}

Label Builder::NewLabel() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::Put(Label label) {
  labels_[static_cast<size_t>(label)] = static_cast<uint32_t>(function_->code.size());
}

void Builder::Emit(const Instruction& instruction) {
  Charge(sizeof(Instruction) + sizeof(Place));
  function_->code.emplace_back(instruction).handler = handler;
  function_->places.push_back(place);
}

void Builder::Emit(Instruction instruction, Label target) {
  instruction.e = static_cast<uint32_t>(target);
  Emit(instruction);
}

void Builder::Emit(Instruction instruction, std::span<const Register> list) {
  instruction.c = static_cast<uint32_t>(function_->lists.size());
  instruction.d = static_cast<uint32_t>(list.size());
  for (const Register reg : list) {
    Charge(sizeof(reg));
    function_->lists.push_back(reg);
  }
  Emit(instruction);
}

uint16_t Builder::AddHandler(Handler added) {
  if (function_->handlers.size() == UINT16_MAX) {
    place.Fail(fmt::format("one function passes the limit of {} except clauses", UINT16_MAX),
               Reason::kLimitPassed);
  }
  function_->handlers.push_back(std::move(added));
  return static_cast<uint16_t>(function_->handlers.size());
}

void Builder::Charge(size_t bytes) {
  budget_.Poll();
  charge_.Add(bytes);
  if (++steps_ <= kMostCheckingSteps) return;
  place.Fail(fmt::format("checking the types passes the limit of {} steps; simplify the rules",
                         kMostCheckingSteps),
             Reason::kLimitPassed);
}

Word Builder::Intern(Object::Kind kind, std::vector<Word> items) {
  const auto [entry, is_new] = interned_.try_emplace({kind, items});
  if (is_new) {
    Charge(2 * items.size() * sizeof(Word));
    Program::Constant& constant = program_.constants.emplace_back();
    constant.items = std::move(items);
    constant.object = {.kind = kind,
                       .access = Object::Access::kPermanent,
                       .subclass = Class::kObject,
                       .size = static_cast<uint32_t>(constant.items.size()),
                       .items = constant.items.data()};
    entry->second = WordOf(constant.object);
  }
  return entry->second;
}

// Types share their insides, so each of those is looked at only once.
bool Builder::MayHoldStates(const Type& type) {
  if (type.item == nullptr && !type.members) {
    return type.kind == Kind::kState || (type.kind == Kind::kMixed && program_.states_are_untyped);
  }
  const void* inside = type.item;
  if (type.members) inside = type.members.get();
  if (const auto [known, is_new] = may_hold_states_.try_emplace(inside); !is_new)
    return known->second;
  const bool holds =
      type.members ? std::ranges::any_of(*type.members,
                                         [&](const Type& member) { return MayHoldStates(member); })
                   : MayHoldStates(type.item->type());
  return may_hold_states_[inside] = holds;
}

}  // namespace zermelo::rules::lower
