#include "core/api/solver.h"

#include <algorithm>
#include <new>
#include <thread>

#include "core/query/analyze.h"
#include "core/query/solve.h"

namespace zermelo::api {
namespace {

Error::Reason ReasonOf(const zermelo::Error& error) {
  if (error.reason() == Reason::kLimitPassed) return Error::Reason::kLimitPassed;
  if (error.reason() == Reason::kUnknownOutcome) return Error::Reason::kUnknownOutcome;
  if (error.reason() == Reason::kOutOfTime) return Error::Reason::kOutOfTime;
  if (error.reason() == Reason::kOutOfMemory) return Error::Reason::kOutOfMemory;
  return error.reason() == Reason::kCancelled ? Error::Reason::kCancelled
                                              : Error::Reason::kBadInput;
}

Verdict Convert(const std::optional<zermelo::Verdict>& found, QueryContext& context) {
  if (!found) throw zermelo::Error::UnknownOutcome();
  const zermelo::Verdict& verdict = *found;
  const Progress& progress = context.budget().progress();
  Verdict converted = {.distance = verdict.distance,
                       .probable_primes = context.budget().probable_primes(),
                       .engine = progress.engine_or_none(),
                       .native = progress.native()};
  if (const int sign = SignOf(verdict.winner); sign != 0) {
    converted.winner = sign > 0 ? Winner::kFirst : Winner::kSecond;
  }
  if (const auto note = context.symmetry().Note()) converted.notes.push_back(*note);
  if (verdict.score) converted.score = verdict.score->ToString();
  return converted;
}

}  // namespace

class Solver::Parts {
 public:
  explicit Parts(size_t memory_bytes) : memory_(memory_bytes) {}

  template <typename Answer>
  auto Ask(const Question& question, Answer answer) {
    Setup setup = {{question.game, question.rules}, {}, question.after, question.fastest};
    for (const auto& [name, value] : question.settings) setup.settings.push_back({name, value});
    const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
    Budget budget({.time = question.time_limit,
                   .memory_bytes = memory_.limit(),
                   .threads = question.threads > 0 ? question.threads : cores,
                   .cancel = question.cancel,
                   .shared_memory = &memory_});
    try {
      QueryContext context(setup, budget, &cache_);
      return answer(context);
    } catch (const zermelo::Error& error) {
      const Known known = error.leaves_unknown() ? budget.progress().Read().known : Known();
      throw Error(ReasonOf(error), known.AppendedTo(error.what()).c_str());
    } catch (const std::bad_alloc&) {
      throw Error(Error::Reason::kOutOfMemory, "the machine ran out of memory");
    }
  }

 private:
  MemoryPool memory_;
  SolverCache cache_{memory_};
};

Solver::Solver(size_t memory_bytes) : parts_(std::make_unique<Parts>(memory_bytes)) {}

Solver::~Solver() = default;

Evaluation Solver::Evaluate(const Question& question) {
  return parts_->Ask(question, [](QueryContext& context) {
    const zermelo::Evaluation found = zermelo::Evaluate(context);
    return Evaluation{Convert(found.verdict, context), found.best_move};
  });
}

Solution Solver::Solve(const Question& question) {
  return parts_->Ask(question, [](QueryContext& context) {
    zermelo::Solution found = zermelo::Solve(context);
    return Solution{Convert(found.verdict, context), std::move(found.line.moves),
                    std::move(found.line.end)};
  });
}

Analysis Solver::Analyze(const Question& question) {
  return parts_->Ask(question, [](QueryContext& context) {
    const zermelo::Analysis found = zermelo::Analyze(context);
    Analysis analysis = {Convert(found.verdict, context)};
    for (const AnalyzedMove& move : found.moves) {
      analysis.moves.push_back({move.move, Convert(move.verdict, context), move.reply});
    }
    return analysis;
  });
}

}  // namespace zermelo::api
