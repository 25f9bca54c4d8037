#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/engines/retrograde/predecessors.h"
#include "core/game/game.h"
#include "core/game/solver.h"
#include "core/kernels/fill.h"

namespace zermelo {

// Solves a win/loss game that may repeat positions, as for Goal::kFastest, with two bytes for each
// point of a box and no edges. If a call throws, it must not be used again. Not thread-safe.
class ArrayRetrograde {
 public:
  // Whether it can number the box's points, and what it then needs at the least.
  static bool Suits(const Box& box);
  static double BytesFor(const Box& box);

  // `game` and `budget` must outlive it. REQUIRES: the form suits it.
  ArrayRetrograde(const Game& game, std::unique_ptr<Coordinates> coordinates, const ArrayForm& form,
                  const CodeOptions& options, Budget& budget);
  ~ArrayRetrograde();

  bool Holds(PositionView position) { return IndexOf(position) != Box::kOutside; }

  // Marks what the root leads to. That may be done once, and the box must hold the root. With none
  // it starts again from every point. Returns false if it cannot, or if undoing moves would cost
  // far more than making `moves_each` of them. All the rest need it to have succeeded.
  bool Reach(std::optional<PositionView> root, double moves_each);
  // If that failed at a position: there the rules or their code fail, or lead out of the box.
  const std::optional<Position>& counterexample() const { return counterexample_; }

  bool HasReached(PositionView position);
  // These two need that.
  Value Solve(PositionView position);
  size_t BestMove(PositionView position);

 private:
  struct Worker;

  uint64_t IndexOf(PositionView position);
  bool Run(Worker& worker, RetrogradeJob::Task task, std::span<const uint32_t> indexes);
  bool SweepReached();
  void CollectReached(size_t first, size_t end, Array<uint32_t>& found);
  void Pass(RetrogradeJob::Task task);
  void TryPredecessors(Worker& worker, RetrogradeJob::Task task, std::span<const uint32_t> children,
                       bool goes_again);
  void EndRound();
  void Settle(PointMark just, PointMark settled, Array<uint32_t> Worker::* list,
              Array<uint32_t>& all);
  void WidenDistances();
  std::optional<Value> Known(uint64_t index) const;
  int ThreadsFor(size_t points);

  std::unique_ptr<Coordinates> coordinates_;
  ArrayForm form_;
  Budget& budget_;
  std::unique_ptr<ArrayCode> code_;
  std::unique_ptr<Referee> referee_;
  std::optional<Predecessors> predecessors_;
  Array<PointMark> marks_;
  Array<uint8_t> flags_;  // As in RetrogradeJob.
  Array<uint8_t> distance_bytes_;
  CodeArray distances_;
  std::vector<std::unique_ptr<Worker>> workers_;
  Array<uint32_t> won_, lost_;  // In the last round.
  uint64_t round_ = 0;          // The distance of the next positions to be decided.
  std::optional<Position> counterexample_;
  Position recent_position_;
  uint64_t recent_index_ = 0;
};

}  // namespace zermelo
