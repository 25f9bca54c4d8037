#include "core/engines/graph/expansions.h"

#include <algorithm>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "core/game/run_kernel.h"

namespace zermelo {
namespace {

constexpr size_t kLookUpsAhead = 16;  // How early their memory is asked for.
// Room for targets, in words. It grows beyond the most, or beyond a small part of the memory, only
// for the moves of a single position.
constexpr size_t kLeastRoom = 32;
constexpr size_t kMostRoom = size_t{1} << 15;

// Gives a kernel scores of any size, as the codes of Edges.
class CodingRules : public RefereeRules {
 public:
  CodingRules(Referee& referee, const Traits& traits, Array<uint64_t>& big_scores)
      : RefereeRules(referee, traits), plain_(referee), big_scores_(big_scores) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): kernels are templates.
  bool Result(Packed position, int64_t& outcome, bool gives_unknown) {
    if (gives_unknown && plain_.IsUnknown({position.words, position.size})) {
      outcome = kUnknownOutcome;
      return true;
    }
    const std::optional<Integer> result = plain_.Result({position.words, position.size});
    if (result) outcome = CodeOf(*result);
    return result.has_value();
  }

  template <typename Sink>
  void Moves(Packed position, Sink sink) {
    plain_.Moves({position.words, position.size}, [&](const MoveView& move) {
      return sink(Packed{move.target.data(), move.target.size()}, CodeOf(move.points));
    });
  }

  int64_t Stuck(Packed position, bool /*gives_unknown*/) {
    return CodeOf(plain_.Stuck({position.words, position.size}));
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  int64_t CodeOf(const Integer& score) { return CodeOfScore(score, big_scores_); }

  Referee& plain_;
  Array<uint64_t>& big_scores_;
};

}  // namespace

Expansions::Expansions(Budget& budget)
    : edges_(budget),
      words_(budget),
      starts_(budget),
      unmerged_words_(budget),
      unmerged_starts_(budget),
      big_scores_(budget),
      turnless_words_(budget),
      hashes_(budget) {}

void Expansions::Expand(Expander& expander, const PackedList& keys, IdList ids) {
  const Traits& traits = expander.traits();
  expander.budget().Poll();
  SizeScratch(edges_.starts, keys.count + 1);
  SizeScratch(edges_.outcomes, keys.count);
  SizeScratch(edges_.turns, keys.count);
  big_scores_.Truncate(0);
  ExpandJob job = {.positions = keys,
                   .gives_unknown = expander.gives_unknown(),
                   .move_starts = edges_.starts.begin(),
                   .outcomes = edges_.outcomes.begin()};
  const absl::Cleanup note_size = [&] { edges_.ids = ids.Slice(0, job.done); };
  for (size_t room = std::max(words_.size(), kLeastRoom);; room *= 2) {
    MakeRoom(traits, room, job);
    Run(expander, job);
    if (job.done == keys.count) break;
    if (job.done > 0 && room >= std::min(kMostRoom, expander.budget().memory_left() / 512)) break;
  }
  uint8_t* turns = edges_.turns.begin();
  const PackedList done = keys;
  for (size_t i = 0, end = job.done; i < end; ++i) turns[i] = done[i].words[0] & 1;
  edges_.big_scores = big_scores_;
  targets_ = {words_.begin(), starts_.begin(), traits.position_words, edges_.starts[job.done]};
  target_words_ = targets_.width != 0 ? targets_.count * targets_.width : starts_[targets_.count];
  expander.CountVisits(job.done);
  expander.ReportVisits();
}

void Expansions::MakeRoom(const Traits& traits, size_t room, ExpandJob& job) {
  const auto output = [&](Array<uint64_t>& words, Array<size_t>& starts) {
    words.Resize(room);
    if (traits.position_words == 0) starts.Resize(room + 1);
    return ExpandJob::Output{words.begin(), starts.begin()};
  };
  job.room = room;
  job.targets = output(words_, starts_);
  if (traits.has_symmetry) job.unmerged = output(unmerged_words_, unmerged_starts_);
  if (traits.scored) edges_.points.Resize(room);
  job.points = edges_.points.begin();
}

void Expansions::Run(Expander& expander, ExpandJob& job) {
  if (!has_big_scores_) {
    try {
      RunKernel(expander.referee(), expander.traits(), job);
    } catch (const ScoreOverflow&) {
      has_big_scores_ = true;
    }
  }
  if (has_big_scores_) {
    CodingRules rules(expander.referee(), expander.traits(), big_scores_);
    job.Run(rules);
  }
}

Words Expansions::KeyAt(size_t move) const {
  const Packed key = PackedList{key_words_, targets_.starts, targets_.width}[move];
  return {key.words, key.size};
}

void Expansions::Hash(const Expander& expander) {
  key_words_ = words_.begin();
  if (!expander.key_shape().has_turn) {
    turnless_words_.Truncate(0);
    for (size_t move = 0; move < targets_.count; ++move) {
      const Packed target = targets_[move];
      turnless_words_.push_back(target.words[0] & ~uint64_t{1});
      turnless_words_.Append({target.words + 1, target.size - 1});
    }
    key_words_ = turnless_words_.begin();
  }
  SizeScratch(hashes_, targets_.count);
  for (size_t move = 0; move < targets_.count; ++move) hashes_[move] = WordIndex::Hash(KeyAt(move));
}

// Sets each to `find(key, hash)`.
template <typename Find>
void Expansions::SetTargets(const WordIndex& index, Find find) {
  const size_t count = targets_.count;
  SizeScratch(edges_.targets, count);
  const uint64_t* hashes = hashes_.begin();
  const size_t ahead = std::min(kLookUpsAhead, count);
  for (size_t i = 0; i < count + 2 * ahead; ++i) {
    if (i < count) index.PrefetchBucket(hashes[i]);
    if (i - ahead < count) index.PrefetchKey(hashes[i - ahead]);
    if (const size_t move = i - 2 * ahead; move < count) {
      edges_.targets[move] = find(KeyAt(move), hashes[move]);
    }
  }
  numbered_ = index.size();
}

void Expansions::Number(WordIndex& index) {
  SetTargets(index, [&](Words key, uint64_t hash) { return index.Add(key, hash).id; });
}

void Expansions::LookUp(const WordIndex& index) {
  SetTargets(index, [&](Words key, uint64_t hash) { return *index.Find(key, hash); });
}

}  // namespace zermelo
