// Regular expressions, compiled to steps for a Matcher.

#pragma once

#include <cstdint>

#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

// It is kept as a Word that looks like an int. Each offset counts from the step that holds it.
struct RegexStep {
  enum Kind : uint8_t {
    // Each of these two takes a character, and is followed by `a` members.
    kCharacter,  // `b` is its code.
    kSet,        // `b` has SetOptions.
    // The members of a set.
    kRange,     // The codes from `a` to `b`.
    kCategory,  // `a` is the letter of an escape such as \d.

    kAnchor,     // `a` is the letter of \A, \Z, \b or \B; ^ or $; or < or > for the ends of a line.
    kMark,       // Mark `a` is here. Group g lies between marks 2g and 2g + 1.
    kReference,  // The text of group `a`, in any case if `b` is set.
    kEither,     // Goes on, and if that fails, goes to offset `b`.
    kJump,       // To offset `b`.
    kRun,        // From `a` to `b` characters that the next step takes, the most first.
    kEnterLoop,  // Loop `a` has had no rounds.
    // Each of these two starts a round of loop `a`, or leaves for offset `b`. A kRounds follows.
    kGreedyLoop,
    kLazyLoop,
    kRounds,  // From `a` to `b`.
    // Each of these two tries the next steps `a` characters back, and then goes to offset `b`.
    kLook,
    kLookNot,
    kEndLook,
    kEnd,
  };
  enum SetOption : uint8_t { kNegated = 1, kAnyCase = 2 };
  static constexpr int kEndless = (1 << 27) - 1;

  static RegexStep In(Word word) {
    return {static_cast<Kind>(word >> 1 & 127), static_cast<int>(word >> 8 & kEndless),
            static_cast<int>(static_cast<int64_t>(word) >> 36)};
  }

  Kind kind;
  int a;  // From 0 to kEndless.
  int b;  // No further from 0 than that.
};

constexpr Word StepWord(RegexStep::Kind kind, int64_t a = 0, int64_t b = 0) {
  return Small(kind) | static_cast<Word>(a) << 8 | static_cast<Word>(b) << 36;
}

// The items of a kPattern, which never change.
struct Pattern {
  Word source;
  Word groups;  // How many, without group 0.
  Word loops;   // How many.
  Word names;   // A list of the names of groups, each followed by its number.
  Word steps;   // A list.
};

inline const Pattern& PatternOf(Word pattern) {
  return *reinterpret_cast<const Pattern*>(ObjectOf(pattern).items);
}

// re.compile. `flags` may be kUnset. It only allocates from the heap, so it needs no cache.
Word CompilePattern(Runtime& runtime, Word source, Word flags);

// What patterns and templates share. Each reads what follows a backslash, or takes nothing and
// gives -1.

// The code of a character that is written as \n and the like, or in octal. Unless `is_in_set`, one
// or two digits that do not start with 0 are left, since they name a group.
int64_t TakeEscapedCode(TextScanner& in, bool is_in_set);
int64_t TakeGroupNumber(TextScanner& in);

}  // namespace zermelo::rules
