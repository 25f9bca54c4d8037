// The rules as kernels see them: see core/kernels. The functions that these call are written by
// native/kernel_module.cc, and are inlined once the bitcode has been linked to them.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/array_kernel.h"
#include "core/kernels/kernel.h"
#include "core/rules/native/hot/context.h"
#include "core/rules/runtime/hot/outcomes.h"

namespace zermelo::rules {

// What is known of the rules when they are compiled.
struct RulesFacts {
  uint64_t words;
  uint64_t is_scored;
  uint64_t has_symmetry;
  uint64_t has_result;
  uint64_t splits;
  uint64_t has_backwards_moves;
};

// A position is its words, or in an array kernel its coordinates. Then `size` is
// ArrayMove::changed, or else kEndsOutside with the outcome as the `index`. The points are an
// immediate.
inline constexpr uint64_t kEndsOutside = UINT64_MAX;
using MoveSink = bool (*)(void* state, const void* target, uint64_t size, uint64_t index,
                          Word points);

// Only an array kernel has one. The lines have been set.
using ProgressionSink = bool (*)(void* state, ArrayProgression* progression, uint64_t count,
                                 uint64_t line_count);

// In an array kernel those that give a Word give kUnset if they fail.
extern "C" {
const RulesFacts* rules_facts();
Word rules_result(HotContext* context, const void* position);
Word rules_stuck(HotContext* context, const void* position);
// The size of the position that it has left in HotContext::target, or in an array kernel its index.
Word rules_canonical(HotContext* context, const void* position, uint64_t index);
Word rules_moves(HotContext* context, const void* position, uint64_t index, void* state,
                 MoveSink sink, ProgressionSink progression_sink);
Word rules_moves_backwards(HotContext* context, const void* position, uint64_t index, void* state,
                           MoveSink sink, ProgressionSink progression_sink);
const ArrayForm* rules_form();
const ArrayForm* rules_numbers(HotContext* context);
void rules_decode(HotContext* context, uint64_t index, int64_t* point);
}

// Frees every object. LLVM must take it to write anywhere until allocation has been revealed.
void OpaqueClear(Heap& heap);

class CompiledRules {
 public:
  explicit CompiledRules(HotContext& context) : context_(&context) {}

  static size_t words() { return rules_facts()->words; }
  static bool is_scored() { return rules_facts()->is_scored != 0; }
  static bool has_symmetry() { return rules_facts()->has_symmetry != 0; }
  static bool has_result() { return rules_facts()->has_result != 0; }

  bool Result(Packed position, int64_t& outcome, bool gives_unknown = false) const {
    if (!has_result()) return false;
    OpaqueClear(context_->heap);
    const Word result = rules_result(context_, position.words);
    if (result == kNone) return false;
    outcome = OutcomeOf(result, position, gives_unknown);
    return true;
  }

  template <typename Sink>
  void Moves(Packed position, Sink sink) const {
    OpaqueClear(context_->heap);
    rules_moves(
        context_, position.words, 0, &sink,
        [](void* state, const void* target, uint64_t size, uint64_t, Word points) {
          return static_cast<bool>((*static_cast<Sink*>(state))(
              Packed{static_cast<const uint64_t*>(target), size}, SmallValue(points)));
        },
        nullptr);
  }

  int64_t Stuck(Packed position, bool gives_unknown = false) const {
    return OutcomeOf(rules_stuck(context_, position.words), position, gives_unknown);
  }

  Packed Canonical(Packed position) const {
    if (!has_symmetry()) return position;
    OpaqueClear(context_->heap);
    const size_t size = SmallValue(rules_canonical(context_, position.words, 0));
    return {TargetWords(*context_), words() != 0 ? words() : size};
  }

 private:
  static int64_t OutcomeOf(Word ending, Packed position, bool gives_unknown) {
    if (gives_unknown && ending == kUnknownWord) return kUnknownOutcome;
    int64_t outcome = 0;
    BailUnless(SmallScoreOf(ending, position.words[0] & 1, outcome));
    return outcome;
  }

  HotContext* context_;
};

class CompiledArrayRules {
 public:
  explicit CompiledArrayRules(HotContext& context) : context_(&context) {}

  static const ArrayForm& form() { return *rules_form(); }
  const ArrayForm& numbers() const { return *rules_numbers(context_); }
  static bool splits() { return rules_facts()->splits != 0; }

  void Decode(uint64_t index, Point& point) const { rules_decode(context_, index, point.data()); }

  Ending Result(const Point& point, int64_t& outcome) const {
    if (rules_facts()->has_result == 0) return Ending::kNotYet;
    OpaqueClear(context_->heap);
    const Word result = rules_result(context_, point.data());
    return result == kNone ? Ending::kNotYet : EndingOf(result, point, outcome);
  }

  Ending Stuck(const Point& point, int64_t& outcome) const {
    return EndingOf(rules_stuck(context_, point.data()), point, outcome);
  }

  uint64_t CanonicalIndex(const Point& point, uint64_t index) const {
    OpaqueClear(context_->heap);
    const Word found = rules_canonical(context_, point.data(), index);
    return found == kUnset ? Box::kOutside : found / 2;
  }

  template <typename Sink, typename GroupSink>
  bool Moves(const Point& point, uint64_t index, Sink sink, GroupSink group_sink,
             bool backwards = false) const {
    struct State {
      bool GoesAgain(const int64_t* target) const { return !splits() && target[kTurnAxis] == turn; }

      Sink sink;
      GroupSink group_sink;
      int64_t turn;
    };
    State state = {sink, group_sink, point[kTurnAxis]};
    const MoveSink take = [](void* given, const void* to, uint64_t changed, uint64_t at,
                             Word gain) {
      State& self = *static_cast<State*>(given);
      const auto* target = static_cast<const int64_t*>(to);
      return static_cast<bool>(
          self.sink(ArrayMove{target, at, changed, SmallValue(gain), self.GoesAgain(target),
                              changed == kEndsOutside, static_cast<int64_t>(at)}));
    };
    const ProgressionSink take_group = [](void* given, ArrayProgression* progression,
                                          uint64_t count, uint64_t line_count) {
      State& self = *static_cast<State*>(given);
      progression->count = count;
      progression->line_count = line_count;
      progression->goes_again = self.GoesAgain(progression->lines[0][0].target);
      return static_cast<bool>(self.group_sink(*progression));
    };
    OpaqueClear(context_->heap);
    if (backwards && rules_facts()->has_backwards_moves != 0) {
      return rules_moves_backwards(context_, point.data(), index, &state, take, take_group) !=
             kUnset;
    }
    return rules_moves(context_, point.data(), index, &state, take, take_group) != kUnset;
  }

 private:
  static Ending EndingOf(Word word, const Point& point, int64_t& outcome) {
    return SmallScoreOf(word, point[kTurnAxis], outcome) ? Ending::kOver : Ending::kFailed;
  }

  HotContext* context_;
};

}  // namespace zermelo::rules
