#include "core/rules/check/lowering.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include "core/rules/check/compile.h"
#include "core/rules/limits.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {

std::unique_ptr<const Program> CompileGame(const Module& file, Budget& budget) {
  return Lowering(file, budget).Game();
}

std::unique_ptr<const Program> CompileFormula(const Node& formula, const FormulaScope& scope,
                                              bool is_test, const Module& file, Budget& budget) {
  return Lowering(file, budget).Formula(formula, scope, is_test);
}

Lowering::Lowering(const Module& file, Budget& budget)
    : file_(file), budget_(budget), charge_(budget), last_place_(file.tree.place) {
  for (size_t i = 0; i < file.slots; ++i) globals_.push_back(&types_.NewCell());
}

std::unique_ptr<const Program> Lowering::Game() {
  std::unique_ptr<const Program> program = Settle([&] { WriteGame(); });
  // Until the last walk, a bool may yet widen to an int.
  if (found_.gives_truth != nullptr) RefuseTruth(*found_.gives_truth, *found_.gives_truth->node);
  return program;
}

std::unique_ptr<const Program> Lowering::Formula(const Node& formula, const FormulaScope& scope,
                                                 bool is_test) {
  scope_ = &scope;
  return Settle([&] {
    TopLevel();
    program_->formula = WriteFunction({.memory = &entries_["formula"], .is_formula = true}, [&] {
      const Visit visit(*this, formula);
      program_->formula_gives_millionths = !is_test && IsMillionths(formula);
      const Operand value = is_test ? Condition(formula) : FormulaValue(formula);
      if (types_.Contains(value.type, Kind::kMixed)) {
        Fail("the sides of this and/or have different types; wrap it in bool(...)");
      }
      if (types_.Contains(value.type, Kind::kMove)) Fail("a move has no value to give");
      program_->formula_shape = types_.Settle(value.type);
      Emit({.op = Op::kReturn, .b = Box(value)});
    });
  });
}

std::unique_ptr<const Program> Lowering::Settle(const std::function<void()>& walk) {
  try {
    do {
      ++walk_;
      program_ = std::make_unique<Program>();
      program_->globals = file_.slots;
      interned_.clear();
      found_ = {};
      code_size_ = 0;
      steps_before_walk_ = types_.steps();
      walk();
    } while (types_.TakeChanged());
  } catch (const Fault& fault) {
    last_place_.Fail(fault.what(), fault.reason());
  }
  if (found_.slip) found_.slip->place.Fail(found_.slip->cause);
  return std::move(program_);
}

uint32_t Lowering::WriteFunction(Frame frame, const std::function<void()>& body) {
  const auto index = static_cast<uint32_t>(program_->functions.size());
  Builder builder(program_->functions.emplace_back());
  const Override<Builder*> out(out_, &builder);
  const Node& node = frame.def != nullptr ? *frame.def->node : file_.tree;
  const Override<Context> context(context_, {&frame, nullptr, &node, node.place});
  body();
  Emit({.op = Op::kReturn, .b = Constant(kUnset, {}).reg});
  builder.Finish();
  return index;
}

Lowering::Visit::Visit(Lowering& lowering, const Node& node)
    : context_(lowering.context_, lowering.context_), depth_(lowering.depth_, lowering.depth_ + 1) {
  constexpr size_t kStepsPerNode = 4;
  constexpr size_t kBytesPerStep = 24;
  lowering.context_.node = &node;
  if (!lowering.frame().is_builtin) lowering.context_.place = node.place;
  lowering.last_place_ = lowering.context_.place;
  lowering.budget_.Poll();
  lowering.types_.Step(0, kStepsPerNode);
  if (lowering.depth_ > kMostExpandedNesting) {
    throw Fault(fmt::format("with the functions that it calls, this is nested past the limit of {} "
                            "levels",
                            kMostExpandedNesting),
                Reason::kLimitPassed);
  }
  if (++lowering.code_size_ > kMostCodeSize) {
    throw Fault(fmt::format("with a copy of each generator for each use, the rules pass the limit "
                            "of {} steps",
                            kMostCodeSize),
                Reason::kLimitPassed);
  }
  // Each walk's code replaces that of the one before, so only the longest is paid for.
  const size_t steps = lowering.types_.steps() - lowering.steps_before_walk_;
  if (steps > lowering.steps_charged_) {
    lowering.charge_.Add((steps - std::exchange(lowering.steps_charged_, steps)) * kBytesPerStep);
  }
}

Cell& Lowering::CellFor(Use use, const Node* operand) {
  Cell*& cell = frame().memory->cells[{context_.node, operand, use}];
  if (cell == nullptr) cell = &types_.NewCell();
  return *cell;
}

void Lowering::Jump(Label target, Op op, Register b, Register c) {
  out_->Emit({.op = op, .b = b, .c = c}, target, context_.place);
}

Operand Lowering::Temporary(const Type& type) {
  types_.Step(0, 4);
  return {.type = type, .reg = out_->NewRegister(type.optional ? Kind::kMixed : type.kind)};
}

Operand Lowering::Produce(const Type& type, Op op, uint32_t b, uint32_t c) {
  Operand result = Temporary(type);
  Emit({.op = op, .a = result.reg, .b = b, .c = c});
  return result;
}

Operand Lowering::ProduceFromList(const Type& type, Op op, uint32_t b, const Operands& list) {
  types_.Step(0, list.size());
  std::vector<Register> registers;
  for (const Operand& operand : list) registers.push_back(Box(operand));
  Operand result = Temporary(type);
  out_->Emit({.op = op, .a = result.reg, .b = b}, registers, context_.place);
  return result;
}

Operand Lowering::Run(const Type& type, Routine routine, const Operands& arguments) {
  std::array<Register, 4> given{};
  for (size_t i = 0; i < arguments.size(); ++i) given.at(i) = Box(arguments[i]);
  Operand result = Temporary(type);
  Emit({Op::kRoutine, routine, result.reg, given[0], given[1], given[2], given[3]});
  return result;
}

Operand Lowering::Constant(Word value, const Type& type) {
  return {.type = type, .reg = out_->Constant(value, type.optional ? Kind::kMixed : type.kind)};
}

Operand Lowering::Int(int64_t number) {
  Operand operand = Constant(Small(number), {Kind::kInt});
  operand.constant = number;
  return operand;
}

Operand Lowering::Int(const std::string& hexadecimal) {
  types_.Step(0, hexadecimal.size());
  const mpz_class number(hexadecimal, 16);
  if (number.fits_slong_p() && FitsSmall(number.get_si())) return Int(number.get_si());
  const mp_limb_t* limbs = mpz_limbs_read(number.get_mpz_t());
  return Constant(Intern(Object::Kind::kBigInt, {limbs, limbs + mpz_size(number.get_mpz_t())}),
                  {Kind::kInt});
}

Operand Lowering::Text(std::string_view text) {
  types_.Step(0, text.size() / 4);
  std::vector<Word> codes;
  for (const char32_t code : DecodeUtf8(text)) codes.push_back(Small(code));
  return Constant(Intern(Object::Kind::kText, std::move(codes)), {Kind::kText});
}

Word Lowering::Intern(Object::Kind kind, std::vector<Word> items) {
  const auto [entry, is_new] = interned_.try_emplace({kind, items});
  if (is_new) {
    Program::Constant& constant = program_->constants.emplace_back();
    constant.items = std::move(items);
    constant.object = {kind,
                       Object::Access::kPermanent,
                       false,
                       0,
                       static_cast<uint32_t>(constant.items.size()),
                       constant.items.data()};
    entry->second = WordOf(constant.object);
  }
  return entry->second;
}

}  // namespace zermelo::rules
