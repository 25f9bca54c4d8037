#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>

#include "core/engines/graph/bulk_expander.h"
#include "core/engines/minimax/value_scale.h"

namespace zermelo {

// The work of expanding a position of this size. A small one's is 1.
inline uint64_t WorkOfPosition(size_t words) { return 1 + words / 8; }

// The explored part of a game, which may have no end. Each position has what either player is sure
// to get from it, even if all that is unexplored goes against that player. Those bounds are always
// true, and only ever tighten. If a call throws, the graph is still whole. Not thread-safe.
class BoundsGraph {
 public:
  using Id = WordIndex::Id;

  enum class State : uint8_t {
    kUnasked,
    kOpen,  // The game is not over, but the moves are not listed.
    kExpanded,
    kEnding,
    kUnknown,  // The rules say so.
    kFailed,   // The rules do.
  };

  struct Node {
    bool is_frontier() const { return state <= State::kOpen; }

    std::array<Worth, 2> sure = {kWorst, kWorst};  // For each turn.
    size_t first_move = 0;
    uint32_t move_count = 0;
    State state = State::kUnasked;
    uint8_t turn = 0;       // Once it is expanded.
    bool is_final = false;  // No more exploring can tighten its bounds.
  };

  // A move, from the view of its maker.
  struct Option {
    Id target;
    Worth gain;
  };

  // `expander` must keep the turn.
  BoundsGraph(std::unique_ptr<Expander> expander, Goal goal);

  std::optional<Id> Find(PositionView position);
  Id Add(PositionView position);
  // The moves of the position itself, and not of its canonical form. The game must not be over.
  ChargedVector<Option> OptionsAt(PositionView position);

  // For a frontier position: the first finds only whether the game is over. A failure of the rules
  // is not thrown, but makes the position kFailed.
  void Probe(Id id);
  void Expand(Id id);
  // As Expand, on all the threads. It stops at a failure.
  void ExpandAll(std::span<const Id> ids);
  // Throws the Error of a position that is kFailed.
  void Refail(Id id);

  void Raise(Id id, int player, Worth sure) {
    Worth& known = nodes_[id].sure[player];
    known = scale_.Max(known, sure);
  }
  // Raises an expanded position's bounds to what those of its moves give.
  void BackUp(Id id);
  void MarkFinal(Id id) { nodes_[id].is_final = true; }

  // Whether the bounds say all that the goal asks.
  bool IsDecided(Id id) const { return Grade(nodes_[id].sure[0]) == -Grade(nodes_[id].sure[1]); }
  bool IsSettled(Id id) const { return nodes_[id].is_final || IsDecided(id); }
  // REQUIRES: IsDecided. `turn` is the position's.
  Value ValueOf(Id id, int turn) const;

  // The least and the most that a move may be worth to its maker, who has this turn.
  Worth Lower(const Option& move, int turn) {
    return scale_.Before(nodes_[move.target].sure[turn], move.gain);
  }
  Worth Upper(const Option& move, int turn) {
    return scale_.Before(-nodes_[move.target].sure[1 - turn], move.gain);
  }
  // Whether the move may yet prove to give more than its maker is sure of.
  bool Matters(Id id, size_t move);

  const Node& operator[](Id id) const { return nodes_[id]; }
  Id size() const { return static_cast<Id>(nodes_.size()); }
  PositionView key(Id id) const { return index_[id]; }
  // The places of a position's moves.
  auto moves(Id id) const {
    const Node& node = nodes_[id];
    return std::views::iota(node.first_move, node.first_move + node.move_count);
  }
  Id target(size_t move) const { return targets_[move]; }
  // What the move adds to this player's lead.
  Worth gain(size_t move, int player) const {
    if (!scale_.is_scored()) return 0;
    return player == 0 ? leads_[move] : -leads_[move];
  }

  // Whether the goal tells apart all values, and not just wins, draws and losses.
  bool is_exact() const { return is_exact_; }
  ValueScale& scale() { return scale_; }
  Expander& expander() const { return *expander_; }
  Budget& budget() const { return expander_->budget(); }

  // In positions expanded, or gone through again.
  uint64_t work() const { return work_; }
  void AddWork() {
    budget().Poll();
    ++work_;
  }
  // Roughly.
  size_t bytes() const;

 private:
  Worth Grade(Worth worth) const { return is_exact_ ? worth : SignOfWorth(worth); }
  template <typename Ask>
  void AskRules(Id id, Ask ask);
  void SetEnding(Id id, int turn, const Integer& outcome);
  void SetUnknown(Id id);
  void SetOpen(Id id);
  void AddMove(Id target, const Integer& lead);
  void SetMoves(Id id, int turn, size_t first);
  void Take(const Expansions& batch);

  std::unique_ptr<Expander> expander_;
  std::optional<BulkExpander> bulk_;
  ValueScale scale_;
  bool is_exact_;
  WordIndex index_;
  Array<Node> nodes_;  // After a throw, the index may hold more.
  Array<Id> targets_;
  Array<Worth> leads_;
  MoveList listed_;
  Position asked_;
  uint64_t work_ = 0;
  size_t key_words_ = 0;
};

}  // namespace zermelo
