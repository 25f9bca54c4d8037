// A kernel is an engine's inner loop, written once as a template on the rules. An engine runs it on
// any Referee with RunKernel (core/game/run_kernel.h). For a rules file it is also compiled to
// bitcode, and the JIT inlines the rules into it, so that a move costs a few instructions.
//
// The headers of this folder therefore include nothing heavy, call nothing that is not inline, and
// allocate nothing. A kernel is a struct of plain data, its job, with
//
//     static constexpr Kernel kKernel = ...;
//     template <typename Rules> void Run(Rules& rules);
//
// Compiled rules give up at whatever is unusual, such as an error, and Run is then called again
// with the interpreter's. So a job may be stopped inside any call of the rules, and must be able to
// go on, or start again, from what its members then hold.
//
// `rules` has these functions. The turn is the lowest bit of a position's first word, and outcomes
// are as in referee.h. Each place that calls Moves gets its own copy of the rules, which takes time
// to compile.
//
//     size_t words();  Of every position, or 0 if it varies. Compiled, it is a constant.
//     bool is_scored(), has_symmetry(), has_result();  Likewise.
//     bool Result(Packed position, int64_t& outcome);  Whether the game is over at once.
//     void Moves(Packed position, Sink sink);
//     int64_t Stuck(Packed position);
//     Packed Canonical(Packed position);
//
// Moves calls `bool sink(Packed target, int64_t points)` until that gives false. The sink may not
// call the rules, and the target lasts only as long as its call. What Canonical gives lasts until
// the next call of Moves or Canonical, which must not be given it.
//
// An outcome or points beyond 62 bits make the rules throw ScoreOverflow. So does UNKNOWN, with an
// Error, unless Result or Stuck is given a last argument that is true. Then it is kUnknownOutcome.

#pragma once

#include <cstddef>
#include <cstdint>

// Each has a struct of its name with "Job" after it, in a header that kernels.h includes.
// clang-format off
#define ZERMELO_KERNELS(ROW) \
  ROW(Expand) \
  ROW(Proof)     \
  /* end */
// clang-format on

namespace zermelo {

#define ZERMELO_ROW(name) k##name,
enum class Kernel : uint8_t { ZERMELO_KERNELS(ZERMELO_ROW) kCount };
#undef ZERMELO_ROW

inline constexpr int64_t kUnknownOutcome = INT64_MIN;

// A position's words.
struct Packed {
  const uint64_t* words;
  size_t size;
};

}  // namespace zermelo
