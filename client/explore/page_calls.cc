#include "client/explore/page_calls.h"

#include <fmt/core.h>
#include <google/protobuf/util/time_util.h>

#include <utility>

#include "client/arguments/values.h"
#include "client/error.h"
#include "client/json.h"
#include "proto/wire/utf8.h"

namespace zermelo::client {
namespace {

v1::Query ReadCall(const std::string& body) {
  v1::Query query;
  ReadJson("the call", body, query);
  return query;
}

}  // namespace

PageCalls::PageCalls(v1::Query query, std::string rules_path, Connection& connection)
    : rules_path_(std::move(rules_path)), connection_(connection), query_(std::move(query)) {}

void PageCalls::Answer(std::string_view name, const std::string& body, const LineSink& send) {
  try {
    if (name == "session") {
      send(Session());
    } else if (name == "run") {
      Run(body, send);
    } else if (name == "describe") {
      v1::Query query = ReadCall(body);
      Complete(query);
      send(JsonLine(connection_.DescribeGame(query, /*check_canonical=*/false)));
    } else {
      throw Error(Exit::kBadInput, "there is no such call");
    }
  } catch (const Error& error) {
    v1::Evaluation failure;
    failure.mutable_error()->set_reason(error.reason());
    failure.mutable_error()->set_message(wire::ValidUtf8(error.what()));
    send(JsonLine(failure));
  }
}

std::string PageCalls::Session() {
  const std::scoped_lock lock(mutex_);
  if (!rules_path_.empty()) {
    std::string unreadable;
    try {
      v1::GameSource game = ReadRulesFile(rules_path_);
      if (game.file().data() != query_.game().file().data()) ++revision_;
      *query_.mutable_game() = std::move(game);
    } catch (const Error& error) {
      unreadable = error.what();
    }
    if (std::exchange(unreadable_, unreadable) != unreadable) ++revision_;
  }
  v1::Query shown = query_;
  shown.clear_game();
  std::string json = JsonLine(shown);
  json.pop_back();
  return fmt::format("{{\"revision\":{},\"query\":{}}}\n", revision_, json);
}

void PageCalls::Complete(v1::Query& query) {
  const std::scoped_lock lock(mutex_);
  if (!unreadable_.empty()) throw Error(Exit::kBadInput, unreadable_, v1::ERROR_REASON_BAD_RULES);
  v1::Budget budget = query_.budget();
  const v1::Budget& wanted = query.budget();
  if (wanted.has_time_limit() &&
      (!budget.has_time_limit() || wanted.time_limit() < budget.time_limit()))
    *budget.mutable_time_limit() = wanted.time_limit();
  *query.mutable_budget() = std::move(budget);
  *query.mutable_game() = query_.game();
  if (query.detail() != v1::DETAIL_NONE) query.set_detail(v1::DETAIL_TEXT);
}

void PageCalls::Run(const std::string& body, const LineSink& send) {
  v1::Query query = ReadCall(body);
  if (!query.has_look() && !query.has_evaluate() && !query.has_analyze())
    throw Error(Exit::kBadInput, "the page may only look, evaluate and analyze");
  Complete(query);
  connection_.Run(query, [&](const v1::Event& event) { send(SparseJsonLine(event)); });
}

}  // namespace zermelo::client
