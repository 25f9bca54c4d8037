#include "core/rules/native/native_referee.h"

#include <bit>
#include <chrono>
#include <utility>

#include "core/rules/runtime/bailed.h"
#include "core/rules/runtime/hot/outcomes.h"

namespace zermelo::rules {

// Times an interpreted call, if it is one of the sample.
class NativeReferee::Stopwatch {
 public:
  explicit Stopwatch(NativeReferee& referee) : Stopwatch(referee, referee.code_) {}
  Stopwatch(NativeReferee& referee, NativeCode& code) {
    constexpr size_t kStride = 13;  // A prime, so as not to keep step with the calls.
    const size_t call = referee.interpreted_calls_++;
    if (call >= kStride && call % kStride != 0) return;
    weight_ = call < kStride ? 1 : static_cast<int>(kStride);
    code_ = &code;
    start_ = Clock::now();
  }

  void Stop() const {
    if (code_ != nullptr) code_->NoteTime((Clock::now() - start_) * weight_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  NativeCode* code_ = nullptr;
  int weight_ = 0;
  Clock::time_point start_;
};

NativeReferee::NativeReferee(const RulesGame& game, NativeCode& code, Budget& budget)
    : program_(game.definition().program()),
      code_(code),

      interpreter_(game, budget),
      context_(program_, game.layout(), game.bound_rules().globals.data(), budget),
      from_(budget) {
  if (code.mode() == NativeMode::kAlways) code.Await(budget);
}

[[gnu::always_inline]] inline Word NativeReferee::Run(Entry entry, PositionView position,
                                                      size_t first_move) {
  const NativeCode::Version* version = code_.version();
  if (version == nullptr || interpreted_calls_ < native_from_call_) return kUnset;
  const EntryFunction function = version->code.function(entry);
  if (function == nullptr) return kUnset;
  context_.budget.Poll();
  if (!context_.budget.progress().native()) context_.budget.progress().NoteNative();
  context_.heap.Clear();
  context_.dispatch = version->code.dispatch();
  try {
    return function(&context_, position.data(), first_move);
  } catch (const Bailed& bailed) {
    Recover(code_, *version, bailed.why);
  } catch (...) {
    if (std::exchange(context_.is_visiting, false)) throw;
    Recover(code_, *version, Bail::kUnusual);
  }
  return kUnset;
}

void NativeReferee::Recover(NativeCode& code, const NativeCode::Version& version, Bail why) {
  constexpr size_t kCallsAfterBailing = 16;
  context_.ResetLabels();
  code.NoteBail(version, why);
  if (code.mode() == NativeMode::kAlways) {
    code.Await(context_.budget);
  } else {
    native_from_call_ = interpreted_calls_ + kCallsAfterBailing;
  }
}

[[gnu::always_inline]] inline Word NativeReferee::CallEnding(Entry entry, PositionView position) {
  if (const Word outcome = Run(entry, position); outcome != kUnset) return outcome;
  const Stopwatch stopwatch(*this);
  const Word outcome = entry == Entry::kResult ? interpreter_.CallResult(position)
                                               : interpreter_.CallStuck(position);
  stopwatch.Stop();
  return outcome;
}

bool NativeReferee::IsUnknown(PositionView position) {
  if (!program_.names_unknown) return false;
  const Word result = program_.result ? CallEnding(Entry::kResult, position) : kNone;
  if (result != kNone) return result == kUnknownWord;
  return program_.stuck && !HasMove(position) &&
         CallEnding(Entry::kStuck, position) == kUnknownWord;
}

std::optional<Integer> NativeReferee::Result(PositionView position) {
  const Word outcome = program_.result ? CallEnding(Entry::kResult, position) : kNone;
  if (outcome == kNone) return std::nullopt;
  return RulesReferee::ScoreOfOutcome(outcome, TurnOf(position));
}

void NativeReferee::MovesFrom(PositionView position, size_t first, MoveVisitor visit) {
  from_.Truncate(0);
  from_.Append(position);
  context_.tail = {};

  context_.visit = &visit;
  context_.moves_done = first;
  ++context_.generation;
  if (Run(Entry::kMoves, from_, first) != kUnset) return;
  const Stopwatch stopwatch(*this);
  interpreter_.MovesFrom(from_, context_.moves_done, visit);
  stopwatch.Stop();
}

void NativeReferee::ListMoves(PositionView position, size_t first, bool keeps_turn,
                              MoveList& moves) {
  const auto add_slowly = [&](const MoveView& move) {
    moves.CloseTail(context_.tail);
    ListMove(position, move, keeps_turn, moves);
    context_.tail = moves.OpenTail();
    return true;
  };
  const MoveVisitor visit = add_slowly;
  const size_t before = moves.size();
  context_.visit = &visit;
  context_.tail = moves.OpenTail();

  context_.turn_mask = keeps_turn ? ~uint64_t{0} : ~uint64_t{1};
  ++context_.generation;
  if (Run(Entry::kMoves, position, first) != kUnset) {
    moves.CloseTail(context_.tail);
    return;
  }
  moves.Truncate(before);
  const Stopwatch stopwatch(*this);
  interpreter_.ListMoves(position, first, keeps_turn, moves);
  stopwatch.Stop();
}

// The time of a job that is done plainly counts towards compiling its kernel, not the entries.
void NativeReferee::RunKernel(Kernel kernel, void* job, absl::FunctionRef<void(Referee&)> plainly) {
  NativeCode*& code = kernels_[static_cast<size_t>(kernel)];
  if (code == nullptr) {
    code = &code_.For(kernel);
    if (code->mode() == NativeMode::kAlways) code->Await(context_.budget);
  }
  if (RunCompiled(*code, job)) return;
  if (code->has_failed()) {
    plainly(*this);
    return;
  }
  const Stopwatch stopwatch(*this, *code);
  code_.version() != nullptr ? plainly(*this) : plainly(interpreter_);
  stopwatch.Stop();
}

// A kernel makes no labels. So that those which clash are found, jobs 1, 8, 64 and so on are not
// given to it.
bool NativeReferee::RunCompiled(NativeCode& code, void* job) {
  const NativeCode::Version* version = code.version();
  if (version == nullptr || interpreted_calls_ < native_from_call_) return false;
  ++jobs_;
  if (std::has_single_bit(jobs_) && std::countr_zero(jobs_) % 3 == 0) return false;
  context_.budget.Poll();
  if (!context_.budget.progress().native()) context_.budget.progress().NoteNative();
  context_.dispatch = version->code.dispatch();
  try {
    version->code.kernel()(&context_, job);
    return true;
  } catch (const Bailed& bailed) {
    Recover(code, *version, bailed.why);
  } catch (const std::exception&) {
    Recover(code, *version, Bail::kUnusual);
  }
  return false;
}

Integer NativeReferee::Stuck(PositionView position) {
  if (!program_.stuck) return interpreter_.Stuck(position);
  return RulesReferee::ScoreOfOutcome(CallEnding(Entry::kStuck, position), TurnOf(position));
}

void NativeReferee::Canonicalize(Position& position) {
  if (!program_.canonical) return;
  if (const Word size = Run(Entry::kCanonical, position); size != kUnset) {
    position.resize(SmallValue(size));
    for (size_t i = 0; i < position.size(); ++i) position[i] = context_.target_words[i];
    return;
  }
  const Stopwatch stopwatch(*this);
  interpreter_.Canonicalize(position);
  stopwatch.Stop();
}

}  // namespace zermelo::rules
