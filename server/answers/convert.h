// Between the API's messages and the library's structs. Text from the library may hold any bytes,
// so all of it goes through ValidUtf8.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/query/lines.h"
#include "core/query/setup.h"
#include "core/query/solve.h"
#include "core/query/verdict.h"
#include "proto/wire/utf8.h"
#include "server/answers/states.h"
#include "zermelo/v1/event.pb.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

GameSource FromProto(const v1::GameSource& game);
std::vector<Setting> FromProto(const google::protobuf::RepeatedPtrField<v1::Setting>& settings);
Setup FromProto(const v1::Query& query);
// Clamped to where no arithmetic on clocks overflows.
std::chrono::nanoseconds FromProto(const google::protobuf::Duration& duration);

v1::Winner ToProto(Winner winner);
v1::Winner WinnerOfSign(int sign);
v1::Player PlayerOf(int turn);
// The first leaves out the state.
v1::Subject ToProto(const Subject& subject);
v1::Subject SubjectOf(QueryContext& context, const v1::Query& query);
v1::PlayedGame ToProto(const PlayedGame& game, StateWriter& states);
v1::SolveResult ToProto(const Solution& solution, StateWriter& states);
v1::Known ToProto(const Known& known);
v1::Progress ToProto(const Progress::Snapshot& snapshot);

// Throws Error for a distance that the API cannot carry.
uint32_t CheckedDistance(int64_t distance);

// These fill the fields that several messages share.

template <typename Message>
void SetVerdict(const Verdict& verdict, Message& message) {
  message.set_winner(ToProto(verdict.winner));
  if (verdict.score) message.set_score(verdict.score->ToString());
  if (verdict.distance) message.set_distance(CheckedDistance(*verdict.distance));
}

template <typename Message>
void SetVerdict(const std::optional<Verdict>& verdict, Message& message) {
  if (verdict) {
    SetVerdict(*verdict, message);
  } else if constexpr (requires { message.set_unknown(true); }) {
    message.set_unknown(true);
  }
}

// The points of a move, and the position after it.
template <typename Message>
void SetTarget(const Step& step, StateWriter& states, Message& message) {
  message.set_points(step.points.ToString());
  message.set_position(wire::ValidUtf8(step.position));
  states.Write(step.packed, [&] { return message.mutable_state(); });
}

}  // namespace zermelo::server
