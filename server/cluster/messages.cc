#include "server/cluster/messages.h"

#include <algorithm>
#include <random>
#include <utility>

#include "server/answers/aggregates.h"
#include "server/answers/convert.h"
#include "server/answers/failure.h"

namespace zermelo::server {
namespace {

[[noreturn]] void RefuseGarbled() {
  throw Refusal(v1::ERROR_REASON_INTERNAL, "a worker sent a result that cannot be read");
}

Integer IntegerOf(const std::string& text) {
  std::optional<Integer> number = Integer::Parse(text);
  if (!number) RefuseGarbled();
  return *std::move(number);
}

void SetMove(const AnalyzedMove& move, pb::Move& message) {
  message.set_label(move.move);
  if (!move.verdict) return;
  message.set_winner(ToProto(move.verdict->winner));
  if (move.verdict->score) message.set_score(move.verdict->score->ToString());
  if (move.verdict->distance) message.set_distance(*move.verdict->distance);
  if (move.reply) message.set_reply(*move.reply);
}

Winner WinnerIn(const pb::Move& message) {
  for (const Winner winner : {Winner::kFirst, Winner::kSecond, Winner::kDraw}) {
    if (ToProto(winner) == message.winner()) return winner;
  }
  RefuseGarbled();
}

AnalyzedMove MoveOf(const pb::Move& message) {
  if (message.winner() == v1::WINNER_UNSPECIFIED) return {message.label()};
  AnalyzedMove move = {message.label(), Verdict{WinnerIn(message)}};
  if (message.has_score()) move.verdict->score = IntegerOf(message.score());
  if (message.has_distance()) move.verdict->distance = message.distance();
  if (message.has_reply()) move.reply = message.reply();
  return move;
}

}  // namespace

pb::Span ToSpan(const Piece& piece) {
  pb::Span span;
  span.mutable_after()->Add(piece.after.begin(), piece.after.end());
  span.mutable_through()->Add(piece.through.begin(), piece.through.end());
  return span;
}

Piece FromSpan(const pb::Span& span) {
  return {Mark(span.after().begin(), span.after().end()),
          Mark(span.through().begin(), span.through().end())};
}

pb::Cost ToCost(const PieceCost& cost) {
  pb::Cost message;
  message.set_seconds(cost.seconds);
  message.set_cells(cost.cells);
  message.set_families(cost.families);
  message.set_threads(cost.threads);
  message.set_divided(cost.divided);
  return message;
}

PieceCost FromCost(const pb::Cost& cost) {
  return {cost.seconds(), cost.cells(), cost.families(), static_cast<int>(cost.threads()),
          cost.divided()};
}

pb::Part ToPart(const PieceResult& result) {
  google::protobuf::Arena arena;
  pb::PieceResult& message = *google::protobuf::Arena::CreateMessage<pb::PieceResult>(&arena);
  for (const SweepCell& row : result.rows) {
    pb::Cell& cell = *message.add_rows();
    for (const Integer& value : row.at) cell.add_at(value.ToString());
    if (row.value) cell.set_value(*row.value);
  }
  for (const AnalyzedMove& move : result.moves) SetMove(move, *message.add_moves());
  message.set_count(result.tally.count);
  message.set_unknown(result.tally.unknown);
  message.set_sum(result.tally.sum.ToString());
  message.set_probable_primes(result.tally.probable_primes);
  message.set_canonical_sampled(result.tally.symmetry.sampled);
  message.set_canonical_failure(result.tally.symmetry.failure);
  message.set_fraction(result.fraction);
  *message.mutable_findings() = FindingsOf(result.tally);

  pb::Part part;
  *part.mutable_span() = ToSpan(result.piece);
  part.set_cells(result.tally.passed);
  part.set_result(message.SerializeAsString());
  return part;
}

pb::Part FailedPart(const Mark& after, const wire::Failure& failure) {
  pb::Part part;
  *part.mutable_span() = ToSpan({.after = after});
  part.set_failure(failure.reason);
  part.set_failure_message(failure.message);
  return part;
}

PieceResult FromPart(const pb::Part& part) {
  if (part.failure() != v1::ERROR_REASON_UNSPECIFIED) {
    throw Refusal(part.failure(), part.failure_message());
  }
  google::protobuf::Arena arena;
  pb::PieceResult& message = *google::protobuf::Arena::CreateMessage<pb::PieceResult>(&arena);
  if (!Parse(part.result(), message)) RefuseGarbled();
  PieceResult result = {.piece = FromSpan(part.span()),
                        .tally = {part.cells(),
                                  message.count(),
                                  message.unknown(),
                                  IntegerOf(message.sum()),
                                  message.probable_primes(),
                                  {message.canonical_sampled(), message.canonical_failure()}},
                        .fraction = message.fraction()};
  SetFindings(message.findings(), result.tally);
  result.rows.reserve(message.rows_size());
  for (const pb::Cell& cell : message.rows()) {
    SweepCell& row = result.rows.emplace_back();
    row.at.reserve(cell.at_size());
    for (const std::string& value : cell.at()) row.at.push_back(IntegerOf(value));
    if (cell.has_value()) row.value = cell.value();
  }
  for (const pb::Move& move : message.moves()) result.moves.push_back(MoveOf(move));
  return result;
}

pb::Slice SliceOf(std::string_view whole, size_t offset, size_t most_bytes) {
  pb::Slice slice;
  slice.set_data(std::string(whole.substr(std::min(offset, whole.size()), most_bytes)));
  slice.set_offset(offset);
  slice.set_whole_bytes(whole.size());
  return slice;
}

bool AddSlice(const pb::Slice& slice, std::string& whole) {
  if (slice.offset() > whole.size()) return false;
  whole.resize(slice.offset());
  whole += slice.data();
  return whole.size() >= slice.whole_bytes();
}

bool Parse(std::string_view data, google::protobuf::MessageLite& message) {
  return message.ParseFromArray(data.data(), static_cast<int>(data.size()));
}

uint64_t RandomId() {
  std::random_device random;
  return uint64_t{random()} << 32 | random();
}

}  // namespace zermelo::server
