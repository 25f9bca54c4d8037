#include "core/rules/rules_referee.h"

#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/hot/outcomes.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

RulesReferee::RulesReferee(const RulesGame& game, Budget& budget)
    : game_(game),
      program_(game.definition().program()),
      layout_(game.layout()),
      interpreter_(program_, budget),
      labels_(budget),
      target_(budget) {
  game.ShareGlobalsWith(interpreter_);
}

bool RulesReferee::IsUnknown(PositionView position) {
  if (!program_.names_unknown) return false;
  if (const Word result = CallResult(position); result != kNone) return result == kUnknownWord;
  return program_.stuck && !HasMove(position) && CallStuck(position) == kUnknownWord;
}

std::optional<Integer> RulesReferee::Result(PositionView position) {
  const Word outcome = CallResult(position);
  if (outcome == kNone) return std::nullopt;
  return ScoreOfOutcome(outcome, TurnOf(position));
}

void RulesReferee::MovesFrom(PositionView position, size_t first, MoveVisitor visit) {
  from_.assign(position.begin(), position.end());
  moves_to_skip_ = first;
  visit_ = &visit;
  labels_.Clear();
  target_.Truncate(0);
  target_.push_back(0);  // The turn of a sum.
  Call(program_.moves, position);
}

Integer RulesReferee::Stuck(PositionView position) {
  if (program_.stuck) return ScoreOfOutcome(CallStuck(position), TurnOf(position));
  return program_.traits.scored ? 0 : kLoss;
}

std::optional<std::array<Integer, 2>> RulesReferee::FinalPoints(PositionView position) {
  if (!program_.has_final_points) return std::nullopt;
  Word ending = CallResult(position);
  if (ending == kNone && program_.stuck) ending = CallStuck(position);
  if (!Is(ending, Object::Kind::kRecord)) return std::nullopt;
  return std::array{ToInteger(ItemsOf(ending)[0]), ToInteger(ItemsOf(ending)[1])};
}

void RulesReferee::Canonicalize(Position& position) {
  if (!program_.canonical) return;
  const Word state = Call(*program_.canonical, position);
  target_.Truncate(0);
  try {
    layout_.Pack(ObjectOf(state).items, TurnOf(position), interpreter_.runtime(), target_);
  } catch (const Fault& fault) {
    interpreter_.place().Fail(fault.what(), fault.reason());
  }
  position.assign(target_.begin(), target_.end());
}

std::string RulesReferee::Show(PositionView position) {
  if (program_.show) return ToUtf8(Call(*program_.show, position));
  return ShowFields(game_.definition().outline().fields, game_.Fields(position));
}

void RulesReferee::Part(const Word* fields, const Word* state) {
  if (moves_to_skip_ == 0) PackPart(layout_, fields, interpreter_.runtime(), target_, from_, state);
}

bool RulesReferee::Move(std::span<const Word> operands, const Word* state) {
  const bool splits = program_.traits.splits;
  const std::span<const Word> label = operands.subspan(splits ? 0 : 2 + program_.fields.size());
  labels_.Add(label);
  if (moves_to_skip_ > 0) {
    --moves_to_skip_;
    return true;
  }
  if (!splits) {
    target_.Truncate(0);
    layout_.Pack(operands.data() + 2, TurnOf(from_) ^ (operands[1] == kTrue ? 0 : 1),
                 interpreter_.runtime(), target_, from_, state);
  }
  const Integer points = ToInteger(splits ? 0 : operands[0]);
  const bool wants_more = (*visit_)({target_, points, [&] { return LabelText(label); }});
  target_.Truncate(1);
  return wants_more;
}

Word RulesReferee::Call(uint32_t function, PositionView position) {
  Word* state = interpreter_.Enter(function);
  layout_.Unpack(position, interpreter_.runtime(), state);
  return interpreter_.Run(*this);
}

Integer RulesReferee::ScoreOfOutcome(Word outcome, int turn) {
  if (outcome == kUnknownWord) throw Error::UnknownOutcome();
  if (IsInt(outcome)) return ToInteger(outcome);
  if (IsObject(outcome))
    return ToInteger(ItemsOf(outcome)[turn]) - ToInteger(ItemsOf(outcome)[1 - turn]);
  return ScoreOf(static_cast<Outcome>(NumberOf(outcome)), turn);
}

}  // namespace zermelo::rules
