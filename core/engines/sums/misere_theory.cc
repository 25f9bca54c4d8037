// Under misère play, Grundy values and canonical forms say nothing of a sum. So a part's value is
// just its game tree: two parts are equal if their moves leave the same sums of equal parts. A sum
// is a multiset of those, which must be searched. If both players have the same moves, two parts of
// one move each cancel, as they do beside any such game.

#include "core/engines/sums/misere_theory.h"

#include <algorithm>
#include <functional>

namespace zermelo {
namespace {

class MisereTheory final : public SumTheory {
 public:
  MisereTheory(const Game& game, WorkLimit& work)
      : work_(work),
        turn_matters_(game.traits().turn_matters),
        trees_(0, work.budget()),
        sums_(0, work.budget()),
        parts_(game, std::bind_front(&MisereTheory::Evaluate, this), work) {
    // These come first, to be numbered 0 and kOneMove.
    Evaluate({});
    Evaluate({std::vector(1, Summands()), std::vector(1, Summands())});
  }

  Summands Of(PositionView sum) override { return parts_.Of(sum); }

  void Simplify(Summands& sum) override {
    work_.Spend(sum.size());
    std::ranges::sort(sum);
    const auto ones = std::ranges::equal_range(sum, kOneMove);
    const auto kept = static_cast<ptrdiff_t>(turn_matters_ ? ones.size() : ones.size() % 2);
    sum.erase(sum.begin(), ones.end() - kept);
  }

  std::optional<bool> Judge(const Summands& sum, int turn) override {
    const auto has_move = [&](PartValue part) { return !OptionsOf(part, turn).empty(); };
    return std::ranges::any_of(sum, has_move) ? std::nullopt : std::optional(true);
  }

  bool AnyMove(const Summands& sum, int turn, MoveTest holds) override {
    for (size_t i = 0; i < sum.size(); ++i) {
      if (i > 0 && sum[i] == sum[i - 1]) continue;
      for (const uint64_t option : OptionsOf(sum[i], turn)) {
        Summands left = sum;
        left.erase(left.begin() + i);
        const Words parts = sums_[static_cast<WordIndex::Id>(option)].subspan(1);
        left.insert(left.end(), parts.begin(), parts.end());
        if (holds(std::move(left))) return true;
      }
    }
    return false;
  }

  // Fewer replies are sooner searched.
  Promise PromiseOf(const Summands& sum, int mover) override {
    double replies = 0;
    for (size_t i = 0; i < sum.size(); ++i) {
      if (i == 0 || sum[i] != sum[i - 1])
        replies += static_cast<double>(OptionsOf(sum[i], 1 - mover).size());
    }
    return {-replies, 0};
  }

  bool turn_matters() const override { return turn_matters_; }

 private:
  static constexpr PartValue kOneMove = 1;  // And 0 has none.

  // A tree's key is  | count of the first player's options | those | the second's |
  PartValue Evaluate(const PartOptions& options) {
    Position tree = {0};
    for (const int turn : {0, 1}) {
      const auto first = std::ssize(tree);
      for (Summands left : options[turn]) {
        Simplify(left);
        Position key = {left.size()};
        key.insert(key.end(), left.begin(), left.end());
        tree.push_back(sums_.Add(key).id);
      }
      std::sort(tree.begin() + first, tree.end());
      tree.erase(std::unique(tree.begin() + first, tree.end()), tree.end());
      if (turn == 0) tree[0] = tree.size() - 1;
    }
    return trees_.Add(tree).id;
  }

  Words OptionsOf(PartValue part, int turn) const {
    const Words tree = trees_[part];
    return turn == 0 ? tree.subspan(1, tree[0]) : tree.subspan(1 + tree[0]);
  }

  WorkLimit& work_;
  bool turn_matters_;
  WordIndex trees_;
  WordIndex sums_;
  PartValues parts_;
};

}  // namespace

std::unique_ptr<SumTheory> NewMisereTheory(const Game& game, WorkLimit& work) {
  return std::make_unique<MisereTheory>(game, work);
}

}  // namespace zermelo
