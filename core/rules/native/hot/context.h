// What native code has beyond the runtime. Like runtime/hot, this folder is compiled to bitcode.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/game/move_tail.h"
#include "core/kernels/array_kernel.h"
#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

struct LabelSlot {
  uint64_t hash;
  uint64_t generation;  // The slot is free unless this is the current one.
};

// The part of a NativeContext that inlined code uses.
struct HotContext : Runtime {
  using Runtime::Runtime;

  WordBuffer target;  // For the position being made.
  LabelSlot* label_slots = nullptr;
  size_t label_mask = 0;
  uint64_t generation = 0;
  // A move that fits here is put here, its first word masked, instead of being visited.
  MoveTail tail;
  uint64_t turn_mask = 0;
  const ArrayForm* form = nullptr;  // Of the array kernel that is running.
  uint32_t most_ticks = 0;          // That it may spend on one call of the rules.
};

// Polls, and calls the interpreter's version of a Routine.
Word CallRoutine(HotContext& context, int64_t routine, Word a, Word b, Word c, Word d);

// As PrepareCall and StartResuming, but they give the index of a function, or -1 if none is to run.
int64_t PrepareNativeCall(HotContext& context, const Word* call, int64_t size);
int64_t FunctionToResume(Word coroutine);
inline Word* CallArguments(HotContext& context) { return context.arguments.data(); }

inline const Word* GlobalsAddress(const HotContext& context) { return context.globals; }
inline const ArrayForm* FormAddress(const HotContext& context) { return context.form; }

// Counts a turn of a loop, or a call.
inline void CountAndPoll(HotContext& context, uint32_t* ticks) {
  if (++*ticks % 1024 == 0) [[unlikely]] {
    Poll(context);
  }
}

// Throws Bailed, even where other failures are cheap.
[[noreturn, gnu::cold]] void RunOutOfTicks();

// An array kernel counts down instead, and is stopped. A loop then has no call to save registers
// for.
inline void StartCountdown(const HotContext& context, uint32_t* ticks) {
  *ticks = context.most_ticks;
}
inline void CountDown(uint32_t* ticks) {
  if (--*ticks == 0) [[unlikely]] {
    RunOutOfTicks();
  }
}

inline void CountDownTerms(uint32_t* ticks, int64_t terms) {
  constexpr int64_t kTermsPerTick = 32;
  const uint64_t spent = static_cast<uint64_t>(terms) / kTermsPerTick;
  if (spent >= *ticks) [[unlikely]] {
    RunOutOfTicks();
  }
  *ticks -= static_cast<uint32_t>(spent);
}

inline void Require(bool holds) { BailUnless(holds); }

inline WordBuffer* TargetBuffer(HotContext& context) { return &context.target; }

inline uint64_t* TargetWords(HotContext& context) { return context.target.words(0); }

inline void SetTargetWord(HotContext& context, int64_t index, int64_t word) {
  context.target.words(index + 1)[index] = word;
}

}  // namespace zermelo::rules
