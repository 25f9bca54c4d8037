#include "core/engines/sums/sum_search.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace zermelo {

SumSearch::SumSearch(SumTheory& theory, WorkLimit& work)
    : theory_(theory),
      work_(work),
      index_(0, work.budget()),
      wins_(work.budget()),
      frames_(work.budget()),
      untried_(work.budget()),
      listed_(work.budget()),
      open_(work.budget()) {}

// Its size and turn, and then its parts, two to a word.
Position SumSearch::KeyOf(const Summands& sum, int turn) const {
  Position key(sum.size() / 2 + 1);
  key[0] = sum.size() << 1 | (theory_.turn_matters() ? turn : 0);
  for (size_t i = 0; i < sum.size(); ++i)
    key[(i + 1) / 2] |= uint64_t{sum[i]} << ((i + 1) % 2 * 32);
  return key;
}

std::optional<bool> SumSearch::LookUp(const Summands& sum, int turn) {
  if (const std::optional<bool> plain = theory_.Judge(sum, turn)) return plain;
  const std::optional<WordIndex::Id> id = index_.Find(KeyOf(sum, turn));
  return id ? std::optional(wins_[*id]) : std::nullopt;
}

void SumSearch::Put(std::span<const PartValue> sum) {
  untried_.Append(sum);
  untried_.push_back(static_cast<PartValue>(sum.size()));
}

Summands SumSearch::Take() {
  const PartValue* end = &untried_.back();
  Summands sum(end - *end, end);
  untried_.Truncate(untried_.size() - sum.size() - 1);
  return sum;
}

// Pushes its frame. Returns true if a move is known to win.
bool SumSearch::Enter(const Summands& sum, int turn) {
  work_.budget().progress().AddPositions(1);
  Put(sum);
  frames_.push_back({untried_.size(), turn});
  listed_.Truncate(0);
  open_.Truncate(0);
  const bool wins = theory_.AnyMove(sum, turn, [&](Summands left) {
    work_.Spend(1 + left.size() / 8);
    theory_.Simplify(left);
    const std::optional<bool> reply_wins = LookUp(left, 1 - turn);
    if (reply_wins) return !*reply_wins;
    const auto [promise, tie_break] = theory_.PromiseOf(left, turn);
    open_.push_back({promise, tie_break, listed_.size(), left.size()});
    listed_.Append(left);
    return false;
  });
  if (wins) return true;
  std::ranges::sort(open_, {}, [](const Open& move) {
    return std::tie(move.promise, move.tie_break, move.first);
  });
  for (const Open& move : open_) Put({listed_.begin() + move.first, move.size});
  return false;
}

void SumSearch::Leave(bool wins) {
  const Frame frame = frames_.back();
  frames_.Truncate(frames_.size() - 1);
  untried_.Truncate(frame.first);
  wins_.MakeRoom(1);
  if (index_.Add(KeyOf(Take(), frame.turn)).is_new) wins_.push_back(wins);
}

bool SumSearch::MoverWins(const Summands& sum, int turn) {
  std::optional<bool> known = LookUp(sum, turn);
  if (!known) known = theory_.JudgeWithEffort(sum, turn);
  if (known) return *known;
  frames_.Truncate(0);
  untried_.Truncate(0);
  bool wins = Enter(sum, turn);  // Whether the last frame is known to.
  while (true) {
    work_.Spend();
    if (wins || untried_.size() == frames_.back().first) {
      Leave(wins);
      if (frames_.empty()) return wins;
      wins = !wins;
      continue;
    }
    const int next_turn = 1 - frames_.back().turn;
    const Summands next = Take();
    const std::optional<bool> reply_wins = LookUp(next, next_turn);
    wins = reply_wins ? !*reply_wins : Enter(next, next_turn);
  }
}

}  // namespace zermelo
