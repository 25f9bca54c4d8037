#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/engines/sums/sum_theory.h"

namespace zermelo {

// Finds who wins a sum by searching over the values of its parts, as far as their theory leaves
// that open. It remembers what it finds, even if a call throws. Not thread-safe.
class SumSearch {
 public:
  // Both must outlive it.
  SumSearch(SumTheory& theory, WorkLimit& work);

  // `sum` must be simplified, as for the next.
  bool MoverWins(const Summands& sum, int turn);
  // If that takes no search.
  std::optional<bool> LookUp(const Summands& sum, int turn);

 private:
  // A sum whose moves are yet to be tried. They lie in untried_ from `first` on, the best last,
  // each as its parts and then their number. The sum itself lies so just before them.
  struct Frame {
    size_t first;
    int turn;
  };
  // A move of the sum being entered that needs a search. What it leaves lies in listed_.
  struct Open {
    double promise;
    double tie_break;
    size_t first;
    size_t size;
  };

  Position KeyOf(const Summands& sum, int turn) const;
  void Put(std::span<const PartValue> sum);
  Summands Take();
  bool Enter(const Summands& sum, int turn);
  void Leave(bool wins);

  SumTheory& theory_;
  WorkLimit& work_;
  WordIndex index_;
  Array<bool> wins_;
  Array<Frame> frames_;
  Array<PartValue> untried_;
  Array<PartValue> listed_;
  Array<Open> open_;
};

}  // namespace zermelo
