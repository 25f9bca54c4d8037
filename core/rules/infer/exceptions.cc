#include "core/rules/infer/exceptions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/statements.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

using ClassAndBase = std::pair<std::string_view, std::string_view>;

constexpr auto kPythonExceptions =
    std::to_array<ClassAndBase>({{"Exception", "BaseException"},
                                 {"ArithmeticError", "Exception"},
                                 {"AssertionError", "Exception"},
                                 {"AttributeError", "Exception"},
                                 {"LookupError", "Exception"},
                                 {"IndexError", "LookupError"},
                                 {"KeyError", "LookupError"},
                                 {"NameError", "Exception"},
                                 {"RuntimeError", "Exception"},
                                 {"NotImplementedError", "RuntimeError"},
                                 {"OverflowError", "ArithmeticError"},
                                 {"RecursionError", "RuntimeError"},
                                 {"StopIteration", "Exception"},
                                 {"TypeError", "Exception"},
                                 {"ValueError", "Exception"},
                                 {"ZeroDivisionError", "ArithmeticError"}});

// Python's exceptions and the file's, each after its base.
std::vector<ClassAndBase> KnownExceptions(Checker& c) {
  std::vector<ClassAndBase> known(kPythonExceptions.begin(), kPythonExceptions.end());

  for (const Node& statement : c.file.tree.children) {
    c.types.Step();
    if (statement.kind != Syntax::kClass || statement[1].children.empty()) continue;
    if (std::ranges::count(known, statement[1][0].text, &ClassAndBase::first) > 0)
      known.emplace_back(statement.text, statement[1][0].text);
  }
  return known;
}

// The names of all that a clause catches, between spaces.
std::string CaughtBy(Checker& c, const Node& exceptions) {
  if (exceptions.absent()) return "";
  const std::vector<ClassAndBase> known = KnownExceptions(c);
  std::set<std::string> caught;
  for (const Node& name : exceptions.kind == Syntax::kTuple ? std::span(exceptions.children)
                                                            : std::span(&exceptions, 1)) {
    if (!name.IsName("BaseException") &&
        (name.kind != Syntax::kName ||
         std::ranges::count(known, name.text, &ClassAndBase::first) == 0)) {
      name.place.Fail(
          "write the name of an exception here, such as IndexError, KeyError or ValueError");
    }
    caught.insert(name.text);
  }
  for (const auto& [name, base] : known) {
    if (caught.contains(std::string(base))) caught.emplace(name);
  }
  return caught.empty() ? "-" : absl::StrJoin(caught, " ");
}

// The top level fails because of its parameters.
Reason ReasonOfFailure(Checker& c) {
  return c.frame().is_top_level ? Reason::kBadSetting : Reason::kBadRules;
}

}  // namespace

void CheckAssert(Checker& c, const Node& node) {
  const auto message = [&] {
    return node[1].absent() ? Text(c, "this assertion fails") : Written(c, Check(c, node[1]));
  };
  Assert(c, CheckTest(c, node[0]), ReasonOfFailure(c), message,
         c.frame().is_builtin ? "" : "AssertionError");
}

// If it names no class, its own is not known, so nothing may catch it.
void CheckRaise(Checker& c, const Node& node) {
  const bool is_known = std::ranges::count(KnownExceptions(c), node.text, &ClassAndBase::first) > 0;
  const auto message = [&] {
    const bool raises_again = !is_known && node[0].absent() && !c.frame().caught.empty();
    if (raises_again) return Written(c, c.frame().caught.back());
    return node[0].absent() ? Text(c, "the rules raise " + (is_known ? node.text : "an exception"))
                            : Written(c, Check(c, node[0]));
  };
  Assert(c, AsTest(Truth(c, false)), ReasonOfFailure(c), message, is_known ? node.text : "");
  c.frame().flow.End();
}

void CheckTry(Checker& c, const Node& node) {
  Flow& flow = c.frame().flow;
  const Flow before = flow;
  Term term{Operation::kTry};
  for (const size_t i : {0, 1}) term.blocks.push_back(c.Nested([&] { CheckBlock(c, node[i]); }));
  for (const Node& handler : std::span(node.children).subspan(2)) {
    const Flow so_far = std::exchange(flow, before);
    const Term& message =
        c.NewTerm({Operation::kGiven, {Kind::kMixed}, 0, CaughtBy(c, handler[1])});
    term.operands.push_back(&message);
    term.blocks.push_back(c.Nested([&] {
      if (!handler[0].absent()) Assign(c, handler[0], {message.type, &message});
      c.frame().caught.push_back({message.type, &message});
      CheckBlock(c, handler[2]);
      c.frame().caught.pop_back();
    }));
    flow.Meet(so_far);
  }
  Add(c, std::move(term));
}

}  // namespace zermelo::rules::infer
