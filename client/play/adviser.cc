#include "client/play/adviser.h"

#include "client/error.h"
#include "client/report.h"

namespace zermelo::client {
namespace {

// How long a distance is waited for, unless the command has a time limit or --fastest. Once that
// has failed it is still tried, briefly, since the game gets smaller.
constexpr int kFirstPatienceSeconds = 5;
constexpr int kLaterPatienceSeconds = 1;

}  // namespace

v1::Result Adviser::Look(const std::vector<std::string>& moves) {
  v1::Query query = QueryAfter(moves);
  query.mutable_look();
  return Run(query);
}

v1::Result Adviser::Evaluate(const std::vector<std::string>& moves, bool scored) {
  v1::Query query = QueryAfter(moves);
  query.mutable_evaluate();
  if (scored || query.fastest()) return Run(query);

  v1::Query hurried = query;
  hurried.set_fastest(true);
  if (!query.budget().has_time_limit()) {
    hurried.mutable_budget()->mutable_time_limit()->set_seconds(
        was_too_slow_ ? kLaterPatienceSeconds : kFirstPatienceSeconds);
  }
  try {
    return Run(hurried);
  } catch (const Error& error) {
    if (error.status() != Exit::kOutOfBudget) throw;
    was_too_slow_ = true;
  }
  return Run(query);
}

v1::Query Adviser::QueryAfter(const std::vector<std::string>& moves) const {
  v1::Query query = command_.query;
  for (const std::string& move : moves) query.add_after(move);
  return query;
}

v1::Result Adviser::Run(const v1::Query& query) {
  v1::Result result;
  connection_.Run(query, [&](const v1::Event& event) {
    if (event.has_progress()) ShowProgress(event.progress(), command_.progress);
    if (event.has_result()) result = event.result();
  });
  return result;
}

}  // namespace zermelo::client
