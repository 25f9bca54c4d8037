// Each game written in C++ against its rules file, on every query.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/games/catalogue.h"
#include "core/query/analyze.h"
#include "core/query/census.h"
#include "core/query/lines.h"
#include "core/query/look.h"
#include "core/query/match.h"
#include "core/query/sweep.h"
#include "core/query/tree.h"
#include "tests/core/rules/sample.h"

namespace zermelo::testing {
namespace {

using std::string_literals::operator""s;

// Answers as text, so that a difference is easy to read.
class Transcript {
 public:
  template <typename... Items>
  void Line(const Items&... items) {
    ((Put(items), text_ += ' '), ...);
    text_ += '\n';
  }
  const std::string& text() const { return text_; }

 private:
  void Put(const std::string& text) { text_ += text; }
  void Put(const Integer& number) { text_ += number.ToString(); }
  template <typename T>
    requires std::is_scalar_v<T>
  void Put(T number) {
    text_ += std::to_string(static_cast<int64_t>(number));
  }
  template <typename T>
  void Put(const std::optional<T>& item) {
    item ? Put(*item) : Put(std::string("-"));
  }
  template <typename T>
  void Put(const std::vector<T>& items) {
    for (const T& item : items) Line(item);
  }
  void Put(const Verdict& v) { Line(v.winner, v.score, v.distance); }
  void Put(const Step& s) { Line(s.player, s.move, s.points, s.position); }
  void Put(const zermelo::Line& l) {
    Line(l.moves, l.steps, l.end, l.repeats, l.first_total, l.second_total);
  }
  void Put(const PlayedGame& g) { Line(g.line, g.outcome); }
  void Put(const Tally& t) { Line(t.games, t.first_wins, t.second_wins, t.draws, t.unfinished); }
  void Put(const Opening& o) { Line(o.move, o.verdict, o.tally); }
  void Put(const Match& m) { Line(m.tally, m.game, m.openings); }
  void Put(const ValueCounts& v) { Line(v.won, v.lost, v.drawn); }
  void Put(const TreeCounts& t) {
    Line(t.nodes, t.games, t.first_wins, t.second_wins, t.draws, t.first_best, t.second_best);
  }
  void Put(const Census& c) { Line(c.positions, c.endings, c.cyclic, c.by_ply, c.tree, c.values); }
  void Put(const View& v) { Line(v.moves, v.outcome, v.first_total, v.second_total); }

  std::string text_;
};

std::string AskEverything(const zermelo::Setup& setup) {
  Budget budget;
  QueryContext context(setup, budget);
  const Subject subject = context.subject();
  // Otherwise any move that keeps the verdict is a best one, and the engines may choose unalike.
  const bool has_one_best = setup.fastest || subject.scored;
  Transcript out;
  out.Line(subject.title, subject.parameters, subject.scored, subject.turn, subject.position);
  out.Line("look"s, Look(context));

  const Solution solution = Solve(context, {.steps = 99});
  out.Line("solve"s, solution.verdict);
  if (has_one_best) out.Line(solution.line);
  for (const AnalyzedMove& move : Analyze(context).moves) {
    out.Line("analyze"s, move.move, move.verdict, move.reply.has_value());
    if (has_one_best) out.Line(move.reply);
  }
  out.Line("census"s, TakeCensus(context, {.values = true}), TakeCensus(context, {.depth = 2}));
  for (const bool best : {false, true}) {
    const LinesSummary summary =
        ListLines(context, {30, best}, [&](const PlayedGame& game) { out.Line("lines"s, game); });
    out.Line(summary.count, summary.truncated);
  }

  out.Line("match"s, PlayMatch(context, {"random", "random", 1, 7, false, 99}));
  out.Line(PlayMatch(context, {.games = 2}));
  if (!Look(context).outcome) out.Line(PlayMatch(context, {"random", "random", 5, 7, true}));
  for (uint64_t seed = 0; seed < 5; ++seed) {
    out.Line(PlayMatch(context, {"perfect", "random", 1, seed, false, 99}),
             PlayMatch(context, {"random", "perfect", 1, seed, false, 99}));
  }
  out.Line(PlayMatch(context, {.steps = 99}), PlayMatch(context, {"random", "perfect", 20, 9}));
  for (const bool strategy : {false, true}) {
    if (strategy && !has_one_best) break;
    for (const TreeNode& node : BuildTree(context, {.depth = 3, .strategy = strategy})) {
      out.Line("tree"s, node.parent, node.step, node.turn, node.verdict, node.kind, node.same_as,
               node.best, has_one_best && node.main_line);
    }
  }
  return out.text();
}

std::string SweepEverything(zermelo::Setup setup) {
  struct Sink : SweepSink {
    void OnHeading(const SweepHeading& heading) override { out.Line(heading.type); }
    void OnCell(const SweepCell& cell) override { out.Line(cell.at, cell.value); }
    Transcript out;
  } sink;
  setup.settings.push_back({"k", "0..1"});
  for (const char* value : {"(k, winner, score, distance, positions, games)", "wins * k"}) {
    Budget budget;
    Sweep(setup, {.print = value}, budget, sink);
  }
  return sink.out.text();
}

struct Start {
  std::vector<Setting> settings;
  std::vector<std::string> after;
};

void ExpectTwins(const std::string& name, const std::vector<Start>& starts) {
  const std::string rules = FindGame(name)->outline().source;
  for (const auto& [settings, after] : starts) {
    EXPECT_EQ(SweepEverything({{name}, settings, after}),
              SweepEverything({{name, rules}, settings, after}));
    for (const bool fastest : {false, true}) {
      EXPECT_EQ(AskEverything({{name}, settings, after, fastest}),
                AskEverything({{name, rules}, settings, after, fastest}));
    }
  }
}

TEST(Twins, BinaryPrimes) {
  ExpectTwins("binary-primes", {{},
                                {{{"zeros", "0"}}},
                                {{{"zeros", "5"}, {"turn", "1"}}},
                                {{{"zeros", "9"}}, {"0", "1"}},
                                {{{"value", "2**89 - 1"}, {"cards", "89"}, {"mine", "1"}}}});
}

TEST(Twins, TruncatablePrimes) {
  ExpectTwins("truncatable-primes", {{},
                                     {{{"zeros", "0"}}},
                                     {{{"zeros", "12"}, {"turn", "1"}}, {"3"}},
                                     {{{"zeros", "6"}, {"value", "5"}}}});
}

TEST(Twins, Hundred) {
  ExpectTwins("hundred", {{},
                          {{{"pool", "1"}, {"target", "5"}}},
                          {{{"pool", "3"}, {"target", "12"}, {"turn", "1"}}},
                          {{{"pool", "4"}, {"target", "0"}}},
                          {{{"pool", "4"}, {"target", "9"}, {"total", "-3"}}, {"2"}},
                          {{{"total", "100"}}}});
}

TEST(Twins, CanIWin) {
  ExpectTwins("can-i-win", {{{{"pool", "10"}, {"target", "40"}}},
                            {{{"pool", "6"}, {"target", "7"}, {"turn", "1"}}},
                            {{{"pool", "4"}, {"target", "0"}}},
                            {{{"pool", "4"}, {"target", "11"}}},
                            {{{"pool", "7"}, {"target", "28"}}, {"3", "7"}},
                            {{{"pool", "70"}, {"target", "2400"}, {"left", "{1, 9, 64, 70}"}}}});
}

}  // namespace
}  // namespace zermelo::testing
