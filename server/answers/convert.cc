#include "server/answers/convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/base/error.h"

namespace zermelo::server {

using wire::ValidUtf8;

namespace {

template <typename Message>
void SetLine(const Line& line, StateWriter& states, Message& message) {
  for (const std::string& move : line.moves) message.add_line(ValidUtf8(move));
  message.set_end(ValidUtf8(line.end));
  states.Write(line.packed_end, [&] { return message.mutable_end_state(); });
  for (const Step& step : line.steps) {
    v1::Step& added = *message.add_steps();
    added.set_player(PlayerOf(step.player));
    added.set_move(ValidUtf8(step.move));
    SetTarget(step, states, added);
  }
  message.set_repeats(line.repeats);
  if (line.first_total) message.set_first_total(line.first_total->ToString());
  if (line.second_total) message.set_second_total(line.second_total->ToString());
}

}  // namespace

GameSource FromProto(const v1::GameSource& game) {
  if (game.has_name()) return {.name = game.name()};
  if (!game.has_file()) throw Error(Reason::kBadRequest, "the request names no game");
  const v1::RulesFile& file = game.file();
  return {.name = file.name().empty() ? "rules.game" : file.name(),
          .rules = file.has_text() ? file.text() : file.data()};
}

std::vector<Setting> FromProto(const google::protobuf::RepeatedPtrField<v1::Setting>& settings) {
  std::vector<Setting> converted;
  for (const v1::Setting& setting : settings)
    converted.push_back({setting.name(), setting.value()});
  return converted;
}

Setup FromProto(const v1::Query& query) {
  if (query.has_start() && query.has_sweep()) {
    throw Error(Reason::kBadRequest,
                "a sweep takes its starts from its settings, and cannot be given one as a state");
  }
  GameSource game = FromProto(query.game());
  game.is_misere = query.misere();
  return {.game = std::move(game),
          .settings = FromProto(query.settings()),
          .after = {query.after().begin(), query.after().end()},
          .fastest = query.fastest(),
          .start = query.has_start() ? std::optional(FromProto(query.start())) : std::nullopt};
}

std::chrono::nanoseconds FromProto(const google::protobuf::Duration& duration) {
  constexpr int64_t kCentury = int64_t{100} * 365 * 24 * 3600;
  return std::chrono::seconds(std::clamp(duration.seconds(), -kCentury, kCentury)) +
         std::chrono::nanoseconds(duration.nanos());
}

v1::Winner ToProto(Winner winner) {
  if (winner == Winner::kDraw) return v1::WINNER_DRAW;
  return winner == Winner::kFirst ? v1::WINNER_FIRST : v1::WINNER_SECOND;
}

v1::Winner WinnerOfSign(int sign) {
  if (sign == 0) return v1::WINNER_DRAW;
  return sign > 0 ? v1::WINNER_FIRST : v1::WINNER_SECOND;
}

v1::Player PlayerOf(int turn) { return turn == 0 ? v1::PLAYER_FIRST : v1::PLAYER_SECOND; }

v1::Subject ToProto(const Subject& subject) {
  v1::Subject message;
  message.set_title(ValidUtf8(subject.title));
  for (const std::string& text : subject.parameters) message.add_parameters(ValidUtf8(text));
  message.set_scored(subject.scored);
  message.set_start(ValidUtf8(subject.position));
  message.set_turn(PlayerOf(subject.turn));
  for (const std::string& note : subject.notes) message.add_notes(ValidUtf8(note));
  for (const std::string& label : subject.after) message.add_after(ValidUtf8(label));
  return message;
}

v1::Subject SubjectOf(QueryContext& context, const v1::Query& query) {
  const Subject subject = context.subject();
  v1::Subject message = ToProto(subject);
  StateWriter(context.instance(), query).Write(subject.packed, [&] {
    return message.mutable_start_state();
  });
  return message;
}

v1::PlayedGame ToProto(const PlayedGame& game, StateWriter& states) {
  v1::PlayedGame message;
  if (game.outcome) SetVerdict(*game.outcome, message);
  if (game.line.is_unknown) message.set_unknown(true);
  SetLine(game.line, states, message);
  return message;
}

v1::SolveResult ToProto(const Solution& solution, StateWriter& states) {
  v1::SolveResult message;
  SetVerdict(solution.verdict, message);
  SetLine(solution.line, states, message);
  if (solution.is_truncated) message.set_truncated(true);
  return message;
}

v1::Known ToProto(const Known& known) {
  v1::Known message;
  if (known.sign) message.set_winner(WinnerOfSign(*known.sign));
  if (known.score_at_least) message.set_score_at_least(known.score_at_least->ToString());
  if (known.score_at_most) message.set_score_at_most(known.score_at_most->ToString());
  const auto [first, second] = known.no_win_within;
  if (first == Known::kNever) message.set_first_cannot_win(true);
  if (second == Known::kNever) message.set_second_cannot_win(true);
  if (first != 0 && first != Known::kNever) message.set_first_no_win_within(first);
  if (second != 0 && second != Known::kNever) message.set_second_no_win_within(second);
  const std::array by_outcome = {message.mutable_losing_moves(), message.mutable_drawing_moves(),
                                 message.mutable_winning_moves()};
  for (const Known::Move& move : known.moves) {
    by_outcome.at(known.OutcomeOf(move) + 1)->Add(ValidUtf8(move.label));
  }
  return message;
}

v1::Progress ToProto(const Progress::Snapshot& snapshot) {
  v1::Progress message;
  message.set_phase(ValidUtf8(snapshot.phase));
  message.set_positions(snapshot.positions);
  message.set_memory_bytes(snapshot.memory_bytes);
  message.set_disk_bytes(snapshot.disk_bytes);
  if (snapshot.layer > 0) message.set_layer(snapshot.layer);
  if (snapshot.layers > 0) message.set_layers(snapshot.layers);
  if (snapshot.fraction) message.set_fraction(*snapshot.fraction);
  if (snapshot.seconds_left) message.set_seconds_left(*snapshot.seconds_left);
  const Known& known = snapshot.known;
  if (known.score_at_least) message.set_score_at_least(known.score_at_least->ToString());
  if (known.score_at_most) message.set_score_at_most(known.score_at_most->ToString());
  for (const Known::Move& decided : known.moves) {
    v1::DecidedMove& move = *message.add_decided();
    move.set_move(ValidUtf8(decided.label));
    move.set_winner(WinnerOfSign(decided.sign));
  }
  message.set_decided_count(known.move_count);
  return message;
}

uint32_t CheckedDistance(int64_t distance) {
  constexpr int64_t kMost = std::numeric_limits<uint32_t>::max();
  if (distance > kMost) {
    throw Error(Reason::kLimitPassed,
                fmt::format("the game lasts {} plies, past the limit of {}", distance, kMost));
  }
  return static_cast<uint32_t>(distance);
}

}  // namespace zermelo::server
