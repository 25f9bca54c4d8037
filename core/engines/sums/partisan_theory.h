#pragma once

#include <cstdint>

#include "core/engines/sums/sum_theory.h"
#include "core/values/atomic_weights.h"
#include "core/values/thermographs.h"

namespace zermelo {

// Games in which the last move wins, whose values are canonical forms. Not thread-safe.
class PartisanTheory final : public SumTheory {
 public:
  // Both must outlive it.
  PartisanTheory(const Game& game, WorkLimit& work);

  Summands Of(PositionView sum) override { return parts_.Of(sum); }
  void Simplify(Summands& sum) override;
  std::optional<bool> Judge(const Summands& sum, int turn) override;
  std::optional<bool> JudgeWithEffort(const Summands& sum, int turn) override;
  bool AnyMove(const Summands& sum, int turn, MoveTest holds) override;
  Promise PromiseOf(const Summands& sum, int mover) override;
  bool turn_matters() const override { return true; }

  Forms& forms() { return forms_; }
  Thermographs& thermographs() { return thermographs_; }

 private:
  // A game lies within its temperature of its mean. So does a sum, of the sum of the means.
  struct Estimate {
    Number mean{};
    Number temperature{};  // The greatest of the parts', and at least 0.
    bool is_number = true;
  };
  // Of a form that is not short.
  struct Facts {
    Estimate value;
    Form centred = 0;                // Less its mean.
    Form negative = 0;               // Of that.
    std::optional<Estimate> weight;  // The atomic weight of that.
  };

  Form Evaluate(const PartOptions& options);
  Estimate EstimateOf(Form form);
  Facts FactsOf(Form form);
  void Add(Estimate& total, const Estimate& more);
  // For the player with this turn.
  std::pair<Estimate, std::optional<Estimate>> EstimatesOf(const Summands& sum, int turn);

  Forms forms_;
  FormStore& store_;
  Numbers& numbers_;
  Thermographs thermographs_;
  AtomicWeights weights_;
  FormMap<Facts> facts_;
  PartValues parts_;
  // The last sum that could not be added up: its parts, and the work that it was allowed.
  size_t parts_too_many_ = SIZE_MAX;
  uint64_t work_too_little_ = 0;
};

}  // namespace zermelo
