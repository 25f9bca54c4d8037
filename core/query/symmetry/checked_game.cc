#include "core/query/symmetry/checked_game.h"

#include <algorithm>
#include <array>
#include <utility>

namespace zermelo {
namespace {

class ReportingReferee final : public Referee {
 public:
  ReportingReferee(std::unique_ptr<Referee> rules, SymmetryCheck& check)
      : rules_(std::move(rules)), check_(check) {}

  void Canonicalize(Position& position) override {
    constexpr uint64_t kCallsPerReport = 1024;
    if (++calls_ % kCallsPerReport == 0 && check_.is_sampling()) {
      check_.OnWork(kCallsPerReport, position);
    }
    rules_->Canonicalize(position);
  }

  // Compiled kernels report nothing, so while a sample is taken, some jobs are done through this.
  void RunKernel(Kernel kernel, void* job, absl::FunctionRef<void(Referee&)> plainly) override {
    constexpr uint64_t kJobsPerReported = 8;
    if (check_.is_sampling() && (!has_met_ending_ || ++jobs_ % kJobsPerReported == 0)) {
      plainly(*this);
    } else {
      rules_->RunKernel(kernel, job, [&](Referee& /*rules*/) { plainly(*this); });
    }
  }

  bool IsUnknown(PositionView position) override { return rules_->IsUnknown(position); }

  std::optional<Integer> Result(PositionView position) override {
    std::optional<Integer> result = rules_->Result(position);
    if (result) ReportEnding();
    return result;
  }

  Integer Stuck(PositionView position) override {
    ReportEnding();
    return rules_->Stuck(position);
  }

  std::optional<std::array<Integer, 2>> FinalPoints(PositionView position) override {
    return rules_->FinalPoints(position);
  }

  void Moves(PositionView position, MoveVisitor visit) override {
    Remember(position);
    rules_->Moves(position, visit);
  }

  void MovesFrom(PositionView position, size_t first, MoveVisitor visit) override {
    rules_->MovesFrom(position, first, visit);
  }

  void ListMoves(PositionView position, size_t first, bool keeps_turn, MoveList& moves) override {
    Remember(position);
    rules_->ListMoves(position, first, keeps_turn, moves);
  }

  std::string Show(PositionView position) override { return rules_->Show(position); }

 private:
  void Remember(PositionView position) {
    if (!has_met_ending_) recent_[expanded_++ % recent_.size()] = CopyOf(position);
  }

  // A very long game has too few endings for an even sample to meet one.
  void ReportEnding() {
    if (has_met_ending_ || expanded_ == 0 || !check_.is_sampling()) return;
    has_met_ending_ = true;
    check_.OnEnding(std::span(recent_).first(std::min(expanded_, recent_.size())));
  }

  std::unique_ptr<Referee> rules_;
  SymmetryCheck& check_;
  uint64_t calls_ = 0;
  uint64_t jobs_ = 0;
  bool has_met_ending_ = false;
  std::array<Position, 8> recent_;  // Until then, the last positions whose moves were made.
  size_t expanded_ = 0;
};

}  // namespace

Traits CheckedGame::traits() const {
  Traits traits = rules().traits();
  traits.has_symmetry = check_ != nullptr;
  return traits;
}

void CheckedGame::OnMerged(uint64_t count, PositionView last) const {
  constexpr uint64_t kMergesPerCall = 64;  // That many take as long as one in a search.
  if (check_ != nullptr && check_->is_sampling()) check_->OnWork(count / kMergesPerCall, last);
}

std::unique_ptr<Referee> CheckedGame::NewReferee(Budget& budget) const {
  std::unique_ptr<Referee> referee = rules().NewReferee(budget);
  if (check_ == nullptr) return referee;
  return std::make_unique<ReportingReferee>(std::move(referee), *check_);
}

}  // namespace zermelo
