#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/array.h"
#include "core/rules/runtime/regex/pattern.h"

namespace zermelo::rules {

// Finds the matches of a pattern in a string, from left to right.
class Matcher {
 public:
  enum class Reach : uint8_t { kAnywhere, kAtStart, kWhole };

  // `start` and `end` are Python's pos and endpos, or kUnset.
  Matcher(Runtime& runtime, Word pattern, Word text, Word start = kUnset, Word end = kUnset);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  // Gives a kMatch, or None, after which it must not be called again.
  Word Next(Reach reach = Reach::kAnywhere);

  TextSpan text() const { return text_; }

 private:
  // What to do when a step fails: go on from `step` at `at`, and later at each place down to
  // `least`. If `step` is negative, put the number `at` back in register ~step.
  struct Retreat {
    int32_t step, at, least;
  };

  // Gives where the steps end in the text, or else -1, with the stack and registers as they were.
  int Run(int step, int at);
  // Takes one step, and says whether it held.
  bool Advance(int& step, int& at);
  bool Takes(int step, int at) const;
  bool IsAtAnchor(int anchor, int at) const;
  bool TakeReference(RegexStep reference, int& at) const;
  int ChooseRound(int step, int at);
  bool Look(int step, int at);

  void Push(Retreat retreat);
  int Get(int index) const { return static_cast<int>(SmallValue(registers_[index])); }
  void Set(int index, int number);

  Runtime& runtime_;
  const Word* steps_;
  TextSpan text_;  // Up to the end.
  int start_;
  int barred_end_ = -1;  // Where the last match was, if it was empty.
  Reach reach_ = Reach::kAnywhere;
  std::span<Word> match_;  // The items of the next kMatch.
  // The marks, which are the end of `match_`; then for each loop, how many rounds it has begun, and
  // where it began the last that it could have skipped.
  std::span<Word> registers_;
  int marks_;
  std::array<Retreat, 64> first_stack_;
  Array<Retreat> large_stack_;
  std::span<Retreat> stack_ = first_stack_;
  size_t depth_ = 0;
};

}  // namespace zermelo::rules
