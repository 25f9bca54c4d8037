#include "client/play/adviser.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <utility>

#include "client/error.h"
#include "client/report.h"
#include "client/terminal.h"

namespace zermelo::client {
namespace {

using google::protobuf::util::TimeUtil;

// How long a distance is waited for. Once that has failed it is still tried now and then, since the
// game gets smaller.
constexpr int kPatienceMilliseconds = 1000;
constexpr int kPatienceAfterFailureMilliseconds = 250;

// How long a move is waited for, unless the user says. Once one has gone unproved, it is the
// second.
constexpr int kSecondsToSolve = 10;
constexpr int kSecondsToGuess = 1;

}  // namespace

v1::Result Adviser::Look(const std::vector<std::string>& moves) {
  v1::Query query = QueryAfter(moves);
  query.mutable_look();
  return Run(query);
}

v1::Result Adviser::Evaluate(const std::vector<std::string>& moves, bool scored) {
  v1::Query query = QueryAfter(moves);
  query.mutable_evaluate();
  v1::Result plain = TryBest(query);
  if (is_guessing_ || scored || query.fastest() || plain.evaluate().winner() == v1::WINNER_DRAW)
    return plain;
  if (paused_for_++ < pause_) return plain;
  if (std::optional<v1::Result> fastest = TryFastest(std::move(query))) {
    pause_ = 0;
    return *std::move(fastest);
  }
  pause_ = std::max(2 * pause_, 1);
  paused_for_ = 0;
  if (!std::exchange(has_said_so_, true)) {
    PrintNotice("Zermelo plays perfectly but is not hurrying: the fastest way is slow to find.");
  }
  return plain;
}

std::optional<v1::Result> Adviser::TryVerdict(const std::vector<std::string>& moves) {
  v1::Query query = QueryAfter(moves);
  query.mutable_evaluate();
  query.clear_fastest();
  return TryWithin(std::move(query), kPatienceAfterFailureMilliseconds);
}

v1::Result Adviser::Analyze(const std::vector<std::string>& moves) {
  v1::Query query = QueryAfter(moves);
  query.mutable_analyze();
  query.set_best_effort(true);
  if (!query.budget().has_time_limit())
    query.mutable_budget()->mutable_time_limit()->set_seconds(kSecondsToSolve);
  return Run(query);
}

v1::Result Adviser::TryBest(v1::Query query) {
  query.set_best_effort(true);
  if (!query.budget().has_time_limit()) {
    const bool is_brief = is_guessing_ || command_.query.best_effort();
    query.mutable_budget()->mutable_time_limit()->set_seconds(is_brief ? kSecondsToGuess
                                                                       : kSecondsToSolve);
  }
  v1::Result result = Run(query);
  const v1::Known& known = result.known();
  const bool is_solved = known.has_winner() && known.score_at_least() == known.score_at_most();
  const bool was_guessing = std::exchange(is_guessing_, result.has_known() && !is_solved);
  if (is_guessing_ != was_guessing) {
    PrintNotice(
        is_guessing_
            ? "Zermelo cannot solve this position, so its moves are a best effort and may be "
              "wrong. --timeout sets its time for a move."
            : "Zermelo has solved this position, and plays perfectly from here.");
  }
  return result;
}

std::optional<v1::Result> Adviser::TryFastest(v1::Query query) {
  query.set_fastest(true);
  return TryWithin(std::move(query),
                   pause_ == 0 ? kPatienceMilliseconds : kPatienceAfterFailureMilliseconds);
}

std::optional<v1::Result> Adviser::TryWithin(v1::Query query, int milliseconds) {
  const google::protobuf::Duration patience = TimeUtil::MillisecondsToDuration(milliseconds);
  if (!query.budget().has_time_limit() || patience < query.budget().time_limit()) {
    *query.mutable_budget()->mutable_time_limit() = patience;
  }
  try {
    return Run(query);
  } catch (const Error& error) {
    if (error.status() != Exit::kOutOfBudget) throw;
    return std::nullopt;
  }
}

v1::Query Adviser::QueryAfter(const std::vector<std::string>& moves) const {
  v1::Query query = command_.query;
  query.clear_best_effort();
  for (const std::string& move : moves) query.add_after(move);
  return query;
}

v1::Result Adviser::Run(const v1::Query& query) {
  return AwaitResult(connection_, query, command_.progress);
}

}  // namespace zermelo::client
