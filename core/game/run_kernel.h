// Runs the kernels of core/kernels.

#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>

#include "core/game/game.h"
#include "core/game/referee.h"
#include "core/kernels/kernel.h"

namespace zermelo {

// A kernel has met an outcome or points beyond 62 bits, so the engine must do without it.
struct ScoreOverflow : std::exception {};

// A Referee as the rules of a kernel.
class RefereeRules {
 public:
  RefereeRules(Referee& referee, const Traits& traits) : referee_(referee), traits_(traits) {}

  size_t words() const { return traits_.position_words; }
  bool is_scored() const { return traits_.scored; }
  bool has_symmetry() const { return traits_.has_symmetry; }
  static bool has_result() { return true; }

  bool Result(Packed position, int64_t& outcome, bool gives_unknown = false) {
    if (gives_unknown && referee_.IsUnknown({position.words, position.size})) {
      outcome = kUnknownOutcome;
      return true;
    }
    const std::optional<Integer> result = referee_.Result({position.words, position.size});
    if (result) outcome = Narrowed(*result);
    return result.has_value();
  }

  template <typename Sink>
  void Moves(Packed position, Sink sink) {
    referee_.Moves({position.words, position.size}, [&](const MoveView& move) {
      return sink(Packed{move.target.data(), move.target.size()}, Narrowed(move.points));
    });
  }

  int64_t Stuck(Packed position, bool gives_unknown = false) {
    if (gives_unknown && referee_.IsUnknown({position.words, position.size}))
      return kUnknownOutcome;
    return Narrowed(referee_.Stuck({position.words, position.size}));
  }

  Packed Canonical(Packed position) {
    canonical_.assign(position.words, position.words + position.size);
    referee_.Canonicalize(canonical_);
    return {canonical_.data(), canonical_.size()};
  }

 private:
  static int64_t Narrowed(const Integer& score) {
    constexpr int64_t kEnd = int64_t{1} << 62;
    if (!score.is_small() || score.small() < -kEnd || score.small() >= kEnd) throw ScoreOverflow();
    return score.small();
  }

  Referee& referee_;
  const Traits& traits_;
  Position canonical_;
};

// Does the job with the rules inlined, if the referee can, and otherwise through its calls. Throws
// what they do. `traits` are those of its game.
template <typename Job>
void RunKernel(Referee& referee, const Traits& traits, Job& job) {
  referee.RunKernel(Job::kKernel, &job, [&](Referee& plain) {
    RefereeRules rules(plain, traits);
    job.Run(rules);
  });
}

}  // namespace zermelo
