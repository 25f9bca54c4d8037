// A position's record is a header, its targets, and then its scores: the points of each move, or
// the outcome of an ending. The header is  | count of moves | format of the scores | turn |.

#include "core/engines/census/edge_store.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/base/prefetch.h"

namespace zermelo {
namespace {

enum class ScoreFormat : uint32_t { kZeros, kTwoBytes, kEightBytes };

constexpr int kCountShift = 3;
constexpr size_t kRecordsAhead = 8;  // How early their memory is asked for.

ScoreFormat FormatOf(std::span<const int64_t> scores) {
  uint64_t any = 0;
  uint64_t biased = 0;
  for (const int64_t score : scores) {
    any |= score;
    biased |= static_cast<uint64_t>(score) + 0x8000;
  }
  if (any == 0) return ScoreFormat::kZeros;
  return biased <= 0xffff ? ScoreFormat::kTwoBytes : ScoreFormat::kEightBytes;
}

// Returns the cell after the last. The codes of big scores are moved on by `shift`.
uint32_t* WriteScores(std::span<const int64_t> scores, ScoreFormat format, int64_t shift,
                      uint32_t* cells) {
  if (format == ScoreFormat::kZeros) return cells;
  if (format == ScoreFormat::kTwoBytes) {
    for (size_t i = 0; i < scores.size(); i += 2) {
      const uint32_t high = i + 1 < scores.size() ? static_cast<uint16_t>(scores[i + 1]) : 0;
      *cells++ = high << 16 | static_cast<uint16_t>(scores[i]);
    }
    return cells;
  }
  for (int64_t code : scores) {
    if (code >= kFirstBigScore) code += shift;
    std::memcpy(cells, &code, sizeof(code));
    cells += 2;
  }
  return cells;
}

void ReadScores(const uint32_t* cells, ScoreFormat format, std::span<int64_t> scores) {
  if (format == ScoreFormat::kEightBytes) {
    std::memcpy(scores.data(), cells, scores.size_bytes());
    return;
  }
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] =
        format == ScoreFormat::kZeros ? 0 : static_cast<int16_t>(cells[i / 2] >> i % 2 * 16);
  }
}

}  // namespace

EdgeStore::EdgeStore(bool is_scored, Budget& budget)
    : is_scored_(is_scored), starts_(budget), cells_(budget), big_scores_(budget) {}

bool EdgeStore::Append(const Edges& edges) {
  const size_t most = 3 * (edges.size() + edges.targets.size());
  const size_t held = bytes() + most * sizeof(uint32_t) + big_scores_.size() * sizeof(uint64_t);
  if (edges.targets.size() >> (32 - kCountShift) != 0 || cells_.size() + most > UINT32_MAX ||
      held > cells_.budget().memory_left() / 2) {
    return false;
  }
  cells_.MakeRoom(most);
  uint32_t* next = cells_.end();
  for (size_t i = 0; i < edges.size(); ++i) {
    starts_.push_back(static_cast<uint32_t>(next - cells_.begin()));
    const size_t count = edges.starts[i + 1] - edges.starts[i];
    std::span<const int64_t> scores;
    if (count == 0) scores = {&edges.outcomes[i], 1};
    if (count > 0 && is_scored_) scores = {&edges.points[edges.starts[i]], count};
    const ScoreFormat format = FormatOf(scores);
    *next++ = static_cast<uint32_t>(count) << kCountShift | static_cast<uint32_t>(format) << 1 |
              edges.turns[i];
    for (const size_t move : edges.moves(i)) *next++ = edges.targets[move];
    next = WriteScores(scores, format, std::ssize(big_scores_), next);
  }
  cells_.SetSize(next - cells_.begin());
  big_scores_.Append(edges.big_scores);
  return true;
}

void EdgeStore::Read(IdList ids, Edges& edges) const {
  edges.ids = ids;
  edges.big_scores = big_scores_;
  SizeScratch(edges.turns, ids.count);
  SizeScratch(edges.outcomes, ids.count);
  SizeScratch(edges.starts, ids.count + 1);
  size_t moves = 0;
  for (size_t i = 0; i < ids.count; ++i) {
    if (i + 2 * kRecordsAhead < ids.count) StartLoading(&starts_[ids[i + 2 * kRecordsAhead]]);
    if (i + kRecordsAhead < ids.count) StartLoading(&cells_[starts_[ids[i + kRecordsAhead]]]);
    edges.starts[i] = moves;
    moves += cells_[starts_[ids[i]]] >> kCountShift;
  }
  edges.starts[ids.count] = moves;
  SizeScratch(edges.targets, moves);
  if (is_scored_) SizeScratch(edges.points, moves);
  for (size_t i = 0; i < ids.count; ++i) {
    const uint32_t* record = &cells_[starts_[ids[i]]];
    const size_t count = record[0] >> kCountShift;
    const auto format = static_cast<ScoreFormat>(record[0] >> 1 & 3);
    edges.turns[i] = record[0] & 1;
    std::copy_n(record + 1, count, edges.targets.begin() + edges.starts[i]);
    if (count == 0) {
      ReadScores(record + 1, format, {&edges.outcomes[i], 1});
    } else if (is_scored_) {
      ReadScores(record + 1 + count, format, {&edges.points[edges.starts[i]], count});
    }
  }
}

}  // namespace zermelo
