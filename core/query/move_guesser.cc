#include "core/query/move_guesser.h"

#include <algorithm>
#include <map>
#include <memory>

#include "absl/cleanup/cleanup.h"

namespace zermelo {

// It shares the plan's search, so that a short proof is an exact answer at once. But that rests on
// `canonical`, whose check may take longer than there is.
MoveGuesser::MoveGuesser(QueryContext& context)
    : instance_(context.instance()),
      root_(CopyOf(context.Rewind().position())),
      lead_(TurnOf(root_) == 0 ? context.Rewind().margin() : -context.Rewind().margin()),
      labels_(context.Rewind().LegalMoves()),
      reporter_(instance_, root_, context.Rewind().margin()),
      playouts_(instance_.game(), root_, instance_.budget()) {
  if (instance_.symmetry_check() == nullptr) return;
  Traits traits = instance_.traits();
  traits.has_symmetry = false;
  own_search_.emplace(std::make_unique<Expander>(instance_.game().NewReferee(instance_.budget()),
                                                 traits, Expander::Turn::kKeep, instance_.budget()),
                      Goal::kValue);
}

template <typename Work>
void MoveGuesser::Search(Work work) {
  WideningSearch& search =
      own_search_ ? *own_search_ : instance_.plan().widening(Goal::kValue).Borrow();
  search.Watch(root_, &reporter_);
  const absl::Cleanup unwatch = [&] { search.Watch({}, nullptr); };
  work(search);
  hopeful_ = search.HopefulMoves(root_, lead_);
}

void MoveGuesser::LookAhead(uint32_t plies) {
  Search([&](WideningSearch& search) { search.DeepenTo(root_, plies); });
}

bool MoveGuesser::Think() {
  constexpr uint64_t kSearchWork = 200;
  constexpr int kPlayouts = 16;
  if (hopeful_.size() == 1) return false;
  for (int game = 0; game < kPlayouts; ++game) playouts_.PlayOut(hopeful_);
  Search([&](WideningSearch& search) { search.Deepen(root_, kSearchWork + labels_.size()); });
  return true;
}

// The solver may have proved more of the moves.
size_t MoveGuesser::Move() const {
  const Known known = instance_.budget().progress().Read().known;
  std::map<std::string_view, int> outcomes;
  for (const Known::Move& move : known.moves) outcomes[move.label] = known.OutcomeOf(move);
  const auto have = [&](int outcome) {
    return [&, outcome](size_t move) {
      const auto found = outcomes.find(labels_[move]);
      return found != outcomes.end() && found->second == outcome;
    };
  };
  std::vector<size_t> moves = hopeful_;
  if (std::ranges::any_of(moves, have(kWin))) {
    std::erase_if(moves, std::not_fn(have(kWin)));
  } else if (!std::ranges::all_of(moves, have(kLoss))) {
    std::erase_if(moves, have(kLoss));
  }
  return playouts_.Favourite(moves);
}

}  // namespace zermelo
