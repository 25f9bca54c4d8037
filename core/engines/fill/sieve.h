// Finds who wins a heap from which many amounts may be taken, as the sieve of Eratosthenes finds
// primes. Such a game has few losses, so it marks what leads to each and tries no other move.
//
// It works on each range of heaps in which the moves are proved to subtract the same amounts.

#pragma once

#include <cstdint>
#include <vector>

#include "core/base/array.h"
#include "core/game/coordinates.h"

namespace zermelo {

// Not thread-safe.
class Sieve {
 public:
  // `codes` are those of FillWinnersJob, for a box of this one axis, which is not reversed. All
  // must outlive it.
  Sieve(Coordinates& coordinates, const Axis& axis, uint8_t* codes, Budget& budget);

  // Fills from `done`, before which all is filled, towards `end`, and gives how far it came. It
  // stops where nothing is proved, or trying the moves would be quicker.
  uint64_t Fill(uint64_t done, uint64_t end);
  // It does nothing before this index.
  uint64_t next_try() const { return next_try_; }

 private:
  uint64_t FillSome(uint64_t done, uint64_t end);
  bool Prove(uint64_t at);
  void ReadTo(uint64_t end);
  void FillBlock(uint64_t first, uint64_t end);

  Coordinates& coordinates_;
  const Axis& axis_;
  uint8_t* codes_;
  Budget& budget_;
  uint64_t next_try_ = 0;
  uint64_t read_ = 0;        // The rest is of the indexes before this.
  uint64_t plain_from_ = 0;  // From here on there are only wins and losses.
  Array<uint32_t> losses_;
  Array<uint32_t> ranks_;  // How many losses come before each multiple of kRankStep.
  Array<uint8_t> marks_;
  std::vector<int64_t> takes_;
  uint64_t proved_to_ = 0;
  int64_t saved_ = 0;  // Roughly the moves that it has saved, less those of its proofs.
};

}  // namespace zermelo
