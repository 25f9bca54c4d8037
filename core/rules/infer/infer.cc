// Checks the functions that the engines call, or else a formula.

#include "core/rules/infer/infer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/declarations.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

constexpr std::array kOptionalEntries = {"result", "stuck", "show", "canonical"};

void CheckRequiredNames(const Module& file) {
  if (file.state == nullptr) {
    file.tree.place.Fail(
        "the rules need a class State, with a line such as n: int = 0 for each field");
  }
  if (file.FindDef("moves") != nullptr) return;
  for (const auto& [name, def] : file.defs) {
    if (!Nearest(name, std::array{std::string("moves")}).empty()) {
      def.node->place.Fail("the rules need a function named moves; is this it?");
    }
  }
  file.state->place.Fail("the rules need def moves(s), which yields move(label, field=value, ...)");
}

// Rules with one of these slips would quietly be another game.
void CheckOptionalNames(const Module& file) {
  NameMap<const Node*> first_uses;
  Walk(file.tree, [&](const Node& node) {
    if (node.kind == Syntax::kName) first_uses.emplace(node.text, &node);
  });
  std::vector<std::string> missing;
  for (const char* name : kOptionalEntries) {
    if (file.variables.contains(name)) {
      first_uses.at(name)->place.Fail(fmt::format(
          "the name {0} is reserved for a function; write def {0}(s), or choose another", name));
    }
    if (!file.Defines(name)) missing.emplace_back(name);
  }
  const auto& position = file.FindDef("moves")->parameters();
  for (const auto& [name, def] : file.defs) {
    const bool takes_position =
        std::ranges::equal(def.parameters(), position, {}, &Node::text, &Node::text);
    if (!takes_position || first_uses.contains(name)) continue;
    if (const std::string guess = DidYouMean(name, missing); !guess.empty()) {
      def.node->place.Fail(fmt::format("nothing calls {}{}", name, guess));
    }
  }
}

[[noreturn]] void RefuseTruth(const Def& ending, const Node& where) {
  const std::string& name = ending.node->text;
  where.place.Fail(fmt::format(
      "{} returns a bool; return an outcome such as WIN or LOSS, or int(...) for a score{}", name,
      name == "result" ? ", and None if the game goes on" : ""));
}

void CheckMoves(Checker& c, const Def& def, const Values& arguments) {
  const auto offer = [&](const Value& move) { Offer(c, move); };
  if (def.yields > 0) {
    InlineGenerator(c, def, arguments, /*is_builtin=*/false, offer);
    return;
  }
  const Value moves = def.returns_generator ? InlineLazyResult(c, def, arguments)
                                            : Inline(c, def, arguments, /*is_builtin=*/false);
  if (!moves.is_generator() && moves.kind() != Kind::kList && moves.kind() != Kind::kTuple &&
      !moves.is_never()) {
    c.Fail("moves must yield each move: yield move(label, field=value, ...)");
  }
  ForEach(c, moves, offer);
}

// `result` or `stuck`.
void CheckEnding(Checker& c, const Def& def, const Values& arguments) {
  const std::string& name = def.node->text;
  if (c.file.splits)
    c.Fail(fmt::format("a sum of parts cannot define {}: the last move wins", name));
  Walk(def.body(), [&](const Node& node) {
    if (node.kind == Syntax::kReturn && node[0].kind == Syntax::kConstant &&
        node[0].text != "None") {
      RefuseTruth(def, node[0]);
    }
  });
  const Value outcome = Inline(c, def, arguments, /*is_builtin=*/false);
  if (outcome.kind() == Kind::kBool) c.found.gives_truth = &def;
  if (outcome.type.is_int()) {
    c.found.gives_score = &def;
  } else if (outcome.kind() == Kind::kOutcome) {
    c.found.gives_outcome = &def;
  } else if (outcome.kind() != Kind::kNever) {
    c.Fail(fmt::format("{} must return an outcome such as WIN, or a score, not {}", name,
                       c.NameOf(outcome)));
  }
  if (name == "result" && !outcome.type.optional && !outcome.is_never() &&
      outcome.kind() != Kind::kBool) {
    NoteSlip(
        c,
        "result never returns None, so the game would be over at the start; return None while play "
        "goes on, since any number or outcome ends it");
  }
  if (name == "stuck" && outcome.type.optional) {
    Refuse(c, outcome, None(c), "stuck returned None; return an outcome on every path");
  }
  Add(c, {Operation::kReturn}, {outcome});
}

// `show` or `canonical`.
void CheckConversion(Checker& c, const Def& def, const Values& arguments) {
  const std::string& name = def.node->text;
  const Value value = Inline(c, def, arguments, /*is_builtin=*/false);
  const Kind kind = name == "show" ? Kind::kText : Kind::kState;
  Add(c, {Operation::kReturn}, {Expect(c, kind, value, fmt::format("what {} returns", name))});
}

// If the file defines `name`, adds a function that is given a position's fields and its turn.
std::optional<uint32_t> CheckEntry(Checker& c, const std::string& name,
                                   void (*check_body)(Checker&, const Def&, const Values&)) {
  const Def* def = c.file.FindDef(name);
  if (def == nullptr) return std::nullopt;
  return c.AddFunction({.variables = &c.entries[name]}, [&](TypedFunction& function) {
    const Visit visit(c, *def->node);
    if (def->parameters().empty())
      c.Fail(fmt::format("{0} is given the position: write def {0}(s)", name));
    if (def->yields > 0 && name != "moves") {
      c.Fail(fmt::format("{} must return its answer, not yield it", name));
    }
    Values members;
    for (size_t i = 0; i < c.info().fields.size(); ++i)
      members.push_back(Given(c, FieldType(c, i)));
    members.push_back(Given(c, {Kind::kInt}));
    for (const Value& member : members) function.arguments.push_back(member.term);
    const Arguments position{{Record(c, Kind::kState, members)}};
    check_body(c, *def, MatchArguments(c, *def, position, /*is_builtin=*/false));
  });
}

// Whether the game has scores, and not outcomes.
bool IsScored(const Findings& found) {
  if (!found.has_points && found.gives_score == nullptr) return false;
  if (found.gives_outcome != nullptr && found.gives_truth == nullptr) {
    found.gives_outcome->node->place.Fail(fmt::format(
        "{} returns an outcome such as WIN, but {} makes this a scored game; a game is one or the "
        "other, so return integers, or drop the scores",
        found.gives_outcome->node->text,
        found.has_points ? "points=" : "the integer from " + found.gives_score->node->text));
  }
  return true;
}

void CheckGame(Checker& c) {
  CheckTopLevel(c);
  CheckRequiredNames(c.file);
  if (c.walk == 1) CheckOptionalNames(c.file);
  ProgramInfo& info = c.info();
  info.moves = *CheckEntry(c, "moves", CheckMoves);
  info.result = CheckEntry(c, "result", CheckEnding);
  info.stuck = CheckEntry(c, "stuck", CheckEnding);
  info.show = CheckEntry(c, "show", CheckConversion);
  info.canonical = CheckEntry(c, "canonical", CheckConversion);
  info.traits.scored = IsScored(c.found);
  info.traits.splits = c.file.splits;
}

void CheckFormula(Checker& c) {
  const Node& tree = c.formula->tree;
  const Visit visit(c, tree);
  Value value;
  if (c.formula->is_test) {
    value = TruthOf(c, CheckTest(c, tree));
  } else {
    c.info().formula_gives_millionths = IsMillionths(c, tree);
    value = c.info().formula_gives_millionths ? InMillionths(c, tree) : Check(c, tree);
  }
  if (c.types.Contains(value.type, Kind::kMixed)) {
    c.Fail("the sides of this and/or have different types; wrap it in bool(...)");
  }
  if (c.types.Contains(value.type, Kind::kMove)) c.Fail("a move has no value to give");
  c.info().formula_shape = c.types.ToShape(value.type);
  Add(c, {Operation::kReturn}, {value});
}

}  // namespace

std::unique_ptr<const TypedProgram> InferGame(const ResolvedFile& file, Budget& budget,
                                              MemoryCharge& charge) {
  Checker c(file, nullptr, budget, charge);
  std::unique_ptr<const TypedProgram> program = c.RunToFixedPoint([&] { CheckGame(c); });
  // Until the last walk, a bool may yet widen to an int.
  if (const Def* ending = c.found.gives_truth) RefuseTruth(*ending, *ending->node);
  return program;
}

std::unique_ptr<const TypedProgram> InferFormula(const ResolvedFormula& formula,
                                                 const ResolvedFile& file, Budget& budget,
                                                 MemoryCharge& charge) {
  Checker c(file, &formula, budget, charge);
  return c.RunToFixedPoint([&] {
    CheckTopLevel(c);
    c.info().formula = c.AddFunction({.variables = &c.entries["formula"], .is_formula = true},
                                     [&](TypedFunction& /*function*/) { CheckFormula(c); });
  });
}

}  // namespace zermelo::rules::infer
