// Lowers the functions that the engines call, and finds what they may assume.

#include <fmt/core.h>

#include <set>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

constexpr std::array kOptionalEntries = {"result", "stuck", "show", "canonical"};

// Whether anything but `show` can tell the players apart.
bool MentionsTurn(const Module& file) {
  std::vector<const Node*> unread;
  std::set<const Def*> reached;
  const auto reach = [&](std::string_view name) {
    const Def* def = file.FindDef(name);
    if (def != nullptr && reached.insert(def).second) unread.push_back(&def->body());
  };
  for (const char* name : {"moves", "result", "stuck", "canonical"}) reach(name);
  for (const Node& statement : file.tree.children) {
    unread.push_back(statement.kind == Syntax::kDef ? &statement[0] : &statement);
  }
  bool mentions = false;
  while (!unread.empty()) {
    const Node& next = *unread.back();
    unread.pop_back();
    Walk(next, [&](const Node& node) {
      if (node.kind == Syntax::kCall) reach(node[0].text);
      mentions = mentions || node.IsName("FIRST") || node.IsName("SECOND") ||
                 (node.kind == Syntax::kAttribute && node.text == "turn");
    });
  }
  return mentions;
}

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

}  // namespace

void Lowering::WriteGame() {
  TopLevel();
  CheckRequiredNames(file_);
  if (walk_ == 1) CheckOptionalNames(file_);
  program_->moves = *WriteEntry("moves", [&](const Def& def, const Operands& arguments) {
    const Consumer offer = [&](const Operand& move) { Offer(move); };
    if (def.yields > 0) {
      InlineGenerator(def, arguments, /*is_builtin=*/false, offer);
      return;
    }
    const Operand moves = ReturnsGenerator(def) ? InlineLazyResult(def, arguments)
                                                : Inline(def, arguments, /*is_builtin=*/false);
    if (!moves.stream && moves.kind() != Kind::kList && moves.kind() != Kind::kTuple &&
        !moves.is_never()) {
      Fail("moves must yield each move: yield move(label, field=value, ...)");
    }
    Each(moves, offer);
  });
  const auto ending = [&](const Def& def, const Operands& arguments) {
    WriteEnding(def, arguments);
  };
  program_->result = WriteEntry("result", ending);
  program_->stuck = WriteEntry("stuck", ending);
  const bool play_compares_states = found_.compares_states;
  const auto returning = [&](Kind kind) {
    return [this, kind](const Def& def, const Operands& arguments) {
      const Operand value = Inline(def, arguments, /*is_builtin=*/false);
      Emit({.op = Op::kReturn,
            .b = Box(Expect(kind, value, fmt::format("what {} returns", def.node->text)))});
    };
  };
  program_->show = WriteEntry("show", returning(Kind::kText));
  program_->canonical = WriteEntry("canonical", returning(Kind::kState));
  found_.compares_states = play_compares_states;  // Those two cannot change play.
  FindTraits();
}

std::optional<uint32_t> Lowering::WriteEntry(
    std::string_view name, const std::function<void(const Def&, const Operands&)>& body) {
  const Def* def = file_.FindDef(name);
  if (def == nullptr) return std::nullopt;
  return WriteFunction({.memory = &entries_[std::string(name)]}, [&] {
    const Visit visit(*this, *def->node);
    if (def->parameters().empty())
      Fail(fmt::format("{0} is given the position: write def {0}(s)", name));
    if (def->yields > 0 && name != "moves")
      Fail(fmt::format("{} must return its answer, not yield it", name));
    Operands pieces;
    for (size_t i = 0; i < program_->fields.size(); ++i) {
      pieces.push_back(Temporary(TypeOf(program_->fields[i].type, (*file_.state)[i])));
    }
    pieces.push_back(Temporary({Kind::kInt}));
    body(*def, Match(*def, {{InPieces({Kind::kState}, pieces)}}, /*is_builtin=*/false));
  });
}

// `result` or `stuck`.
void Lowering::WriteEnding(const Def& def, const Operands& arguments) {
  const std::string& name = def.node->text;
  if (file_.splits) Fail(fmt::format("a sum of parts cannot define {}: the last move wins", name));
  Walk(def.body(), [&](const Node& node) {
    if (node.kind == Syntax::kReturn && node[0].kind == Syntax::kConstant &&
        node[0].text != "None") {
      RefuseTruth(def, node[0]);
    }
  });
  const Operand outcome = Inline(def, arguments, /*is_builtin=*/false);
  if (outcome.kind() == Kind::kBool) found_.gives_truth = &def;
  if (outcome.type.is_int()) {
    found_.gives_score = &def;
  } else if (outcome.kind() == Kind::kOutcome) {
    found_.gives_outcome = &def;
  } else if (outcome.kind() != Kind::kNever) {
    Fail(fmt::format("{} must return an outcome such as WIN, or a score, not {}", name,
                     NameOf(outcome)));
  }
  if (name == "result" && !outcome.type.optional && !outcome.is_never() &&
      outcome.kind() != Kind::kBool) {
    NoteSlip(
        "result never returns None, so the game would be over at the start; return None while play "
        "goes on, since any number or outcome ends it");
  }
  if (name == "stuck" && outcome.type.optional) {
    Emit({.op = Op::kRefuse,
          .b = outcome.reg,
          .c = None().reg,
          .d = Text("stuck returned None; return an outcome on every path").reg});
  }
  Emit({.op = Op::kReturn, .b = outcome.reg});
}

void Lowering::RefuseTruth(const Def& ending, const Node& where) {
  const std::string& name = ending.node->text;
  where.place.Fail(fmt::format(
      "{} returns a bool; return an outcome such as WIN or LOSS, or int(...) for a score{}", name,
      name == "result" ? ", and None if the game goes on" : ""));
}

void Lowering::FindTraits() {
  Traits& traits = program_->traits;
  traits.scored = found_.points != nullptr || found_.gives_score != nullptr;
  if (traits.scored && found_.gives_outcome != nullptr && found_.gives_truth == nullptr) {
    found_.gives_outcome->node->place.Fail(fmt::format(
        "{} returns an outcome such as WIN, but {} makes this a scored game; a game is one or the "
        "other, so return integers, or drop the scores",
        found_.gives_outcome->node->text,
        found_.points != nullptr ? "points="
                                 : "the integer from " + found_.gives_score->node->text));
  }
  traits.splits = file_.splits;
  traits.has_symmetry = program_->canonical.has_value();
  traits.turn_matters = !file_.splits && (found_.compares_states || MentionsTurn(file_));
  traits.last_move_wins = !traits.scored && !traits.turn_matters && !found_.goes_again &&
                          !program_->result && !program_->stuck;
}

}  // namespace zermelo::rules
