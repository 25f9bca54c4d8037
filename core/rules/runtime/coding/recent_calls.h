#pragma once

#include <array>
#include <cstddef>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// A small table in front of a cached function, which spares it the matching of its arguments and
// the decoding of its result. It is for permanent functions, which are pure, with at most two short
// arguments, and for results in which nothing can change. Those are kept as permanent values.
class RecentCalls {
 public:
  // An argument that is not given is kUnset, and so is a result that is not known.
  Word Find(Word function, Word a, Word b) const;
  void Keep(Word function, Word a, Word b, Word result);

 private:
  struct Call {
    Word function = kUnset;
    Word a = kUnset;
    Word b = kUnset;
    Word result = kUnset;
  };

  static constexpr int kCallsLog2 = 9;
  static constexpr size_t kStoreWords = 4096;

  static size_t IndexOf(const Call& call);
  // Gives kUnset if the value can change, or there is no room.
  Word Stored(Word value, int depth);

  std::array<Call, size_t{1} << kCallsLog2> calls_{};
  std::array<Word, kStoreWords> store_{};  // Of objects, which stay as long as the table.
  size_t stored_words_ = 0;
};

// A routine, for the table of the runtime, in which Recall looks. It gives the result.
Word Remember(Runtime& runtime, Word function, Word a, Word b, Word result);

}  // namespace zermelo::rules
