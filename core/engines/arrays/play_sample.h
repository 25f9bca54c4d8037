#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/array.h"
#include "core/base/random.h"
#include "core/game/game.h"
#include "core/game/move_list.h"

namespace zermelo {

// Some positions that play reaches, and moves between them, from which an array is laid out. It is
// seeded, and no failure of the rules leaves it. Not thread-safe.
class PlaySample {
 public:
  // Places among the positions.
  struct Edge {
    uint32_t from;
    uint32_t to;
  };

  // For a sum, `rules` is the game of one part. Both must outlive this.
  PlaySample(const Game& rules, Budget& budget);

  void AddStart(PositionView start);
  // Plays games from the starts, until about this many more moves have been made.
  void Play(uint64_t moves);
  // Adds a position that play reaches, with its moves. Returns false if the rules fail there.
  bool AddMovesOf(PositionView position, size_t kept_first = 4096);

  const MoveList& positions() const { return positions_; }
  const ChargedVector<Edge>& moves() const { return moves_; }
  // Whether `result` ends the game at the position with this place.
  bool is_ending(size_t place) const { return place < endings_.size() && endings_[place] != 0; }
  // From positions to their canonical forms.
  const ChargedVector<Edge>& merges() const { return merges_; }

  // Positions grow so large that no array could number them.
  bool has_outgrown() const { return has_outgrown_; }
  // Whether every game of the last Play came to its end.
  bool have_games_ended() const { return have_games_ended_; }
  size_t longest_game() const { return longest_game_; }
  double moves_each() const {
    return static_cast<double>(made_) / static_cast<double>(std::max<uint64_t>(asked_, 1));
  }
  // The greatest size of a move's points or of an outcome.
  double most_points() const { return most_points_; }

 private:
  enum class Choice { kRandom, kFirst, kLast };

  uint32_t Add(PositionView position);
  bool PlayGame(uint32_t start, Choice choice, uint64_t moves, Referee& referee);
  bool Expand(uint32_t place, size_t kept_first, Referee& referee);
  void NoteEndings(Referee& referee);
  void NotePoints(const Integer& points);

  const Game& rules_;
  Traits traits_;
  Budget& budget_;
  Random random_{0};
  MoveList positions_;
  ChargedVector<Edge> moves_;
  ChargedVector<Edge> merges_;
  Array<uint8_t> endings_;
  std::vector<uint32_t> starts_;

  size_t most_words_ = 0;
  bool has_outgrown_ = false;
  bool have_games_ended_ = false;
  size_t longest_game_ = 0;
  uint64_t asked_ = 0;
  uint64_t made_ = 0;
  double most_points_ = 0;
};

}  // namespace zermelo
