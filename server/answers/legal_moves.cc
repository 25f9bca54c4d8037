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

// `next` gives the message for a move.
template <typename Next>
void DescribeEach(QueryContext& context, StateWriter& states, Next next) {
  const auto describe = [&](const LegalMove& move) {
    if (!states.Admit(move.step.position)) return false;
    auto& message = *next();
    message.set_move(wire::ValidUtf8(move.step.move));
    SetTarget(move.step, states, message);
    if (move.symmetric_to) message.set_symmetric_to(static_cast<uint32_t>(*move.symmetric_to));
    return true;
  };
  UnlessRulesFail(context, [&] { ForEachLegalMove(context, describe); });
}

}  // namespace

void DescribeBestMove(QueryContext& context, size_t index, StateWriter& states,
                      v1::EvaluateResult& result) {
  UnlessRulesFail(context, [&] {
    Walk& walk = context.Rewind();
    walk.Advance(index);
    const Step step = walk.LastStep();
    if (states.Admit(step.position)) SetTarget(step, states, result);
  });
}

void DescribeMoves(QueryContext& context, StateWriter& states, v1::AnalyzeResult& result) {
  int index = 0;
  DescribeEach(context, states, [&] { return result.mutable_moves(index++); });
}

void DescribeMoves(QueryContext& context, StateWriter& states, v1::LookResult& result) {
  DescribeEach(context, states, [&] { return result.add_legal_moves(); });
}

}  // namespace zermelo::server
