// It goes through the layers again, and carries to each position the number of ways to reach it. In
// a scored game, the ways that give different margins are different records. If layers are not
// plies, it also carries the plies at which the position is reached, as bits. When either outgrows
// its words, it starts again with twice as many.

#include "core/engines/layered/tree_counter.h"

#include <gmp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "core/runs/merge.h"

namespace zermelo {
namespace {

struct WaysOverflow : std::exception {};
struct PliesOverflow : std::exception {};

// A record is | ways | plies | margin | key |, of which the last two are sorted by.
class TreeCounter {
 public:
  TreeCounter(LayeredGame& game, const Integer& margin, size_t way_words, size_t ply_words)
      : game_(game),
        layering_(game.state().layering),
        store_(game.store()),
        is_scored_(game.expander().traits().scored),
        root_margin_(margin),
        way_words_(way_words),
        ply_words_(ply_words),
        key_start_(way_words + ply_words + (is_scored_ ? 1 : 0)),
        format_{way_words + ply_words, layering_.layout.key_words() + (is_scored_ ? 1 : 0),
                [this](uint64_t* kept, const uint64_t* other) { Combine(kept, other); }},
        tallies_(store_.threads(), Tally(way_words)) {}

  void Count(Census& census) {
    Progress& progress = store_.budget().progress();
    progress.SetPhase("counting games");
    RecordSorter sorter(format_, store_);
    uint64_t* root = sorter.Add(0, game_.state().listed.begin()->first);
    std::fill_n(root, key_start_, 0);
    root[0] = 1;
    if (ply_words_ > 0) root[way_words_] = 1;
    layering_.layout.Write(game_.root(), root + key_start_);
    std::vector<SortedRun> rounds;  // Of one rank.
    const size_t layers = game_.state().listed.size();
    RecordSorter::Buckets pending = sorter.TakeRuns();
    for (size_t number = 1; !pending.empty(); ++number) {
      progress.SetLayer(number, layers);
      auto next = pending.extract(pending.begin());
      sorter.GiveRuns(std::move(pending));
      SortedRun run = MergeRuns(std::move(next.mapped()), format_, store_, store_.threads());
      game_.expander().Expand(layering_, next.key(), run, [&](int worker, const auto& piece) {
        Follow(worker, piece, sorter);
      });
      pending = sorter.TakeRuns();
      if (ply_words_ == 0) continue;
      rounds.push_back(std::move(run));
      if (!pending.contains(next.key() + 1)) CountPlies(std::exchange(rounds, {}));
    }
    Report(census);
  }

 private:
  struct Tally {
    explicit Tally(size_t way_words) { sums.fill(std::vector<uint64_t>(way_words + 16)); }

    // The ways to the endings with each sign of the margin, from negative, and then to all the
    // rest. Their spare words also keep the threads' sums in different cache lines.
    std::array<std::vector<uint64_t>, 4> sums;
    int64_t least_lead = INT64_MAX;  // At an ending, without the root's margin.
    int64_t most_lead = INT64_MIN;
  };

  void Combine(uint64_t* kept, const uint64_t* other) const {
    if (mpn_add_n(kept, kept, other, static_cast<mp_size_t>(way_words_)) != 0) throw WaysOverflow();
    for (size_t i = way_words_; i < way_words_ + ply_words_; ++i) kept[i] |= other[i];
  }

  void Follow(int worker, const LayerExpander::Piece& piece, RecordSorter& sorter) {
    Tally& tally = tallies_[worker];
    const Edges& edges = piece.edges;
    for (size_t i = 0; i < edges.size(); ++i) {
      const uint64_t* record = piece.records + i * format_.width();
      const int64_t lead = is_scored_ ? UnZigZag(record[key_start_ - 1]) : 0;
      size_t kind = 3;
      if (edges.is_ending(i)) {
        const int64_t last_lead = lead + piece.Lead(i, edges.outcomes[i]);
        tally.least_lead = std::min(tally.least_lead, last_lead);
        tally.most_lead = std::max(tally.most_lead, last_lead);
        kind = (root_margin_ + last_lead).sign() + 1;
      }
      uint64_t* sum = tally.sums.at(kind).data();
      mpn_add(sum, sum, static_cast<mp_size_t>(way_words_ + 2), record,
              static_cast<mp_size_t>(way_words_));
      for (const size_t move : edges.moves(i)) {
        uint64_t* next = sorter.Add(worker, piece.layers[move]);
        CopyFewWords(record, way_words_, next);
        if (ply_words_ > 0 && mpn_lshift(next + way_words_, record + way_words_,
                                         static_cast<mp_size_t>(ply_words_), 1) != 0) {
          throw PliesOverflow();
        }
        if (is_scored_) next[key_start_ - 1] = ZigZag(lead + piece.Lead(i, edges.points[move]));
        layering_.layout.Write(piece.target(move), next + key_start_);
      }
    }
  }

  // A position is in only one rank, and there its records are neighbours.
  void CountPlies(std::vector<SortedRun> rounds) {
    ReduceRuns(rounds, format_, store_, store_.threads());
    RunMerger merger(rounds, format_, store_);
    RecordWords key;
    RecordWords plies(ply_words_);
    for (Words records = merger.Next(); !records.empty(); records = merger.Next()) {
      for (; !records.empty(); records = records.subspan(format_.width())) {
        const Words own_key = records.first(format_.width()).subspan(key_start_);
        if (!SameWords(own_key, key)) {
          TakePlies(plies);
          key.assign(own_key.begin(), own_key.end());
        }
        for (size_t i = 0; i < ply_words_; ++i) plies[i] |= records[way_words_ + i];
      }
    }
    TakePlies(plies);
  }

  // Counts them, and clears them. A set is mostly one stretch, perhaps of every other ply, so only
  // the bits that differ from the one two places below are counted.
  void TakePlies(RecordWords& plies) {
    changes_.resize(64 * (ply_words_ + 1));
    for (uint64_t i = 0, below = 0; i <= ply_words_; ++i) {
      const uint64_t word = i < ply_words_ ? std::exchange(plies[i], 0) : 0;
      for (uint64_t bits = word ^ (word << 2 | below >> 62); bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        changes_[64 * i + bit] += (word >> bit & 1) != 0 ? 1 : -1;
      }
      below = word;
    }
  }

  void Report(Census& census) const {
    std::array<Integer, 4> sums;
    Integer first_best;
    Integer second_best;
    for (const Tally& tally : tallies_) {
      for (size_t kind = 0; kind < sums.size(); ++kind) {
        mpz_class sum;
        mpz_import(sum.get_mpz_t(), way_words_ + 2, -1, 8, 0, 0, tally.sums.at(kind).data());
        sums.at(kind) += Integer(sum);
      }
      if (tally.least_lead > tally.most_lead) continue;
      first_best = std::max(first_best, root_margin_ + tally.most_lead);
      second_best = std::max(second_best, -(root_margin_ + tally.least_lead));
    }
    const Integer games = sums[0] + sums[1] + sums[2];
    TreeCounts& tree =
        census.tree.emplace(TreeCounts{games + sums[3], games, sums[2], sums[0], sums[1]});
    if (is_scored_) {
      tree.first_best = first_best;
      tree.second_best = second_best;
    }
    census.by_ply.clear();
    if (ply_words_ == 0) {
      for (const auto& [layer, run] : game_.state().listed) census.by_ply.push_back(run.size());
      return;
    }
    for (size_t ply = 0; ply < changes_.size(); ++ply) {
      const uint64_t count = (ply >= 2 ? census.by_ply[ply - 2] : 0) + changes_[ply];
      if (count == 0) break;
      census.by_ply.push_back(count);
    }
  }

  LayeredGame& game_;
  const Layering& layering_;
  BlockStore& store_;
  bool is_scored_;
  const Integer& root_margin_;
  size_t way_words_;
  size_t ply_words_;
  size_t key_start_;
  RecordFormat format_;
  std::vector<Tally> tallies_;
  std::vector<int64_t> changes_;  // How many more positions each ply has than the one two before.
};

}  // namespace

void CountTreeInLayers(LayeredGame& game, const Integer& margin, Census& census) {
  constexpr size_t kMostFirstWords = 4;
  const size_t layer_words = game.state().listed.size() / 64 + 1;
  size_t way_words = std::min(layer_words, kMostFirstWords);
  size_t ply_words = game.state().layering.ranking.empty() ? 0 : way_words;
  while (true) {
    try {
      TreeCounter(game, margin, way_words, ply_words).Count(census);
      return;
    } catch (const WaysOverflow&) {
      way_words *= 2;
    } catch (const PliesOverflow&) {
      ply_words = std::min(2 * ply_words, layer_words);
    }
  }
}

}  // namespace zermelo
