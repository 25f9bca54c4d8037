// Expands one position of a search for who wins, and looks up to two plies further.
//
// Such a search asks a question of each position: does the mover win, or, does the mover at least
// draw? A move is settled once the table or the rules answer that for it, and is otherwise open.
// One that answers yes cuts the position off, and no more moves are made. Looking ahead asks the
// same of the target of each open move, which either settles the move or counts the replies that
// stay open. The fewer they are, the likelier the move is to succeed, and the cheaper to prove.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/kernels/kernel.h"
#include "core/kernels/table_view.h"

namespace zermelo {

struct LookAheadJob {
  static constexpr Kernel kKernel = Kernel::kLookAhead;
  static constexpr size_t kMostMoves = 512;
  static constexpr size_t kMostWords = 2048;  // Of all their targets.

  struct Move {
    uint64_t prepared = 0;  // For CodeView::Find.
    uint32_t code = 0;      // Of the target.
    uint16_t start = 0;     // Of the target, in Ply::words.
    uint16_t size = 0;
    uint16_t replies = 0;  // That are open.
    bool again = false;
    bool is_settled = false;
    bool is_news = false;  // Looking ahead found the code, and it is worth a place in the table.
  };

  // A position's moves, and what they have shown so far. Codes are those of CodeView.
  struct Ply {
    Packed Target(const Move& move, size_t width = 0) const {
      return {words.data() + move.start, width != 0 ? width : move.size};
    }

    // Takes in what is known of the move's target. Returns whether that cuts the position off.
    [[gnu::always_inline]] bool Apply(Move& move, uint32_t code) {
      move.code = code;
      if (code == 0) return false;
      uint32_t worth = code;
      bool succeeds = false;
      if (code >= CodeView::kDecided) {
        worth = (move.again ? code : code ^ 1) + 2;
        succeeds = worth % 2 == 0;
      } else {
        if (!move.again && code != CodeView::kDrawn) worth ^= CodeView::kDrawn;
        if ((worth & (needs_win ? CodeView::kNoWin : CodeView::kNoLoss)) == 0) return false;
        succeeds = !needs_win;
        if (succeeds) worth = CodeView::kNoLoss;
      }
      move.is_settled = true;
      ++settled;
      if (succeeds) {
        cut = worth;
      } else if (worth < CodeView::kDecided) {
        unwon |= worth;
      } else if (worth > slowest_loss) {
        slowest_loss = worth;
      }
      return succeeds;
    }

    // The position's code if it had only the settled moves, or 0 if there are none.
    uint32_t Best() const {
      if (cut != 0) return cut;
      return unwon != 0 ? unwon : slowest_loss;
    }
    bool IsAnswered() const { return !overflows && (cut != 0 || settled == count); }

    size_t count;
    size_t settled;
    size_t used_words;
    uint32_t cut;  // Or how it ends, if there is no move.
    uint32_t unwon;
    uint32_t slowest_loss;
    bool needs_win;
    bool overflows;  // It has too many moves, and says nothing.
    std::array<Move, kMostMoves> moves;
    std::array<uint64_t, kMostWords> words;
  };

  struct Counts {
    uint64_t positions;  // Expanded, the last ply of two apart.
    uint64_t moves;
    uint64_t probes;
    uint64_t failures;  // Targets at which every reply failed.
  };

  template <typename Rules>
  void Run(Rules& rules) {
    counts = {};
    Expand(rules, 0, key, needs_win);
  }

  Packed key{};  // Rules::Result must give nothing for it.
  bool needs_win = false;
  bool keeps_turn = false;
  // 1 counts replies, and 2 leaves out those that hand over a win at once.
  size_t depth = 0;
  CodeView table;

  Counts counts{};
  std::array<Ply, 3> plies{};  // The first is the answer.

 private:
  // By then, the entry of a move is likely to have arrived from memory.
  static constexpr size_t kProbeLag = 4;

  static uint32_t CodeOf(int64_t outcome) {
    if (outcome == 0) return CodeView::kDrawn;
    return outcome > 0 ? CodeView::kDecided : CodeView::kDecided + 1;
  }

  // It calls itself, so that the rules are compiled only once.
  template <typename Rules>
  [[gnu::noinline]] void Expand(Rules& rules, size_t level, Packed from, bool must_win) {
    Ply& ply = plies[level];
    ply.settled = ply.cut = ply.unwon = ply.slowest_loss = 0;
    ply.needs_win = must_win;
    // The table is cheaper to ask than the rules, unless they can fill the wait for memory.
    const bool probes_first = level == 0 || depth == 1;
    size_t probed = List(rules, ply, from, probes_first && !rules.has_symmetry());
    counts.moves += ply.count;
    if (level < 2) ++counts.positions;
    if (ply.cut != 0 || ply.overflows) return;
    if (ply.count == 0) {
      if (level < 2) ply.cut = CodeOf(rules.Stuck(from));
      return;
    }
    if (rules.has_symmetry() && level < 2 && !Canonicalize(rules, ply)) return;
    if (probes_first && Probe(ply, probed, rules.words())) return;
    if (rules.has_result() && AskResults(rules, ply)) return;
    if (level == 2) return;
    for (size_t i = 0; !probes_first && i < ply.count; ++i) Prepare(ply, i, rules.words());
    if (level < depth && LookFurther(rules, level)) return;
    if (!probes_first) Probe(ply, 0, rules.words());
  }

  // If it `probes`, it stops at a move that cuts off. Gives how many moves it has probed.
  template <typename Rules>
  [[gnu::always_inline]] size_t List(Rules& rules, Ply& ply, Packed from, bool probes) {
    const size_t width = rules.words();
    const uint64_t turn = from.words[0] & 1;
    const uint64_t mask = keeps_turn ? ~uint64_t{0} : ~uint64_t{1};
    size_t count = 0;
    size_t used = 0;
    ply.overflows = false;
    rules.Moves(from, [&](Packed target, int64_t /*points*/) {
      const size_t size = width != 0 ? width : target.size;
      if (count == kMostMoves || used + size > kMostWords) {
        ply.overflows = true;
        return false;
      }
      ply.words[used] = target.words[0] & mask;
      for (size_t i = 1; i < size; ++i) ply.words[used + i] = target.words[i];
      ply.moves[count++] = {.start = static_cast<uint16_t>(used),
                            .size = static_cast<uint16_t>(size),
                            .again = (target.words[0] & 1) == turn};
      used += size;
      if (!probes) return true;
      Prepare(ply, count - 1, width);
      return count <= kProbeLag || !ProbeOne(ply, count - 1 - kProbeLag, width);
    });
    ply.count = count;
    ply.used_words = used;
    const size_t probed = probes && count > kProbeLag ? count - kProbeLag : 0;
    counts.probes += probed;
    return probed;
  }

  // Returns false if the targets no longer fit.
  template <typename Rules>
  [[gnu::always_inline]] bool Canonicalize(Rules& rules, Ply& ply) {
    for (size_t i = 0; i < ply.count; ++i) {
      Move& move = ply.moves[i];
      const Packed merged = rules.Canonical(ply.Target(move, rules.words()));
      if (merged.size > move.size) {
        ply.overflows = ply.used_words + merged.size > kMostWords;
        if (ply.overflows) return false;
        move.start = static_cast<uint16_t>(ply.used_words);
        ply.used_words += merged.size;
      }
      move.size = static_cast<uint16_t>(merged.size);
      for (size_t word = 0; word < merged.size; ++word) {
        ply.words[move.start + word] = merged.words[word];
      }
      Prepare(ply, i, rules.words());
    }
    return true;
  }

  [[gnu::always_inline]] void Prepare(Ply& ply, size_t i, size_t width) const {
    ply.moves[i].prepared = table.Prepare(ply.Target(ply.moves[i], width));
  }

  // The rest return whether the position is cut off.

  [[gnu::always_inline]] bool ProbeOne(Ply& ply, size_t i, size_t width) const {
    Move& move = ply.moves[i];
    return ply.Apply(move, table.Find(ply.Target(move, width), move.prepared));
  }

  [[gnu::always_inline]] bool Probe(Ply& ply, size_t first, size_t width) {
    for (size_t i = first; i < ply.count; ++i) {
      if (ply.moves[i].is_settled) continue;
      ++counts.probes;
      if (ProbeOne(ply, i, width)) return true;
    }
    return false;
  }

  // The game is not over at a target that the table holds open.
  template <typename Rules>
  [[gnu::always_inline]] static bool AskResults(Rules& rules, Ply& ply) {
    for (size_t i = 0; i < ply.count; ++i) {
      Move& move = ply.moves[i];
      int64_t outcome = 0;
      if (move.code == 0 && rules.Result(ply.Target(move, rules.words()), outcome) &&
          ply.Apply(move, CodeOf(outcome))) {
        return true;
      }
    }
    return false;
  }

  // A winner follows the table's proofs, and may lack only the last, of a win in one ply that the
  // other player has handed over. So only such wins may go unrecorded.
  template <typename Rules>
  [[gnu::always_inline]] bool LookFurther(Rules& rules, size_t level) {
    constexpr uint32_t kWinInOne = CodeView::kDecided + 2;
    Ply& ply = plies[level];
    const Ply& next = plies[level + 1];
    for (size_t i = 0; i < ply.count; ++i) {
      Move& move = ply.moves[i];
      if (level == 0 && ply.settled + 1 == ply.count) break;  // There is nothing to order.
      if (move.is_settled || (level == 1 && move.again)) continue;
      Expand(rules, level + 1, ply.Target(move, rules.words()), move.again == ply.needs_win);
      move.replies = static_cast<uint16_t>(next.count - next.settled);
      if (level == 0 ? !next.IsAnswered() : next.cut == 0) continue;
      if (next.cut == 0) ++counts.failures;
      move.is_news = move.again || next.Best() != kWinInOne;
      if (ply.Apply(move, next.Best())) return true;
    }
    return false;
  }
};

}  // namespace zermelo
