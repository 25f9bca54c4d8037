#include "core/rules/lower/lower.h"

#include <gmock/gmock.h>

#include "core/rules/ir/print.h"
#include "tests/core/rules/passes.h"

namespace zermelo::rules {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// The listing of `moves` with this body, after the functions in `helpers`.
std::string LoweredMoves(const std::string& body, const std::string& helpers = "") {
  Inferred game(helpers + "\ndef moves(s):\n " + body);
  const std::unique_ptr<Program> program = Lower(*game.typed, game.budget);
  return Print(program->functions[program->moves]);
}

TEST(Lower, FieldsAreTheFirstRegistersAndTestsAreJumps) {
  EXPECT_THAT(LoweredMoves("if 0 < s.n <= 9 and not s.turn: yield move('a', n=s.n - 1)"),
              ContainsRegex("^  0: jump_if_at_most r0, 0 -> 5\n"
                            "  1: jump_if_less 9, r0 -> 5\n"
                            "  2: jump_if_true r1 -> 5\n"
                            "  3: r[0-9]+ = subtract r0, 1\n"
                            "  4: move 0, False, r[0-9]+, \"a\"\n"));
}

TEST(Lower, ARecordIsPackedOnlyToBeStoredOrPassed) {
  EXPECT_THAT(LoweredMoves("a, b = s.n, 1\n for i in range(a): yield move((i, b))"),
              Not(HasSubstr("new_object")));
  EXPECT_THAT(LoweredMoves("yield move(f(s))", "def f(s): return s.n"),
              HasSubstr("new_object[record] r0, r1\n"));
}

TEST(Lower, TheBodyOfALoopIsWrittenOnceHoweverManyYieldsFeedIt) {
  const std::string code =
      LoweredMoves("for i in g(): yield move(i)", "def g():\n yield 1\n yield 2");
  EXPECT_THAT(code, HasSubstr("move"));
  EXPECT_EQ(code.find("move"), code.rfind("move"));
  EXPECT_THAT(code, Not(ContainsRegex("call|start|new_object")));
}

TEST(Lower, AGeneratorThatCallsItselfIsResumed) {
  EXPECT_THAT(LoweredMoves("yield from g(s.n)", "def g(n):\n yield move(n)\n yield from g(n - 1)"),
              ContainsRegex("start\\[2\\].*resume "));
}

TEST(Lower, TheListingNamesFunctionsAndShowsConstants) {
  Inferred game("x = 18446744073709551616, 'a\\n', WIN, None");
  EXPECT_THAT(
      Print(*Lower(*game.typed, game.budget)),
      ::testing::AllOf(HasSubstr("function 0 (top level)\n"), HasSubstr("function 1 (moves)\n"),
                       HasSubstr("new_object[tuple] 18446744073709551616, \"a\\n\", WIN, None\n")));
}

}  // namespace
}  // namespace zermelo::rules
