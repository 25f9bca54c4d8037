// The time goes to four stages, each of which keeps what it learns for the next.
//
//  1. A look two plies ahead, so that there is a sound move almost at once.
//  2. The solver, for all but the time of the next.
//  3. The MoveGuesser, for half the time but a second at most, since it gains little after that.
//  4. The solver again, if that left only one move to choose, and so some time.

#include "core/query/best_effort.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "core/query/move_guesser.h"

namespace zermelo {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

class BestEffort {
 public:
  BestEffort(QueryContext& context, Budget& clock, Budget& question,
             const BestEffortOptions& options)
      : context_(context),
        clock_(clock),
        question_(question),
        options_(options),
        guesser_(context) {
    if (!options.deadline) return;
    const nanoseconds total = *options.deadline - Clock::now();
    end_ =
        *options.deadline - std::clamp<nanoseconds>(total / 10, milliseconds(2), milliseconds(50));
    time_to_guess_ = std::min(time_to_guess_, total / 2);
  }

  std::optional<std::string> Run() {
    Offer();
    Within(kNoLimit, [&] {
      for (const uint32_t plies : {1, 2}) {
        guesser_.LookAhead(plies);
        Offer();
      }
    });
    const Stop first = TryToSolve(end_ ? *end_ - Clock::now() - time_to_guess_ : kNoLimit);
    if (first == Stop::kDone) return std::nullopt;
    if (!proved_move_) Guess();
    if (first == Stop::kOutOfTime && TryToSolve(kNoLimit) == Stop::kDone) return std::nullopt;
    return guesser_.LabelOf(Move());
  }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Stop { kDone, kOutOfTime, kHopeless };

  static constexpr nanoseconds kNoLimit = nanoseconds::max();

  // Runs `work` for at most that long, and not past the end.
  template <typename Work>
  Stop Within(nanoseconds time, Work work) {
    if (end_) time = std::min<nanoseconds>(time, *end_ - Clock::now());
    if (time <= nanoseconds::zero()) return Stop::kOutOfTime;
    Reason reason = Reason::kOutOfTime;
    try {
      clock_.RestartClock(time == kNoLimit ? std::nullopt : std::optional(time));
      const absl::Cleanup stop_clock = [&] { clock_.RestartClock(std::nullopt); };
      work();
      return Stop::kDone;
    } catch (const Error& error) {
      question_.Poll();
      reason = error.reason();
      if (!error.ran_out() && reason != Reason::kUnknownOutcome) throw;
    }
    if (reason == Reason::kOutOfMemory) context_.instance().ForgetValues();
    return reason == Reason::kOutOfTime ? Stop::kOutOfTime : Stop::kHopeless;
  }

  Stop TryToSolve(nanoseconds time) {
    return Within(time, [&] {
      proved_move_ = context_.Checked([&] { return FindBestMove(); });
      Offer();
      options_.answer(proved_move_);
    });
  }

  // Any move keeps the value of a lost game, but the opponent may not be perfect.
  size_t FindBestMove() {
    constexpr int kThoughtsWhenLost = 8;
    Walk& walk = context_.Rewind();
    GameInstance& instance = context_.instance();
    instance.budget().progress().SetPhase("solving");
    ProofReporter reporter(instance, walk.position(), walk.margin());
    return walk.Explained([&] {
      Solver& solver = instance.solver(Goal::kValue);
      const Value value = solver.SolveWithListener(walk.position(), reporter);
      reporter.OnValue(value);
      if (instance.traits().scored || value.score != kLoss) return solver.BestMove(walk.position());
      for (int thoughts = 0; thoughts < kThoughtsWhenLost && guesser_.Think();) ++thoughts;
      return guesser_.Move();
    });
  }

  void Guess() {
    question_.progress().SetPhase("choosing a move");
    Within(time_to_guess_, [&] {
      while (guesser_.Think()) Offer();
    });
  }

  size_t Move() const { return proved_move_ ? *proved_move_ : guesser_.Move(); }

  void Offer() {
    const size_t move = Move();
    if (std::exchange(offered_, move) != move) options_.offer(guesser_.LabelOf(move));
  }

  QueryContext& context_;
  Budget& clock_;
  Budget& question_;
  const BestEffortOptions& options_;
  MoveGuesser guesser_;
  nanoseconds time_to_guess_ = std::chrono::seconds(1);
  std::optional<Clock::time_point> end_;
  std::optional<size_t> proved_move_;
  std::optional<size_t> offered_;
};

}  // namespace

std::optional<std::string> AnswerOrGuess(QueryContext& context, Budget& clock, Budget& question,
                                         const BestEffortOptions& options) {
  if (context.Rewind().LegalMoves().empty()) {
    options.answer(std::nullopt);
    return std::nullopt;
  }
  std::optional<std::string> guess = BestEffort(context, clock, question, options).Run();
  if (guess) question.progress().NoteEngine("short search and random games");
  return guess;
}

}  // namespace zermelo
