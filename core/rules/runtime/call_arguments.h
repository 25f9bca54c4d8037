// The arguments of a call at run time, and how they are matched with what its callee takes.

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "core/rules/ir/parameters.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// It only points at the arguments, so they must be read before any of the rules' code runs.
struct CallArguments {
  // Of those that have no names.
  size_t count() const { return positional.size() + (self == kUnset ? 0 : 1); }
  Word operator[](size_t i) const {
    if (self == kUnset) return positional[i];
    return i == 0 ? self : positional[i - 1];
  }
  // REQUIRES: count() > 0.
  CallArguments WithoutFirst() const {
    return {kUnset, positional.subspan(self == kUnset ? 1 : 0), names, values};
  }
  CallArguments WithFirst(Runtime& runtime, Word first) const;

  Word self = kUnset;  // If it is set, it comes first.
  std::span<const Word> positional;
  std::span<const Word> names;
  std::span<const Word> values;  // One for each name.
};

// `f(*positional, **named)`, for a list or a tuple, and a dict or None.
CallArguments SpreadArguments(Runtime& runtime, Word positional, Word named);

// Words that start as kUnset. A few are on the stack, and more are garbage in the heap.
class ArgumentBuffer {
 public:
  ArgumentBuffer(Runtime& runtime, size_t size)
      : words_(size <= few_.size() ? few_.data() : runtime.heap.Allocate(size), size) {
    std::ranges::fill(words_, kUnset);
  }
  ArgumentBuffer(const ArgumentBuffer&) = delete;
  ArgumentBuffer& operator=(const ArgumentBuffer&) = delete;

  std::span<Word> span() const { return words_; }

 private:
  std::array<Word, 16> few_;
  std::span<Word> words_;
};

// These set the Words of `out`, which start as kUnset and stay so where a default is wanted. They
// throw Fault if the arguments do not fit.

void MatchParameters(Runtime& runtime, const Parameters& parameters, const CallArguments& given,
                     std::span<Word> out);
// For ClassEntry::fields.
void MatchFields(const Runtime& runtime, Class type, const CallArguments& given,
                 std::span<Word> out);

[[noreturn]] void FailMissingArgument(std::string_view function, std::string_view name);

// As CallValue does. It is in calls.cc.
Word CallWithArguments(Runtime& runtime, Word callee, const CallArguments& given);

}  // namespace zermelo::rules
