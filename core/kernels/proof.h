// The lower levels of a search for who wins: it answers one position if that takes little work, and
// otherwise gives its moves in order, and leaves what it has proved in the table.
//
// Such a search asks one of two questions of a position: does the mover win, or, does the mover at
// least draw? A move is settled once the table, the rules or a search has answered that for it, and
// is open until then. One that succeeds answers the position at once, and so does the last to fail.
//
// Before it searches a position's open moves, it looks up to two plies ahead. That either settles a
// move or counts the replies that stay open: the fewer they are, the likelier the move is to
// succeed, and the cheaper to prove. What it has seen stays on a stack, as a tree of open moves, so
// the moves of a position are made only once. Codes are those of CodeView, and 0 is no answer.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/byte_sums.h"
#include "core/kernels/kernel.h"
#include "core/kernels/table_view.h"

namespace zermelo {

struct ProofJob {
  static constexpr Kernel kKernel = Kernel::kProof;
  static constexpr size_t kMostNodes = 8192;
  static constexpr size_t kMostWords = 16384;
  static constexpr size_t kMostMoves = 512;  // Of one position.

  enum class Stage : uint8_t { kNew, kListed, kPrepared, kWonAtOnce };

  // A position, and the move that leads to it.
  struct Node {
    uint64_t prepared;  // For the table, once its parent is Stage::kPrepared.
    float rank;         // The least is tried first.
    uint32_t best;      // Its code if it had only the moves that have failed.
    uint16_t start;     // In `words`.
    uint16_t size;
    uint16_t index;     // Among its parent's moves.
    uint16_t children;  // In `nodes`: its open moves.
    uint16_t open;
    Stage stage;
    bool again;
  };

  struct Counts {
    uint64_t positions;
    uint64_t moves;
    uint64_t probes;
    uint64_t stores;
    uint64_t failures;  // Positions at which every move failed.
  };

  template <typename Rules>
  void Run(Rules& rules) {
    counts = {};
    is_stopped_ = is_ranked = false;
    used_ = {1, root_size};
    nodes[0] = {0, 0, 0, 0, static_cast<uint16_t>(root_size), 0, 0, 0, Stage::kNew, false};
    answer = Solve(rules, nodes[0], needs_win, height, false);
  }

  Node* nodes = nullptr;      // Room for kMostNodes. The first is the root.
  uint64_t* words = nullptr;  // Room for kMostWords, from the root's, which Result must not end.
  size_t root_size = 0;
  bool needs_win = false;
  bool keeps_turn = false;
  CodeView table;

  size_t depth = 0;  // 1 counts replies, and 2 leaves out those that hand over a win at once.
  bool backwards = false;
  const ByteSums* weights = nullptr;

  // It stops at these.
  size_t height = 0;
  uint64_t most_positions = 0;
  size_t most_made = 0;

  size_t made = 0;  // Entries of the table. Run only adds to it.
  Counts counts{};
  uint32_t answer = 0;
  bool is_ranked = false;  // Without an answer: whether the root's open moves can be used.

 private:
  // By then, the entry of a move is likely to have arrived from memory.
  static constexpr size_t kProbeLag = 7;

  enum class Verdict : uint8_t { kOpen, kFails, kSucceeds };

  struct Used {
    size_t nodes;
    size_t words;
  };

  template <typename Rules>
  Packed KeyOf(Rules& rules, const Node& node) const {
    return {words + node.start, rules.words() != 0 ? rules.words() : node.size};
  }

  static Verdict Judge(uint32_t worth, bool must_win) {
    if (worth >= CodeView::kDecided) return worth % 2 == 0 ? Verdict::kSucceeds : Verdict::kFails;
    if (must_win) return (worth & CodeView::kNoWin) != 0 ? Verdict::kFails : Verdict::kOpen;
    return (worth & CodeView::kNoLoss) != 0 ? Verdict::kSucceeds : Verdict::kOpen;
  }

  // The code of a position where a move that is worth this has succeeded.
  static uint32_t Cut(uint32_t worth) {
    return worth < CodeView::kDecided ? CodeView::kNoLoss : worth;
  }

  // Takes `code_of(child)` for each open move, and drops those that fail.
  template <typename CodeOf>
  [[gnu::always_inline]] uint32_t SettleMoves(Node& node, bool must_win, CodeOf code_of) {
    Node* const first = nodes + node.children;
    Node* const end = first + node.open;
    Node* kept = first;
    for (Node* child = first; child != end; ++child) {
      if (const uint32_t code = code_of(*child, kept == first && child + 1 == end); code != 0) {
        const uint32_t worth = CodeView::OfMove(code, child->again);
        const Verdict verdict = Judge(worth, must_win);
        if (verdict == Verdict::kSucceeds) return Cut(worth);
        if (verdict == Verdict::kFails) {
          node.best = CodeView::BestOfFailures(node.best, worth);
          continue;
        }
      }
      if (kept != child) *kept = *child;
      ++kept;
    }
    node.open = static_cast<uint16_t>(kept - first);
    if (kept != first) return 0;
    ++counts.failures;
    return node.best;
  }

  // If it `is_stale`, the table may have learnt more of its moves since they were probed.
  template <typename Rules>
  [[gnu::noinline]] uint32_t Solve(Rules& rules, Node& node, bool must_win, size_t plies,
                                   bool is_stale) {
    if (const uint32_t code = Deepen(rules, node, must_win, depth, is_stale);
        code != 0 || is_stopped_)
      return code;
    if (node.open > 1) Rank(rules, node);
    is_ranked = true;
    for (bool is_first = true; node.open > 0; is_first = false) {
      is_stopped_ = plies == 0 || counts.positions >= most_positions;
      if (is_stopped_) return 0;
      Node& child = TakeBest(node);
      uint32_t worth = is_first ? 0 : CodeView::OfMove(Find(rules, child), child.again);
      if (Judge(worth, must_win) == Verdict::kOpen) {
        const Used used = used_;
        const uint64_t before = counts.positions;
        const uint32_t code = Solve(rules, child, child.again == must_win, plies - 1, !is_first);
        if (is_stopped_ || !Store(rules, child, code, counts.positions - before)) return 0;
        used_ = used;
        worth = CodeView::OfMove(code, child.again);
      }
      if (Judge(worth, must_win) == Verdict::kSucceeds) return Cut(worth);
      node.best = CodeView::BestOfFailures(node.best, worth);
      --node.open;
    }
    ++counts.failures;
    return node.best;
  }

  // Makes the moves of the node, and those of what lies up to `plies` below it.
  template <typename Rules>
  [[gnu::noinline]] uint32_t Deepen(Rules& rules, Node& node, bool must_win, size_t plies,
                                    bool is_stale) {
    // The table is cheaper to ask than the rules, unless they can fill the wait for memory.
    const bool probes_first = plies == depth || depth == 1;
    uint32_t code = 0;
    if (node.stage == Stage::kNew) code = Expand(rules, node, must_win, probes_first);
    if (code != 0 || is_stopped_) return code;
    if (node.stage == Stage::kListed) {
      is_stale = probes_first;
      if (!Prepare(rules, node)) return 0;
    }
    if (is_stale) code = Probe(rules, node, must_win, 0);
    if (code != 0 || plies == 0) return code;
    code = SettleMoves(node, must_win, [&](Node& child, bool is_alone) -> uint32_t {
      if (is_stopped_ || (is_alone && plies == depth)) return 0;  // It will be searched anyway.
      const Used used = used_;
      const bool child_must_win = child.again == must_win;
      const uint32_t found = plies == 1 ? Expand(rules, child, child_must_win, depth == 1)
                                        : Deepen(rules, child, child_must_win, plies - 1, false);
      if (found == 0 || !Store(rules, child, found, 1)) return 0;
      used_ = used;
      return found;
    });
    return code != 0 || probes_first || is_stopped_ ? code : Probe(rules, node, must_win, 0);
  }

  // The only calls of the rules' moves and results, so that they are compiled once.
  template <typename Rules>
  [[gnu::noinline]] uint32_t Expand(Rules& rules, Node& node, bool must_win, bool probes) {
    const bool probes_early = probes && !rules.has_symmetry();
    if (const uint32_t cut = List(rules, node, must_win, probes_early); cut != 0 || is_stopped_)
      return cut;
    if (node.open == 0) return CodeView::OfOutcome(rules.Stuck(KeyOf(rules, node)));
    node.stage = probes_early ? Stage::kPrepared : Stage::kListed;
    if (probes) {
      if (!probes_early && !Prepare(rules, node)) return 0;
      const size_t probed = probes_early && node.open > kProbeLag ? node.open - kProbeLag : 0;
      if (const uint32_t code = Probe(rules, node, must_win, probed); code != 0) return code;
    }
    if (!rules.has_result()) return 0;
    const uint32_t code = SettleMoves(node, must_win, [&](const Node& child, bool /*is_alone*/) {
      int64_t outcome = 0;
      return rules.Result(KeyOf(rules, child), outcome) ? CodeView::OfOutcome(outcome) : 0;
    });
    if (code == CodeView::kDecided + 2) node.stage = Stage::kWonAtOnce;
    return code;
  }

  // If it `probes`, it leaves the codes of all but the last few moves in their `best`, and makes no
  // more once one has succeeded.
  template <typename Rules>
  [[gnu::always_inline]] uint32_t List(Rules& rules, Node& node, bool must_win, bool probes) {
    const Packed from = KeyOf(rules, node);
    const uint64_t turn = from.words[0] & 1;
    const uint64_t mask = keeps_turn ? ~uint64_t{0} : ~uint64_t{1};
    Node* const children = nodes + used_.nodes;
    uint64_t* const stack = words;
    const size_t most =
        kMostNodes - used_.nodes < kMostMoves ? kMostNodes - used_.nodes : kMostMoves;
    size_t count = 0;
    size_t start = used_.words;
    uint32_t cut = 0;
    rules.Moves(from, [&](Packed target, int64_t /*points*/) {
      const size_t size = rules.words() != 0 ? rules.words() : target.size;
      if (count == most || start + size > kMostWords) [[unlikely]] {
        is_stopped_ = true;
        return false;
      }
      stack[start] = target.words[0] & mask;
      if (size > 1) stack[start + 1] = target.words[1];
      for (size_t i = 2; i < size; ++i) stack[start + i] = target.words[i];
      Node& child = children[count];
      child.start = static_cast<uint16_t>(start);
      if (rules.words() == 0) child.size = static_cast<uint16_t>(size);
      child.index = static_cast<uint16_t>(count++);
      child.stage = Stage::kNew;
      child.again = (target.words[0] & 1) == turn;
      start += size;
      if (!probes) return true;
      child.prepared = table.Prepare({stack + start - size, size});
      if (count <= kProbeLag) return true;
      Node& earlier = children[count - 1 - kProbeLag];
      earlier.best = Find(rules, earlier);
      const uint32_t worth = CodeView::OfMove(earlier.best, earlier.again);
      if (Judge(worth, must_win) == Verdict::kSucceeds) cut = Cut(worth);
      return cut == 0;
    });
    node.best = 0;
    node.children = static_cast<uint16_t>(used_.nodes);
    node.open = static_cast<uint16_t>(count);
    used_ = {used_.nodes + count, start};
    ++counts.positions;
    counts.moves += count;
    return cut;
  }

  // Makes keys of the targets, and starts loading their entries. Returns false if it has to stop.
  template <typename Rules>
  [[gnu::noinline]] bool Prepare(Rules& rules, Node& node) {
    node.stage = Stage::kPrepared;
    for (size_t i = 0; i < node.open; ++i) {
      Node& child = nodes[node.children + i];
      if (rules.has_symmetry()) {
        const Packed key = rules.Canonical(KeyOf(rules, child));
        is_stopped_ = used_.words + key.size > kMostWords;
        if (is_stopped_) return false;
        child.start = static_cast<uint16_t>(used_.words);
        child.size = static_cast<uint16_t>(key.size);
        for (size_t word = 0; word < key.size; ++word) words[used_.words++] = key.words[word];
      }
      child.prepared = table.Prepare(KeyOf(rules, child));
    }
    return true;
  }

  // List has `probed` that many already.
  template <typename Rules>
  [[gnu::noinline]] uint32_t Probe(Rules& rules, Node& node, bool must_win, size_t probed) {
    return SettleMoves(node, must_win, [&](const Node& child, bool /*is_alone*/) {
      return child.index < probed ? child.best : Find(rules, child);
    });
  }

  template <typename Rules>
  [[gnu::always_inline]] uint32_t Find(Rules& rules, const Node& node) {
    ++counts.probes;
    return table.Find(KeyOf(rules, node), node.prepared);
  }

  // A winner follows the table's proofs, so it stops rather than lose one. But a win that the other
  // player has handed over, by a move that ends the game, needs none.
  template <typename Rules>
  [[gnu::always_inline]] bool Store(Rules& rules, const Node& node, uint32_t code,
                                    uint64_t positions) {
    if (node.stage == Stage::kWonAtOnce && !node.again) return true;
    ++counts.stores;
    is_stopped_ =
        made >= most_made || !Tighten(rules, node, code, 64 - __builtin_clzll(positions | 1));
    return !is_stopped_;
  }
  template <typename Rules>
  [[gnu::noinline]] bool Tighten(Rules& rules, const Node& node, uint32_t code, int work) {
    return table.Tighten(KeyOf(rules, node), node.prepared, code, work, made);
  }

  template <typename Rules>
  [[gnu::always_inline]] void Rank(Rules& rules, const Node& node) {
    constexpr float kReply = 8 * kMostMoves;  // More than a tie can make up.
    for (size_t i = 0; i < node.open; ++i) {
      Node& child = nodes[node.children + i];
      auto tie = static_cast<float>(backwards ? -child.index : child.index);
      if (weights != nullptr) {
        tie = weights->Of(KeyOf(rules, child)) * kMostMoves * (child.again ? -1.0F : 1.0F);
      }
      child.rank = tie + (depth == 0 || child.again ? 0 : kReply * static_cast<float>(child.open));
    }
  }

  // Moves it to the end of the open moves.
  Node& TakeBest(const Node& node) const {
    Node* const first = nodes + node.children;
    Node* const last = first + node.open - 1;
    if (first == last) return *last;
    Node* best = last;
    for (Node* child = first; child != last; ++child)
      best = child->rank < best->rank ? child : best;
    const Node taken = *best;
    *best = *last;
    return *last = taken;
  }

  Used used_{};
  bool is_stopped_ = false;
};

}  // namespace zermelo
