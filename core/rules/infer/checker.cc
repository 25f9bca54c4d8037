#include "core/rules/infer/checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/rules/infer/builtins.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/limits.h"

namespace zermelo::rules::infer {
namespace {

const Resolution& PreludeNames() {
  static const Resolution& names =
      *new Resolution(Resolve(Prelude(), Builtins(), /*is_prelude=*/true));
  return names;
}

}  // namespace

std::optional<Value> Arguments::TakeKeyword(std::string_view name) {
  const auto found = std::ranges::find_if(
      keywords, [&](const auto& keyword) { return keyword.first->text == name; });
  if (found == keywords.end()) return std::nullopt;
  Value value = std::move(found->second);
  keywords.erase(found);
  return value;
}

void Flow::End() {
  assigned.assign(assigned.size(), true);
  ended = true;
}

void Flow::Meet(const Flow& other) {
  for (size_t i = 0; i < assigned.size(); ++i) assigned[i] = assigned[i] && other.assigned[i];
  ended = ended && other.ended;
}

Checker::Visit::Visit(Checker& c, const Node& node)
    : context_(c.context, c.context), depth_(c.depth, c.depth + 1) {
  constexpr size_t kStepsPerNode = 4;
  c.context.node = &node;
  if (!c.frame().is_builtin) c.context.place = node.place;
  c.last_place_ = c.context.place;
  c.budget_.Poll();
  c.types.Step(0, kStepsPerNode);
  if (c.depth > kMostExpandedNesting) {
    throw Fault(fmt::format("with the functions that it calls, this is nested past the limit of {} "
                            "levels",
                            kMostExpandedNesting),
                Reason::kLimitPassed);
  }
  if (++c.visits_ > kMostCodeSize) {
    throw Fault(fmt::format("with a copy of each generator for each use, the rules pass the limit "
                            "of {} steps",
                            kMostCodeSize),
                Reason::kLimitPassed);
  }
  c.ChargeMemory();
}

Checker::Checker(const ResolvedFile& resolved, const ResolvedFormula* resolved_formula,
                 Budget& budget, MemoryCharge& charge)
    : file(resolved.module),
      formula(resolved_formula),
      is_misere(resolved.is_misere),
      names_(resolved.names),
      budget_(budget),
      charge_(charge),
      last_place_(file.tree.place) {
  splits = file.calls_parts;
  for (size_t i = 0; i < file.slots; ++i) globals.push_back(&types.NewVariable());
}

std::unique_ptr<const TypedProgram> Checker::RunToFixedPoint(absl::FunctionRef<void()> check) {
  try {
    do {
      ++walk;
      program_ = std::make_unique<TypedProgram>();
      info().globals = file.slots;
      found = {};
      frames_.clear();
      generators_.clear();
      visits_ = 0;
      steps_before_walk_ = types.steps();
      check();
    } while (types.TakeChanged());
  } catch (const Fault& fault) {
    last_place_.Fail(fault.what(), fault.reason());
  }
  if (found.slip) found.slip->place.Fail(found.slip->cause);
  info().fields = fields;
  info().states_are_untyped = types.states_escape();
  program_->types = std::move(types);
  return std::move(program_);
}

const Resolution& Checker::names() const {
  if (frame().is_builtin) return PreludeNames();
  return frame().is_formula ? formula->names : names_;
}

const Binding* Checker::BindingOf(const Node& node) const { return names().Find(node); }

const Def& Checker::DefOf(const Node& function) const { return names().functions.at(&function); }

Specialization& Checker::SpecializationFor(const Def* def) {
  std::unique_ptr<Specialization>& variables = frame().variables->inlined[{context.node, def}];
  if (variables == nullptr) variables = std::make_unique<Specialization>();
  return *variables;
}

TypeVariable& Checker::VariableFor(Use use, const Node* operand) {
  TypeVariable*& variable = frame().variables->expressions[{context.node, operand, use}];
  if (variable == nullptr) variable = &types.NewVariable();
  return *variable;
}

Term& Checker::NewTerm(Term term) {
  types.Step(0, 1 + term.operands.size());
  ChargeMemory();
  term.place = context.place;
  return program_->terms.emplace_back(std::move(term));
}

Frame& Checker::NewFrame(Frame frame) { return frames_.emplace_back(std::move(frame)); }

const std::function<Yielded()>* Checker::Keep(std::function<Yielded()> check) {
  return &generators_.emplace_back(std::move(check));
}

Value Checker::Append(const Term& term) {
  block_->terms.push_back(&term);
  return {term.type, &term};
}

Block Checker::Nested(absl::FunctionRef<void()> check) {
  Block block;
  {
    const Override<Block*> current(block_, &block);
    check();
  }
  return block;
}

Block Checker::NestedValue(absl::FunctionRef<Value()> check) {
  return Nested([&] { block_->result = check().term; });
}

uint32_t Checker::AddFunction(Frame frame, absl::FunctionRef<void(TypedFunction&)> check) {
  const uint32_t index = next_function();
  TypedFunction& function = program_->functions.emplace_back();
  const Node& node = frame.def != nullptr ? *frame.def->node : file.tree;
  function.place = frame.is_builtin ? context.place : node.place;
  const Override<Context> inside(context, {&NewFrame(std::move(frame)), &node, function.place});
  function.body = Nested([&] { check(function); });
  return index;
}

// Each walk's tree replaces that of the one before, so only the largest is paid for. The steps
// stand for the small things that hang off terms and frames.
void Checker::ChargeMemory() {
  constexpr size_t kBytesPerStep = 12;
  const size_t bytes = (types.steps() - steps_before_walk_) * kBytesPerStep +
                       program_->terms.size() * sizeof(Term) + frames_.size() * sizeof(Frame);
  if (bytes > bytes_charged_) charge_.Add(bytes - std::exchange(bytes_charged_, bytes));
}

}  // namespace zermelo::rules::infer
