#pragma once

#include "core/query/game_instance.h"

namespace zermelo {

// Posts what is proved of one position to the budget's progress.
class ProofReporter final : public ProofListener {
 public:
  // `margin` is the first player's lead there. `instance` must outlive this.
  ProofReporter(GameInstance& instance, PositionView position, Integer margin)
      : instance_(instance), position_(CopyOf(position)), margin_(std::move(margin)) {}

  void OnBounds(const std::optional<Integer>& at_least,
                const std::optional<Integer>& at_most) override;
  void OnLosingMove(size_t index) override;
  void OnMove(size_t index, const Integer& score) override;
  void OnWin(int turn) override;
  void OnNoWin(int turn, uint64_t plies) override;
  void OnValue(const Value& value);

 private:
  Integer MarginWith(const Integer& movers_gain) const {
    return TurnOf(position_) == 0 ? margin_ + movers_gain : margin_ - movers_gain;
  }
  void Post(Known known);

  GameInstance& instance_;
  Position position_;
  Integer margin_;
};

}  // namespace zermelo
