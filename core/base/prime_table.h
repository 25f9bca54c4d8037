#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "core/base/array.h"
#include "core/base/budget.h"
#include "core/base/word_index.h"

namespace zermelo {

// The dear primality tests that the threads of one search have made or are making, so that none is
// made twice. Thread-safe.
class PrimeTable {
 public:
  enum class State : uint8_t { kComposite, kProbablePrime, kBeingTested };
  struct Entry {
    WordIndex::Id id;
    State state;
  };

  // The one in use under `budget` or an ancestor, or else a new one that is charged to `budget`.
  static std::shared_ptr<PrimeTable> For(Budget& budget);

  explicit PrimeTable(Budget& budget);

  // Tests the number unless some thread has begun to. It must suit PassesBailliePsw.
  Entry Test(Words limbs);
  State StateOf(WordIndex::Id id);
  // Waits for the test to end.
  State Await(WordIndex::Id id);

 private:
  std::mutex mutex_;
  std::condition_variable tested_;
  WordIndex numbers_;
  Array<State> states_;
};

}  // namespace zermelo
