#include "server/answers/legal_moves.h"

#include <fmt/core.h>

#include <string_view>

#include "core/base/error.h"
#include "core/query/look.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

// The verdict does not rest on the drawings, so a `show` that fails must not cost it.
template <typename Work>
void UnlessRulesFail(QueryContext& context, Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    const std::string_view why = error.what();
    context.budget().progress().AddWarning(
        fmt::format("Not every move has its position: {}.", why.substr(0, why.find('\n'))));
  }
}

template <typename Message>
void SetLegalMove(const LegalMove& move, StateWriter& states, Message& message) {
  message.set_move(wire::ValidUtf8(move.step.move));
  SetTarget(move.step, states, message);
  if (TurnOf(move.step.packed) == move.step.player) message.set_again(true);
  if (move.symmetric_to) message.set_symmetric_to(static_cast<uint32_t>(*move.symmetric_to));
}

}  // namespace

void DescribeBestMove(const v1::Query& query, QueryContext& context, size_t index,
                      v1::EvaluateResult& result) {
  if (query.detail() == v1::DETAIL_NONE) return;
  UnlessRulesFail(context, [&] {
    Walk& walk = context.Rewind();
    walk.Advance(index);
    const Step step = walk.LastStep();
    StateWriter states(context.instance(), query);
    if (states.Admit(step.position)) SetTarget(step, states, result);
  });
}

void DescribeMoves(const v1::Query& query, QueryContext& context,
                   std::optional<std::chrono::steady_clock::time_point> deadline,
                   v1::Result& result) {
  if (query.detail() == v1::DETAIL_NONE || !(result.has_look() || result.has_analyze())) return;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point began = Clock::now();
  const Clock::time_point end =
      deadline ? began + (*deadline - began) / 4 : Clock::time_point::max();
  StateWriter states(context.instance(), query);
  int index = 0;
  const auto describe = [&](const LegalMove& move) {
    if (Clock::now() > end) {
      context.budget().progress().AddWarning(
          "Time was short, so the later moves do not say where they lead.");
      return false;
    }
    if (!states.Admit(move.step.position)) return false;
    result.has_look()
        ? SetLegalMove(move, states, *result.mutable_look()->add_legal_moves())
        : SetLegalMove(move, states, *result.mutable_analyze()->mutable_moves(index++));
    return true;
  };
  UnlessRulesFail(context, [&] { ForEachLegalMove(context, describe); });
}

}  // namespace zermelo::server
