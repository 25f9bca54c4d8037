// A step is one key, taken in the order in which moves lead only to earlier steps. Its code comes
// from the best of its moves, found as the maximum of a rank that is looked up for each target's
// code, so the inner loop has no branch on the outcome. Threads take blocks of steps in order, and
// publish how far each block has got.

#include "core/engines/tabulation/tabulator.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/game/move_ranking.h"
#include "core/tables/winner_table.h"

namespace zermelo {
namespace {

constexpr uint64_t kBlockSteps = 1 << 14;
constexpr uint64_t kStepsPerReport = 256;
// A thread that follows another keeps this far behind, or they would fight over its cache lines.
constexpr uint64_t kStepsBehind = 2048;
constexpr uint64_t kMostBlocksPerThread = 256;
constexpr int kMostEmptySlices = 3;

constexpr uint32_t kDrawn = WinnerTable::kDrawn;
constexpr uint32_t kDecided = WinnerTable::kDecided;

// A move's rank is  | verdict | the code that it would give its position: 8 |
// A move that is not known outranks all but a win, since the position then stays unknown.
constexpr uint32_t kLoses = 1 << 8;
constexpr uint32_t kDraws = 2 << 8;
constexpr uint32_t kIsUnknown = 3 << 8;
constexpr uint32_t kWins = 4 << 8;

constexpr auto kRanks = [] {
  std::array<uint16_t, 512> ranks{};
  for (uint32_t i = 0; i < ranks.size(); ++i) {
    const uint32_t code = i % 256;
    const uint32_t after = (code + 2) ^ (i < 256 ? 1 : 0);
    uint32_t rank = (after % 2 == 0 ? kWins : kLoses) | after;
    if (code < kDrawn || after >= WinnerTable::kHashed) rank = kIsUnknown;
    if (code == kDrawn) rank = kDraws | kDrawn;
    ranks.at(i) = static_cast<uint16_t>(rank);
  }
  return ranks;
}();

uint8_t CodeOfOutcome(const Integer& outcome) {
  if (outcome.sign() == 0) return kDrawn;
  return outcome.sign() > 0 ? kDecided : kDecided + 1;
}

}  // namespace

// One call of Continue. Threads take blocks of steps in order. One that meets an unknown key waits
// for the blocks before its own.
class Tabulator::Slice {
 public:
  Slice(const Tabulator& plan, std::span<uint8_t> codes, Budget& budget)
      : plan_(plan),
        codes_(codes),
        budget_(budget),
        ranking_{codes.data(), static_cast<uint64_t>(plan.shift_), kRanks.data(), kWins},
        referees_(budget.threads()),
        first_step_(plan.steps_done_ / kBlockSteps * kBlockSteps),
        blocks_(std::min(kMostBlocksPerThread * budget.threads(),
                         (plan.keys_ - first_step_ + kBlockSteps - 1) / kBlockSteps)) {
    blocks_[0].done = plan.steps_done_ - first_step_;
  }

  void Run() {
    ParallelFor(budget_.threads(), blocks_.size(), [&](int worker, size_t block) {
      if (referees_[worker] == nullptr) referees_[worker] = plan_.game_->NewReferee(budget_);
      DoBlock(block, *referees_[worker]);
    });
  }

  // How many steps are done with none missing before them, as far as the block `end`.
  uint64_t StepsDone(size_t end) const {
    for (size_t block = 0; block < end; ++block) {
      const uint64_t done = blocks_[block].done.load(std::memory_order_acquire);
      if (done < kBlockSteps) return block * kBlockSteps + done;
    }
    return end * kBlockSteps;
  }
  uint64_t StepsDoneInAll() const { return first_step_ + StepsDone(blocks_.size()); }
  uint64_t left_unknown() const { return left_unknown_; }

 private:
  struct alignas(64) Block {
    std::atomic<uint64_t> done = 0;
  };

  void DoBlock(size_t block, Referee& referee) {
    const uint64_t first = first_step_ + block * kBlockSteps;
    auto* ranker = dynamic_cast<MoveRanker*>(&referee);
    bool is_foremost = false;
    for (uint64_t done = blocks_[block].done; done < kBlockSteps;) {
      budget_.Poll();
      const uint64_t end = std::min(first + done + kStepsPerReport, plan_.keys_);
      for (uint64_t step = first + done; step < end; ++step) {
        const uint64_t index = step ^ plan_.reversal_;
        const std::atomic_ref byte(codes_[index]);
        const uint64_t key = index << plan_.shift_;
        if (byte.load(std::memory_order_relaxed) >= kDrawn || !IsPosition(key)) continue;
        uint8_t code = CodeOf(key, referee, ranker);
        while (code == 0 && !is_foremost) {
          is_foremost = AwaitBlocksBefore(block);
          code = CodeOf(key, referee, ranker);
        }
        if (code == 0) {
          ++left_unknown_;
          continue;
        }
        byte.store(code, std::memory_order_relaxed);
      }
      blocks_[block].done.store(done += kStepsPerReport, std::memory_order_release);
    }
  }

  bool IsPosition(uint64_t key) const {
    return std::ranges::all_of(plan_.sparse_fields_, [&](const FieldRange& field) {
      return (key >> field.offset & field.mask) < field.values;
    });
  }

  // 0 if it cannot tell.
  [[gnu::always_inline]] uint8_t CodeOf(uint64_t key, Referee& referee, MoveRanker* ranker) const {
    const PositionView position(&key, 1);
    try {
      if (const std::optional<Integer> result = referee.Result(position))
        return CodeOfOutcome(*result);
      uint32_t rank = 0;
      if (ranker == nullptr || !ranker->RankMoves(key, ranking_, rank))
        rank = VisitMoves(key, referee);
      return rank == 0 ? CodeOfOutcome(referee.Stuck(position)) : static_cast<uint8_t>(rank);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      return 0;
    }
  }

  // As MoveRanker::RankMoves.
  uint32_t VisitMoves(uint64_t key, Referee& referee) const {
    uint32_t best = 0;
    referee.Moves({&key, 1}, [&](const MoveView& move) {
      best = std::max(best, ranking_.RankOf(key & 1, move.target[0]));
      return best < ranking_.enough;
    });
    return best;
  }

  // Waits until they have got some way further, and returns whether they are done.
  bool AwaitBlocksBefore(size_t block) const {
    const uint64_t all = block * kBlockSteps;
    const uint64_t enough = std::min(all, StepsDone(block) + kStepsBehind);
    while (StepsDone(block) < enough) {
      budget_.Poll();
      std::this_thread::yield();
    }
    return enough == all;
  }

  const Tabulator& plan_;
  std::span<uint8_t> codes_;
  Budget& budget_;
  MoveRanking ranking_;
  std::vector<std::unique_ptr<Referee>> referees_;
  // Blocks are aligned, so that they differ in whole fields and seldom wait for each other.
  uint64_t first_step_;
  std::vector<Block> blocks_;
  alignas(64) std::atomic<uint64_t> left_unknown_ = 0;
};

std::optional<Tabulator> Tabulator::For(const Game& game, bool has_turn,
                                        std::span<const Position> line) {
  const std::optional<Storage> storage = game.storage();
  if (!storage || game.traits().has_symmetry) return std::nullopt;
  Tabulator tabulator(game);
  for (size_t offset = 1; const Storage::Field& field : storage->fields) {
    if (!field.values) return std::nullopt;
    const uint64_t mask = (uint64_t{1} << *field.bits) - 1;
    if (*field.values <= mask) tabulator.sparse_fields_.push_back({offset, mask, *field.values});
    offset += *field.bits;
  }
  tabulator.shift_ = has_turn ? 0 : 1;
  tabulator.keys_ = uint64_t{1} << (storage->fixed_bits - tabulator.shift_);

  const auto number = [](const Position& key) { return key[0]; };
  if (std::ranges::is_sorted(line, std::greater(), number)) return tabulator;
  tabulator.reversal_ = tabulator.keys_ - 1;
  return std::ranges::is_sorted(line, {}, number) ? std::optional(tabulator) : std::nullopt;
}

void Tabulator::Continue(std::span<uint8_t> codes, std::chrono::nanoseconds time, Budget& budget) {
  // A budget of its own ends the slice, even if the rules loop for ever where play never leads.
  Budget limited(budget, {.time = time});
  const auto began = std::chrono::steady_clock::now();
  Slice slice(*this, codes, limited);
  try {
    slice.Run();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what counts is how far it got.
  }
  const uint64_t done = std::min(slice.StepsDoneInAll(), keys_) - steps_done_;
  steps_done_ += done;
  budget.progress().AddPositions(done);
  // A slice may get nowhere just because the machine is busy.
  empty_slices_ = done == 0 ? empty_slices_ + 1 : 0;
  is_over_ = steps_done_ == keys_ || empty_slices_ == kMostEmptySlices ||
             (done > 0 && slice.left_unknown() > done / 2);
  if (is_over_ || done == 0) return;
  thread_time_each_ = Duration(std::chrono::steady_clock::now() - began) * budget.threads() / done;
}

Tabulator::Duration Tabulator::TimeLeft(int threads) const {
  return thread_time_each_ * (keys_ - steps_done_) / threads;
}

}  // namespace zermelo
