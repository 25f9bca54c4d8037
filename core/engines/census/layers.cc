// Going forward, all the threads expand one layer into a table of the next, which sums the ways to
// reach each position. The table is then emptied into a plain list, so a position costs its key and
// no more. Going backward, they expand each layer again, and look the targets up in a WinnerMap of
// the next. A move costs one cache miss each way, and no stage is serial. Only sums are reported,
// so the order within a layer, which depends on timing, does not matter.
//
// No table holds two layers, so a position that comes again in a later ply is found by comparing
// the lists, a part at a time: one part after each layer, which soon shows most such games, and all
// of them at the end.

#include "core/engines/census/layers.h"

#include <algorithm>
#include <vector>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/engines/census/integer_array.h"
#include "core/engines/census/layer.h"
#include "core/engines/census/layer_positions.h"
#include "core/engines/census/winner_map.h"

namespace zermelo {
namespace {

constexpr size_t kMostLayers = 1024;
constexpr size_t kPieceSize = 512;    // Positions whose moves stay in the cache.
constexpr size_t kPartsPerItem = 16;  // For a thread to take at once.

template <size_t kWords>
class LayerCensus {
 public:
  LayerCensus(BulkExpander& bulk, const CensusOptions& options, const CensusTuning& tuning)
      : bulk_(bulk),
        budget_(bulk.ExpanderOf(0).budget()),
        options_(options),
        shares_all_(tuning.worth_sharing.count() == 0),
        ways_(budget_) {
    for (int worker = bulk.Fork(); worker > 0; --worker) workers_.emplace_back(budget_);
    // Rules that pack positions of varying sizes cost far more than writing their moves down.
    constexpr size_t kForCheapRules = size_t{64} << 20;
    const bool sizes_vary = bulk.ExpanderOf(0).traits().position_words == 0;
    const size_t bytes =
        std::min(budget_.memory_left() / 4, sizes_vary ? SIZE_MAX : kForCheapRules);
    if (options.values && tuning.keeps_moves) room_to_keep_ = static_cast<double>(bytes) / 8;
  }

  Enumerated Run(PositionView root) {
    Layer& first = layers_.emplace_back(budget_);
    first.words.Append(root);
    const size_t part = LayerPartOf(LayerHash<kWords>(root.data()));
    std::fill(&first.part_starts[part + 1], first.part_starts.end(), 1);
    ways_.push_back(1);
    GoForward();
    ForEachPart(census_.positions, [&](Worker& worker, size_t i) { CheckPart(worker, i); });
    if (!options_.depth) {
      census_.endings = tally_.endings;
      census_.cyclic = false;
      const auto& [second_wins, draws, first_wins] = tally_.games;
      census_.tree = {Total(tally_.nodes).value(), Total(first_wins + second_wins + draws).value(),
                      Total(first_wins).value(), Total(second_wins).value(), Total(draws).value()};
    }
    if (options_.values) GoBackward();
    if (!options_.lists) return {census_};
    return {census_, NewLayerPositions(kWords, std::move(layers_))};
  }

 private:
  struct Tally {
    void Add(const Tally& more) {
      positions += more.positions;
      endings += more.endings;
      moves += more.moves;
      nodes += more.nodes;
      for (size_t i = 0; i < games.size(); ++i) games.at(i) += more.games.at(i);
    }

    uint64_t positions = 0;
    uint64_t endings = 0;
    uint64_t moves = 0;
    __uint128_t nodes = 0;
    std::array<__uint128_t, 3> games{};  // By the first player's outcome, from a loss.
  };

  struct Worker {
    explicit Worker(Budget& budget)
        : expansions(budget), words(budget), winners(budget), entries(budget), places(budget) {}

    Expansions expansions;
    Tally tally;
    ValueCounts values;
    LayerTable<kWords>::Counts added{};
    // Scratch space.
    Array<uint64_t> words;
    Array<uint8_t> winners;
    Array<WinnerMap::Entry> entries;
    Array<uint32_t> places;
  };

  bool has_distances() const { return options_.lists && options_.values; }

  int ThreadsFor(size_t positions) const {
    return positions >= 256 || shares_all_ ? static_cast<int>(workers_.size()) : 1;
  }

  template <typename Work>
  void ForEachPart(size_t positions, Work work) {
    ParallelFor(ThreadsFor(positions / 64), kLayerParts / kPartsPerItem,
                [&](int worker, size_t item) {
                  budget_.Poll();
                  for (size_t i = 0; i < kPartsPerItem; ++i)
                    work(workers_[worker], item * kPartsPerItem + i);
                });
  }

  // A thread takes a batch of neighbours, which is long so that its streams of targets are.
  size_t BatchSize(const Layer& layer) const {
    return std::min<size_t>(16 * kPieceSize, layer.size() / (16 * workers_.size()) + 1);
  }
  size_t BatchCount(const Layer& layer) const { return (layer.size() - 1) / BatchSize(layer) + 1; }

  // Expands a batch into the worker's `expansions`, in one piece or more. After each it calls
  // `take` with the place in the layer of the first position.
  template <typename Take>
  void ExpandBatch(int worker, const Layer& layer, size_t batch, Take take) {
    Expansions& expansions = workers_[worker].expansions;
    const size_t end = std::min(layer.size(), (batch + 1) * BatchSize(layer));
    for (size_t first = batch * BatchSize(layer); first < end; first += expansions.edges().size()) {
      expansions.Expand(bulk_.ExpanderOf(worker), {&layer.words[first * kWords], nullptr, kWords,
                                                   std::min(kPieceSize, end - first)});
      const PackedList& targets = expansions.targets();
      for (size_t move = 0; targets.width == 0 && move < targets.count; ++move) {
        if (targets[move].size != kWords) throw UnfitForLayers();
      }
      take(first);
    }
  }

  static HashedMoves Hash(Worker& worker) {
    const PackedList targets = worker.expansions.targets();
    SizeScratch(worker.words, targets.count);
    uint64_t* hashes = worker.words.begin();
    for (size_t move = 0; move < targets.count; ++move) {
      hashes[move] = LayerHash<kWords>(targets.words + move * kWords);
    }
    const Edges& edges = worker.expansions.edges();
    return {edges.size(), edges.starts.begin(), edges.outcomes.begin(), hashes};
  }

  void GoForward() {
    LayerTable<kWords> table(budget_);
    double growth = 16;
    double moves_each = 0;
    for (size_t size = 1; size > 0; size = layers_.back().size()) {
      census_.by_ply.push_back(size);
      census_.positions += size;
      if (options_.depth && layers_.size() > *options_.depth) break;
      if (layers_.size() > (has_distances() ? WinnerMap::kFar : kMostLayers))
        throw UnfitForLayers();
      const auto count = static_cast<double>(size);
      // The moves are kept for the backward pass only if they will all fit.
      if (count * (2 + moves_each) * (1 + growth) > room_to_keep_) {
        room_to_keep_ = 0;
        kept_.clear();
      }
      auto expected = static_cast<size_t>(count * growth) + kLayerParts;
      for (; !TryToGather(table, expected); expected *= 4) {
        if (DoKeysClump(expected)) throw UnfitForLayers();
      }
      const uint64_t moves_before = tally_.moves;
      for (const Worker& worker : workers_) tally_.Add(worker.tally);
      moves_each = static_cast<double>(tally_.moves - moves_before) / count;
      room_to_keep_ -= count * (2 + moves_each);
      AddLayer(table);
      growth = static_cast<double>(layers_.back().size()) / count;
      CheckPart(workers_[0], 0);
    }
    if (layers_.back().size() == 0) layers_.pop_back();
    ways_ = Array<uint64_t>(budget_);
  }

  // Expands the last layer into the table. Gives false if that was too small.
  bool TryToGather(LayerTable<kWords>& table, size_t expected) {
    const Layer& layer = layers_.back();
    table.Prepare(expected);
    for (Worker& worker : workers_) {
      worker.tally = {};
      worker.added = {};
    }
    std::vector<Array<uint64_t>> kept;
    while (room_to_keep_ > 0 && kept.size() < BatchCount(layer)) kept.emplace_back(budget_);
    try {
      ParallelFor(ThreadsFor(layer.size()), BatchCount(layer), [&](int worker, size_t batch) {
        ExpandBatch(worker, layer, batch, [&](size_t first) {
          Gather(workers_[worker], &ways_[first], table);
          if (!kept.empty()) Hash(workers_[worker]).Keep(kept[batch]);
        });
      });
    } catch (const typename LayerTable<kWords>::Full&) {
      table.Clear();
      return false;
    }
    if (!kept.empty()) kept_.push_back(std::move(kept));
    return true;
  }

  // After a table for `expected` keys was too small: whether it was large, and had room for all the
  // layer's moves many times over. Its own count of keys cannot tell, as it fills in order of hash.
  bool DoKeysClump(size_t expected) const {
    constexpr size_t kLargeTable = size_t{1} << 17;
    Tally seen;
    for (const Worker& worker : workers_) seen.Add(worker.tally);
    const size_t moves = (seen.moves / seen.positions + 1) * layers_.back().size();
    return expected >= std::max(kLargeTable, 8 * moves);
  }

  static void Gather(Worker& worker, const uint64_t* ways, LayerTable<kWords>& table) {
    const Edges& edges = worker.expansions.edges();
    const PackedList& targets = worker.expansions.targets();
    constexpr size_t kStride = 8;  // Writing too many costs less than a loop of varying length.
    SizeScratch(worker.words, targets.count + kStride);
    uint64_t* ways_by_move = worker.words.begin();
    const size_t* starts = edges.starts.begin();
    Tally tally = {.positions = edges.size(), .moves = targets.count};
    for (size_t i = 0, count = edges.size(); i < count; ++i) {
      const uint64_t own = ways[i];
      const size_t end = starts[i + 1];
      tally.nodes += own;
      for (size_t move = starts[i]; move < end; move += kStride) {
        std::fill_n(ways_by_move + move, kStride, own);
      }
      if (starts[i] < end) continue;
      ++tally.endings;
      tally.games[1 + (edges.turns[i] == 0 ? edges.outcomes[i] : -edges.outcomes[i])] += own;
    }
    worker.tally.Add(tally);
    table.Add(targets.words, {ways_by_move, targets.count}, worker.added);
  }

  void AddLayer(LayerTable<kWords>& table) {
    Layer& layer = layers_.emplace_back(budget_);
    for (size_t part = 0; part < kLayerParts; ++part) {
      layer.part_starts[part + 1] = layer.part_starts[part];
      for (const Worker& worker : workers_) layer.part_starts[part + 1] += worker.added[part];
    }
    layer.words.Resize(layer.size() * kWords);
    ways_.Resize(layer.size());
    ForEachPart(layer.size(), [&](Worker& /*worker*/, size_t part) {
      table.MoveOut(part, layer, ways_.begin());
    });
  }

  void CheckPart(Worker& worker, size_t part) {
    CheckDistinct<kWords>(layers_, part, worker.words, worker.places);
  }

  void GoBackward() {
    budget_.progress().SetPhase("solving every position");
    WinnerMap next(budget_);
    for (uint64_t solved = 0, count = layers_.size(); count > 0; --count) {
      Layer& layer = layers_[count - 1];
      const bool is_kept = kept_.size() == count;
      Array<uint8_t>& winners = layer.winners;
      winners.Resize(layer.size());
      ParallelFor(ThreadsFor(layer.size()), BatchCount(layer), [&](int number, size_t batch) {
        Worker& worker = workers_[number];
        const auto solve = [&](const HashedMoves& moves, size_t first) {
          Solve(worker, moves, &layer.words[first * kWords], next, &winners[first]);
          return first + moves.count;
        };
        if (!is_kept) {
          ExpandBatch(number, layer, batch, [&](size_t first) { solve(Hash(worker), first); });
          return;
        }
        budget_.Poll();
        size_t first = batch * BatchSize(layer);
        for (Words words = kept_.back()[batch]; !words.empty();) {
          first = solve(HashedMoves::Take(words), first);
        }
      });
      if (is_kept) kept_.pop_back();
      next.Prepare(layer.size());
      ForEachPart(layer.size(),
                  [&](Worker& worker, size_t part) { Store(worker, layer, part, winners, next); });
      solved += layer.size();
      budget_.progress().SetFraction(static_cast<double>(solved) /
                                     static_cast<double>(census_.positions));
      if (!options_.lists) layers_.pop_back();
    }
    ValueCounts& total = census_.values.emplace();
    for (const Worker& worker : workers_) total += worker.values;
  }

  // Without distances, every win counts as being at distance 0, so fewer cells of the map clash.
  void Solve(Worker& worker, HashedMoves moves, const uint64_t* keys, const WinnerMap& next,
             uint8_t* winners) const {
    const int64_t step = has_distances() ? 1 : 0;
    const size_t move_count = moves.starts[moves.count];
    SizeScratch(worker.winners, move_count + 8);
    SizeScratch(worker.entries, move_count);
    const uint8_t* after = worker.winners.begin();
    next.LookUp({moves.hashes, move_count}, worker.winners.begin(), worker.entries.begin());
    ValueCounts counts;
    for (size_t i = 0; i < moves.count; ++i) {
      const uint64_t turn = keys[i * kWords] & 1;
      const int64_t side = 1 - 2 * static_cast<int64_t>(turn);
      const size_t count = moves.starts[i + 1] - moves.starts[i];
      const int64_t best =
          WinnerMap::BestOf(after + moves.starts[i], count, turn) - WinnerMap::kDrawn;
      const int64_t lead =
          std::array{best - step * SignOfCode(best),
                     side * moves.outcomes[i] * WinnerMap::kFar}[count == 0 ? 1 : 0];
      winners[i] = static_cast<uint8_t>(WinnerMap::kDrawn + lead);
      counts.lost += side * lead < 0 ? 1 : 0;
      counts.drawn += lead == 0 ? 1 : 0;
    }
    counts.won = moves.count - counts.lost - counts.drawn;
    worker.values += counts;
  }

  static void Store(Worker& worker, const Layer& layer, size_t part, const Array<uint8_t>& winners,
                    WinnerMap& map) {
    const size_t first = layer.part_starts[part];
    SizeScratch(worker.entries, layer.part_starts[part + 1] - first);
    for (size_t i = first; WinnerMap::Entry & entry : worker.entries) {
      entry = {LayerHash<kWords>(&layer.words[i * kWords]), winners[i]};
      ++i;
    }
    map.Store(part, worker.entries);
  }

  BulkExpander& bulk_;
  Budget& budget_;
  const CensusOptions& options_;
  bool shares_all_;
  std::vector<Worker> workers_;
  std::vector<Layer> layers_;
  Array<uint64_t> ways_;  // To each position of the last layer.
  Tally tally_;
  Census census_;
  std::vector<std::vector<Array<uint64_t>>> kept_;  // HashedMoves, by layer and batch.
  double room_to_keep_ = 0;                         // In words.
};

}  // namespace

std::optional<Enumerated> CountInLayers(BulkExpander& bulk, PositionView root,
                                        const CensusOptions& options, const CensusTuning& tuning) {
  bulk.ExpanderOf(0).budget().progress().NoteEngine("census in layers");
  try {
    if (root.size() == 1) return LayerCensus<1>(bulk, options, tuning).Run(root);
    if (root.size() == 2) return LayerCensus<2>(bulk, options, tuning).Run(root);
    if (root.size() == 3) return LayerCensus<3>(bulk, options, tuning).Run(root);
    return std::nullopt;
  } catch (const UnfitForLayers&) {
    return std::nullopt;
  } catch (const Error& error) {
    const bool has_disk = bulk.ExpanderOf(0).budget().disk() != nullptr;
    if (error.ran_out() && (error.reason() != Reason::kOutOfMemory || has_disk)) throw;
    return std::nullopt;
  }
}

}  // namespace zermelo
