// Checks the functions that the engines call, or else a formula.

#include "core/rules/infer/infer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/declarations.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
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
  if (file.Defines("moves")) return;
  if (std::ranges::count(file.classes.at(file.state), "moves", &ClassMember::name) > 0) {
    file.state->place.Fail(
        "moves is a function of the file, not a method; write def moves(s) outside the class");
  }
  for (const auto& [name, def] : file.defs) {
    if (!Nearest(name, std::array{std::string("moves")}).empty()) {
      def.node->place.Fail("the rules need a function named moves; is this it?");
    }
  }
  file.state->place.Fail("the rules need def moves(s), which yields move(label, field=value, ...)");
}

// Rules with one of these slips would quietly be another game.
void CheckOptionalNames(const Module& file) {
  NameMap<int> mentions;
  Walk(file.tree, [&](const Node& node) {
    if (node.kind == Syntax::kName) ++mentions[node.text];
  });
  std::vector<std::string> missing;
  for (const char* name : kOptionalEntries) {
    if (!file.Defines(name)) missing.emplace_back(name);
  }
  const Def* moves = file.FindDef("moves");
  for (const auto& [name, def] : file.defs) {
    const bool takes_position = moves != nullptr && def.signature.names == moves->signature.names;
    if (!takes_position || mentions[name] > 1) continue;
    if (const std::string guess = DidYouMean(name, missing); !guess.empty()) {
      def.node->place.Fail(fmt::format("nothing calls {}{}", name, guess));
    }
  }
}

[[noreturn]] void RefuseTruth(const Node& ending, const Node& where) {
  where.place.Fail(fmt::format(
      "{} returns a bool; return an outcome such as WIN or LOSS, or int(...) for a score{}",
      ending.text, ending.text == "result" ? ", and None if the game goes on" : ""));
}

// One of the functions that the engines call.
struct Entry {
  const Node& node;  // Its def, or where it is assigned. Its name is the text.
  const Def* def;    // Null if it is the value of a variable.
  Values arguments;
};

Value CallEntry(Checker& c, const Entry& entry, const std::function<Value(const Value&)>& adapt) {
  if (entry.def != nullptr)
    return Inline(c, *entry.def, entry.arguments, /*is_builtin=*/false, adapt);
  const Value function = ReadName(c, *c.BindingOf(entry.node));
  if (!function.type.is_any() && !function.is_never()) {
    c.Fail(
        fmt::format("the name {0} is reserved for a function; write def {0}(s), or choose another",
                    entry.node.text));
  }
  return adapt(CallValue(c, function, {entry.arguments}));
}

void CheckMoves(Checker& c, const Entry& entry) {
  const auto offer = [&](const Value& move) { Offer(c, move); };
  if (entry.def != nullptr && entry.def->yields > 0) {
    InlineGenerator(c, *entry.def, entry.arguments, /*is_builtin=*/false, offer);
    return;
  }
  const Value moves = entry.def != nullptr && entry.def->returns_generator
                          ? InlineLazyResult(c, *entry.def, entry.arguments)
                          : CallEntry(c, entry, std::identity());
  if (moves.type.is_none() || moves.kind() == Kind::kMove)
    NoteSlip(c, "moves must yield each move: yield move(label, field=value, ...)");
  ForEach(c, moves, offer);
}

// Who wins a sum can depend only on who made the last move.
void CheckEndingOfSum(Checker& c, const Entry& entry) {
  if (entry.node.text == "result") {
    c.Fail("a sum of parts cannot define result: it ends when the player to move has no move");
  }
  if (entry.def == nullptr)
    c.Fail("in a sum of parts, stuck must be a def that returns WIN or LOSS");
  Walk(entry.def->body(), [&](const Node& node) {
    if (node.IsName(entry.def->parameters[0]->text)) {
      node.place.Fail(
          "in a sum of parts, stuck cannot look at a part; return LOSS, or WIN for the last move "
          "to lose");
    }
  });
}

// `result` or `stuck`.
void CheckEnding(Checker& c, const Entry& entry) {
  const std::string& name = entry.node.text;
  if (c.splits) CheckEndingOfSum(c, entry);
  if (entry.def != nullptr) {
    WalkScope(entry.def->body(), [&](const Node& node) {
      if (node.kind == Syntax::kReturn && node[0].kind == Syntax::kConstant &&
          node[0].text != "None")
        RefuseTruth(entry.node, node[0]);
    });
  }
  const Value outcome = CallEntry(c, entry, [&](const Value& value) {
    if (value.kind() == Kind::kBool) c.found.gives_truth = &entry.node;
    if (value.type.is_int()) c.found.gives_score = &entry.node;
    if (value.kind() == Kind::kOutcome) c.found.gives_outcome = &entry.node;
    if (value.kind() == Kind::kInt || value.kind() == Kind::kOutcome ||
        value.kind() == Kind::kNever)
      return value;
    if (value.kind() == Kind::kIntOrBool && !value.type.optional)
      return Expect(c, Kind::kInt, value, "");
    c.found.gives_anything = true;
    return Run(c, {Kind::kMixed}, Routine::kAsEnding, {value});
  });
  const bool may_be_none = outcome.type.optional || outcome.type.is_any();
  if (name == "result" && !may_be_none && !outcome.is_never()) {
    NoteSlip(
        c,
        "result never returns None, so the game would be over at the start; return None while play "
        "goes on, since any number or outcome ends it");
  }
  if (name == "stuck" && may_be_none)
    Refuse(c, outcome, None(c), "stuck returned None; return an outcome on every path");
  const bool swaps = c.is_misere && (outcome.kind() == Kind::kOutcome || outcome.type.is_any());
  Add(c, {Operation::kReturn},
      {swaps ? Run(c, outcome.type, Routine::kOpposite, {outcome}) : outcome});
}

// A `stuck` for misère play of a file that has none.
uint32_t AddWinningStuck(Checker& c) {
  return c.AddFunction({.variables = &c.entries["stuck"]}, [&](TypedFunction& function) {
    for (size_t i = 0; i < c.fields.size(); ++i)
      function.arguments.push_back(Given(c, FieldType(c, i)).term);
    function.arguments.push_back(Given(c, {Kind::kInt}).term);
    Add(c, {Operation::kReturn}, {Constant(c, WordOf(Outcome::kWin), {Kind::kOutcome})});
  });
}

// `show` or `canonical`.
void CheckConversion(Checker& c, const Entry& entry) {
  const std::string& name = entry.node.text;
  const Kind kind = name == "show" ? Kind::kText : Kind::kState;
  const Value value = CallEntry(c, entry, std::identity());
  Add(c, {Operation::kReturn}, {Expect(c, kind, value, fmt::format("what {} returns", name))});
}

// If the file defines `name`, adds a function that is given a position's fields and its turn.
std::optional<uint32_t> CheckEntry(Checker& c, const std::string& name,
                                   void (*check_body)(Checker&, const Entry&)) {
  const std::vector<const Node*> assigned = AssignedIn(c.file.tree);
  const auto first = std::ranges::find(assigned, name, &Node::text);
  if (first == assigned.end()) return std::nullopt;
  const Def* def = c.file.FindDef(name);
  return c.AddFunction({.variables = &c.entries[name]}, [&](TypedFunction& function) {
    const Visit visit(c, **first);
    if (def != nullptr && (def->parameters.empty() || def->signature.takes_keywords))
      c.Fail(fmt::format("{0} is given the position: write def {0}(s)", name));
    if (def != nullptr && def->yields > 0 && name != "moves")
      c.Fail(fmt::format("{} must return its answer, not yield it", name));
    Values members;
    for (size_t i = 0; i < c.fields.size(); ++i) members.push_back(Given(c, FieldType(c, i)));
    members.push_back(c.turn = Given(c, {Kind::kInt}));
    for (const Value& member : members) function.arguments.push_back(member.term);
    const Arguments position{{Record(c, Kind::kState, members)}};
    check_body(c, {**first, def,
                   def == nullptr ? position.positional
                                  : MatchArguments(c, *def, position, /*is_builtin=*/false)});
  });
}

// Whether UNKNOWN is used other than as the value of a `return` or of a conditional expression.
bool StoresUnknown(const Node& file) {
  bool stores = false;
  Walk(file, [&](const Node& node) {
    if (node.kind == Syntax::kReturn || node.kind == Syntax::kChoice) return;
    for (const Node& child : node.children) stores = stores || child.IsName("UNKNOWN");
  });
  return stores;
}

// Whether the game has scores, and not outcomes. If the types do not say what its endings are, they
// are outcomes if it names one. UNKNOWN suits both kinds, so it counts only if it is stored.
bool IsScored(Checker& c) {
  const Findings& found = c.found;
  if (!found.has_points && !c.info().has_final_points && found.gives_score == nullptr) {
    return (found.gives_anything || found.may_have_points) && !found.names_outcome &&
           !(c.info().names_unknown && StoresUnknown(c.file.tree));
  }
  if (found.gives_outcome != nullptr && found.names_outcome && found.gives_truth == nullptr) {
    std::string cause = found.has_points ? "points=" : "score(a, b)";
    if (found.gives_score != nullptr && !found.has_points)
      cause = "the integer from " + found.gives_score->text;
    found.gives_outcome->place.Fail(fmt::format(
        "{} returns an outcome such as WIN, but {} makes this a scored game; a game is one or the "
        "other, so return integers, or drop the scores",
        found.gives_outcome->text, cause));
  }
  return true;
}

void ListShortLiterals(const Node& node, std::multimap<size_t, std::string_view>& literals) {
  constexpr size_t kMostBytes = 12;
  if (node.kind == Syntax::kText && node.text.size() <= kMostBytes)
    literals.emplace(node.text.size(), node.text);
  if (node.kind == Syntax::kTemplate || node.kind == Syntax::kImport ||
      (node.kind == Syntax::kDef && node.text == "show")) {
    return;
  }
  const bool has_label = node.kind == Syntax::kCall && node[0].IsName("move");
  for (size_t i = has_label ? 2 : 0; i < node.children.size(); ++i) {
    ListShortLiterals(node[i], literals);
  }
}

// See ProgramInfo::letters.
std::string LettersOf(const Module& file) {
  constexpr size_t kMostLiterals = 64;
  std::multimap<size_t, std::string_view> literals;  // By size.
  ListShortLiterals(file.tree, literals);
  std::string letters;
  size_t count = 0;
  for (const auto& [size, literal] : literals) {
    if (letters.find(literal) != std::string::npos) continue;
    if (++count > kMostLiterals) break;
    letters += literal;
  }
  return letters;
}

void CheckGame(Checker& c) {
  CheckTopLevel(c);
  CheckRequiredNames(c.file);
  if (c.walk == 1) CheckOptionalNames(c.file);
  ProgramInfo& info = c.info();
  const std::optional<uint32_t> moves = CheckEntry(c, "moves", CheckMoves);
  if (!moves) c.file.state->place.Fail("define moves at the top level");
  info.moves = *moves;
  info.result = CheckEntry(c, "result", CheckEnding);
  info.stuck = CheckEntry(c, "stuck", CheckEnding);
  if (!info.stuck && c.is_misere) info.stuck = AddWinningStuck(c);
  info.show = CheckEntry(c, "show", CheckConversion);
  info.canonical = CheckEntry(c, "canonical", CheckConversion);
  info.traits.scored = IsScored(c);
  if (info.traits.scored && c.splits)
    c.file.state->place.Fail("a sum of parts has no scores, so stuck must return WIN or LOSS");
  info.traits.splits = c.splits;
  info.letters = LettersOf(c.file);
  SettleShapes(c);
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
  if (const Node* ending = c.found.gives_truth) RefuseTruth(*ending, *ending);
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
