#include "core/engines/layered/layer_survey.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <tuple>
#include "absl/container/flat_hash_set.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/engines/graph/expander.h"

namespace zermelo {
namespace {

class Surveyor {
 public:
  Surveyor(const Game& game, PositionView root, Budget& budget, size_t most_positions)
      : most_positions_(std::min(most_positions, budget.memory_left() / 1024)),
        expander_(game, Expander::Turn::kKeep, budget),
        fields_(game.NewFieldReader(budget)),
        index_(0, budget),
        moves_(budget),
        froms_(budget),
        tos_(budget) {
    index_.Add(expander_.KeyOf(root));
    survey_.layout.Admit(index_[0].size());
    const bool has_fields = game.part_game() == nullptr && game.storage();
    const size_t count = has_fields ? game.storage()->fields.size() : 0;
    for (size_t i = 0; i < 4 * std::min(count, Ranking::kMostTerms); ++i) {
      survey_.ranking.terms.push_back({i / 4, i % 4 < 2, i % 2 == 0});
    }
  }

  LayerSurvey Run() && {
    try {
      ListFirstPlies();
      if (!survey_.is_small) PlayAtRandom();
    } catch (const Error& error) {
      if (error.ran_out()) throw;
    }
    survey_.is_nearly_by_ply = moves_back_ * 8 <= moves_listed_;
    survey_.is_exact = moves_back_ == 0;
    if (survey_.is_exact) survey_.ranking = {};
    ChooseRanking();
    if (survey_.layout.varies) survey_.layout.most_words += survey_.layout.most_words / 8;
    return std::move(survey_);
  }

 private:
  static constexpr size_t kLeastWidth = 32;
  static constexpr size_t kMovesToCompare = 4096;

  // Sets `moves_`. The ranking is tried on a few of them.
  void Expand(const Position& key, Random& random) {
    moves_.Truncate(0);
    expander_.Expand(key, moves_);
    for (size_t i = 0; i < moves_.size(); ++i) survey_.layout.Admit(moves_.target(i).size());
    if (moves_.empty() || tos_.size() >= most_positions_ * 2) return;
    const PositionView target = moves_.target(random.Below(moves_.size()));
    survey_.ranking.Admit(key, target, *fields_);
    froms_.Add(key, 0, false);
    tos_.Add(target, 0, false);
  }

  bool IsFull() const {
    return index_.size() >= most_positions_ || moves_listed_ >= 32 * most_positions_ ||
           words_listed_ >= 8 * most_positions_;
  }

  void ListFirstPlies() {
    Random random(0);
    for (size_t id = 0, level_end = 1; id < index_.size(); ++id) {
      if (id == level_end) level_end = index_.size();
      survey_.is_wide = survey_.is_wide || index_.size() - level_end >= kLeastWidth;
      if (IsFull()) return;
      Expand(CopyOf(index_[static_cast<WordIndex::Id>(id)]), random);
      ++expanded_;
      moves_listed_ += moves_.size();
      for (size_t i = 0; i < moves_.size(); ++i) {
        const auto [target, is_new] = index_.Add(moves_.target(i));
        moves_back_ += target < level_end ? 1 : 0;
        words_listed_ += is_new ? moves_.target(i).size() : 0;
      }
    }
    survey_.is_small = true;
  }

  void PlayAtRandom() {
    Random random(1);
    Position key = CopyOf(index_[0]);
    for (size_t work = 0; work < 4 * most_positions_; work += 8 + moves_.bytes() / 32) {
      Expand(key, random);
      key = CopyOf(moves_.empty() ? index_[0] : moves_.target(random.Below(moves_.size())));
    }
  }

  // A field gives at most one term: of those that leave the layers wide, the one that most moves
  // raise.
  void ChooseRanking() {
    std::vector<std::pair<size_t, Ranking::Term>> candidates;
    for (const Ranking::Term& term : survey_.ranking.terms) {
      if (const size_t rises = CountRises({{term}}, kMovesToCompare))
        candidates.emplace_back(rises, term);
    }
    std::ranges::sort(candidates, std::greater(), [](const auto& candidate) {
      return std::tuple(candidate.first, candidate.second.is_count, candidate.second.field);
    });
    Ranking chosen;
    for (const auto& [rises, term] : candidates) {
      if (std::ranges::count(chosen.terms, term.field, &Ranking::Term::field) > 0) continue;
      chosen.terms.push_back(term);
      if (!HasWideLayers(chosen)) chosen.terms.pop_back();
    }
    constexpr size_t kMostMovesEach = 32;  // With more, the ranks cost more than the rest.
    if (!chosen.empty() && moves_listed_ <= kMostMovesEach * expanded_) {
      survey_.is_exact = CountRises(chosen, tos_.size()) == tos_.size();
    }
    survey_.ranking = std::move(chosen);
  }

  // Among about so many of the moves that were tried, spread evenly.
  size_t CountRises(const Ranking& ranking, size_t moves) {
    size_t rises = 0;
    for (size_t i = 0; i < tos_.size(); i += std::max<size_t>(tos_.size() / moves, 1)) {
      const int64_t before = ranking.RankOf(froms_.target(i), *fields_);
      rises += ranking.RankOf(tos_.target(i), *fields_) > before ? 1 : 0;
    }
    return rises;
  }

  bool HasWideLayers(const Ranking& ranking) {
    absl::flat_hash_set<int64_t> ranks;
    for (WordIndex::Id id = 0; id < index_.size(); ++id) {
      ranks.insert(ranking.RankOf(index_[id], *fields_));
    }
    return ranks.size() * kLeastWidth / 2 <= index_.size();
  }

  size_t most_positions_;
  Expander expander_;
  std::unique_ptr<FieldReader> fields_;
  WordIndex index_;
  MoveList moves_;
  MoveList froms_, tos_;  // The moves on which the ranking was tried.
  size_t expanded_ = 0;
  size_t words_listed_ = 0;
  size_t moves_listed_ = 0;
  size_t moves_back_ = 0;  // To a position that was met in the same ply, or before.
  LayerSurvey survey_;
};

}  // namespace

LayerSurvey LayerSurvey::Of(const Game& game, PositionView root, Budget& budget,
                            size_t most_positions) {
  return Surveyor(game, root, budget, most_positions).Run();
}

}  // namespace zermelo
