#include "core/rules/infer/statements.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "core/rules/infer/assignments.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/declarations.h"
#include "core/rules/infer/exceptions.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// A statement that is only a value. Where that can do nothing, a word has been forgotten.
void Discard(Checker& c, const Node& node) {
  const Value value = CheckLazy(c, node);
  if (node.kind != Syntax::kCall) {
    if (value.kind() == Kind::kOutcome)
      c.Fail("this outcome is never given; write return in front of it");
    return;
  }
  const Node& callee = node[0];
  const bool is_builtin =
      callee.kind == Syntax::kName && c.BindingOf(callee)->scope == Scope::kBuiltin;
  if (value.kind() == Kind::kMove && callee.kind == Syntax::kName) {
    c.Fail("this move is never offered; write yield in front of it");
  }
  if (value.is_generator())
    c.Fail("this generator never runs; write yield from in front of it, or a for loop");
  if (is_builtin && (callee.text == "put" || callee.text == "sorted")) {
    c.Fail(fmt::format("{0} gives a new list and changes nothing; write items = {0}(items, ...)",
                       callee.text));
  }
}

Block NestedStatements(Checker& c, const Node& block) {
  return c.Nested([&] { CheckBlock(c, block); });
}

void CheckIf(Checker& c, const Node& node) {
  if (const std::optional<bool> truth =
          node.children.size() == 3 ? KnownTruth(c, node[0]) : std::nullopt) {
    CheckBlock(c, node[*truth ? 1 : 2]);
    return;
  }
  Flow& flow = c.frame().flow;
  const Flow before = flow;
  Flow after = before;
  after.End();
  Term term{Operation::kIf};
  for (size_t i = 0; i + 1 < node.children.size(); i += 2) {
    term.blocks.push_back(CheckTest(c, node[i]));
    term.blocks.push_back(NestedStatements(c, node[i + 1]));
    after.Meet(std::exchange(flow, before));
  }
  term.blocks.push_back(NestedStatements(c, node.children.back()));
  flow.Meet(after);
  Add(c, std::move(term));
}

// Returns whether it has a break.
bool CheckLoopBody(Checker& c, const Term& loop, const Node& body) {
  std::vector<Frame::Loop>& loops = c.frame().loops;
  loops.push_back({&loop});
  CheckBlock(c, body);
  const bool has_break = loops.back().has_break;
  loops.pop_back();
  return has_break;
}

void CheckFor(Checker& c, const Node& node) {
  Flow& flow = c.frame().flow;
  const Flow before = flow;
  Term& loop = c.NewTerm({Operation::kFor});
  bool has_break = false;
  FillLoop(c, loop, {CheckLazy(c, node[1])}, [&](const Values& items) {
    Assign(c, node[0], items[0]);
    has_break = CheckLoopBody(c, loop, node[2]);
  });
  flow = before;
  loop.blocks.back() = NestedStatements(c, node[3]);
  if (has_break) flow = before;
}

void CheckWhile(Checker& c, const Node& node) {
  Flow& flow = c.frame().flow;
  const Flow before = flow;
  const bool is_endless = node[0].kind == Syntax::kConstant && node[0].text == "True";
  Term& loop = c.NewTerm({Operation::kWhile});
  bool has_break = false;
  loop.blocks.push_back(is_endless ? Block() : CheckTest(c, node[0]));
  loop.blocks.push_back(c.Nested([&] { has_break = CheckLoopBody(c, loop, node[1]); }));
  flow = before;
  loop.blocks.push_back(NestedStatements(c, node[2]));
  if (is_endless) flow.End();
  if (has_break) flow = before;
  c.Append(loop);
}

void LeaveLoop(Checker& c, Operation how) {
  Frame::Loop& loop = c.frame().loops.back();
  loop.has_break = loop.has_break || how == Operation::kBreak;
  Add(c, {.operation = how, .target = loop.term});
  c.frame().flow.End();
}

}  // namespace

void CheckBlock(Checker& c, const Node& block) {
  c.types.Step(0, c.frame().locals.size() / 8);  // For keeping track of the Flow.
  for (const Node& statement : block.children) {
    if (c.frame().is_builtin && c.frame().flow.ended) break;
    CheckStatement(c, statement);
  }
}

void CheckStatement(Checker& c, const Node& node) {
  const Visit visit(c, node);
  switch (node.kind) {
    case Syntax::kEvaluate:
      if (node[0].kind != Syntax::kText) Discard(c, node[0]);
      break;
    case Syntax::kAssign:
      CheckAssignment(c, node);
      break;
    case Syntax::kUpdate:
      CheckUpdate(c, node);
      break;
    case Syntax::kIf:
      CheckIf(c, node);
      break;
    case Syntax::kFor:
      CheckFor(c, node);
      break;
    case Syntax::kWhile:
      CheckWhile(c, node);
      break;
    case Syntax::kBreak:
      LeaveLoop(c, Operation::kBreak);
      break;
    case Syntax::kContinue:
      LeaveLoop(c, Operation::kContinue);
      break;
    case Syntax::kReturn:
      c.frame().on_return(node[0].absent() ? None(c) : Check(c, node[0]));
      c.frame().flow.End();
      break;
    case Syntax::kAssert:
      CheckAssert(c, node);
      break;
    case Syntax::kTry:
      CheckTry(c, node);
      break;
    case Syntax::kRaise:
      CheckRaise(c, node);
      break;
    case Syntax::kDelete:
      CheckDelete(c, node[0]);
      break;
    case Syntax::kRefused:
      c.Fail(node.text);
    case Syntax::kYield:
      c.frame().on_yield(Check(c, node[0]));
      break;
    case Syntax::kYieldFrom:
      ForEach(c, CheckLazy(c, node[0]), c.frame().on_yield);
      break;
    default:
      CheckDeclaration(c, node);
  }
}

}  // namespace zermelo::rules::infer
