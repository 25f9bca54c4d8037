// External-memory breadth-first search, with delayed duplicate detection. Going forward, the
// targets of a layer's moves are sorted into runs, apart for each layer that they belong to. When
// that layer's turn comes, its runs are merged, which drops the duplicates. Going backward, a
// LayerSolver takes each layer in turn.
//
// No layer is checked against the others, so a position may be in several. It has the same value in
// each, and the last merge leaves one. If the game can repeat, the rounds of some rank come back to
// an earlier one. Those between are then solved again and again, from a first guess of draws, until
// nothing changes. That is right, since a win has a distance, and so cannot rest on itself.
//
// The layout of keys and the ranking are guesses from a survey. A move that breaks one corrects it,
// and the listing starts again.

#include "core/engines/layered/layered_game.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include <mutex>
#include "core/base/error.h"
#include "core/engines/layered/layer_solver.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

// Solves the layers from `first` to the last that is listed, which leads back to it.
void SolveCycle(LayerId first, LayerSolver& solver, LayerState& state, const BlockStore& store) {
  const auto has_same_code = [](const uint64_t* a, const uint64_t* b) {
    return a[PositionRecord::kCode] == b[PositionRecord::kCode];
  };
  for (bool has_changed = true; has_changed;) {
    for (LayerId layer = state.listed.rbegin()->first; layer > first; --layer) {
      state.solved[layer] = solver.Solve(layer);
    }
    SortedRun again = solver.Solve(first);
    has_changed = !AllRecordsMatch(again, state.solved[first], store, has_same_code);
    state.solved[first] = std::move(again);
  }
}

}  // namespace

LayeredGame::LayeredGame(const Game& game, PositionView root, const LayerSurvey& survey,
                         Budget& budget, LayerCheckpoint* checkpoint)
    : budget_(budget),
      checkpoint_(checkpoint),
      store_(checkpoint != nullptr ? checkpoint->store() : std::make_shared<BlockStore>(budget)),
      expander_(game, *store_),
      root_(expander_.KeyOf(root)),
      is_nearly_by_ply_(survey.is_nearly_by_ply) {
  if (checkpoint != nullptr && checkpoint->has_state()) {
    state_ = checkpoint->state();
  } else {
    Restart({survey.layout, survey.ranking});
  }
}

void LayeredGame::Restart(Layering layering) {
  state_ = {std::move(layering)};
  rounds_.clear();
  RecordWords record(ListedFormat().width());
  state_.layering.layout.Write(root_, &record[state_.depth_words()]);
  RunWriter writer(*store_, record.size());
  writer.Add(record);
  const int64_t rank = state_.layering.ranking.RankOf(root_, expander_.fields());
  state_.pending[FirstLayerOf(rank)].push_back(writer.Finish());
}

RecordFormat LayeredGame::ListedFormat() const {
  RecordFormat format = {state_.depth_words(), state_.layering.layout.key_words()};
  if (format.payload_words > 0) {
    format.combine = [](uint64_t* kept, const uint64_t* other) { *kept = std::min(*kept, *other); };
  }
  return format;
}

void LayeredGame::List(std::optional<uint64_t> depth) {
  budget_.progress().SetPhase("listing positions");
  budget_.progress().NoteEngine("sorted layers");
  if (depth) Restart({state_.layering.layout});
  while (true) {
    try {
      ListPending(depth);
      break;
    } catch (const MoveDoesNotFit& move) {
      Layering layering = state_.layering;
      if (!layering.layout.Fits(move.to.size())) {
        layering.layout.Admit(move.to.size() + move.to.size() / 4);
        layering.layout.varies = true;
      }
      layering.ranking.Admit(move.from, move.to, expander_.fields());
      if (layering.ranking.empty() && !is_nearly_by_ply_ && !depth) {
        throw HasNoLayers("no field goes only one way");
      }
      Restart(std::move(layering));
    } catch (const FailureInLayer& failure) {
      throw Fault(failure.error, PathTo(failure.layer, failure.position));
    }
  }
  if (is_cyclic() && expander_.traits().scored) throw HasNoLayers("it is scored, and can repeat");
}

void LayeredGame::ListPending(std::optional<uint64_t> depth) {
  RecordSorter sorter(ListedFormat(), *store_);
  while (!state_.pending.empty()) {
    if (state_.listed.size() + 1 >= size_t{1} << kRoundBits) {
      throw HasNoLayers("it has over a million layers");
    }
    budget_.progress().SetLayer(state_.listed.size() + 1, 0);
    auto& [next, runs] = *state_.pending.begin();
    const LayerId layer = next;
    SortedRun run = MergeRuns(std::move(runs), sorter.format(), *store_, store_->threads());
    runs = {run};
    Save();
    state_.pending.erase(layer);
    if (const auto earlier = depth ? std::nullopt : FindEarlierRound(layer, run)) {
      state_.repeats[layer] = *earlier;
      continue;
    }
    state_.listed[layer] = std::move(run);
    if (RoundOfLayer(layer) == depth) return;
    sorter.GiveRuns(std::move(state_.pending));
    Expand(layer, sorter);
    state_.pending = sorter.TakeRuns();
  }
}

// One with the same positions, none of them deeper.
std::optional<LayerId> LayeredGame::FindEarlierRound(LayerId layer, const SortedRun& run) {
  const RecordFormat format = ListedFormat();
  const auto covers = [&](const uint64_t* earlier, const uint64_t* later) {
    return std::is_eq(format.Compare(earlier, later)) &&
           (format.payload_words == 0 || *earlier <= *later);
  };
  if (RoundOfLayer(layer) == 0) rounds_.clear();
  const Words first_key = Words(run.blocks[0]->first()).last(format.key_words);
  const std::pair summary(run.size(), WordIndex::Hash(first_key));
  for (auto [round, end] = rounds_.equal_range(summary); round != end; ++round) {
    if (AllRecordsMatch(state_.listed.at(round->second), run, *store_, covers))
      return round->second;
  }
  rounds_.emplace(summary, layer);
  return std::nullopt;
}

void LayeredGame::Expand(LayerId layer, RecordSorter& sorter) {
  const KeyLayout layout = state_.layering.layout;
  const size_t depth_words = state_.depth_words();
  const auto add_targets = [&](int worker, const LayerExpander::Piece& piece) {
    if (depth_words == 0) {
      for (size_t move = 0; move < piece.targets.count; ++move) {
        layout.Write(piece.target(move), sorter.Add(worker, layer + 1));
      }
      return;
    }
    for (size_t i = 0; i < piece.edges.size(); ++i) {
      for (const size_t move : piece.edges.moves(i)) {
        uint64_t* record = sorter.Add(worker, piece.layers[move]);
        record[0] = piece.records[i * (1 + layout.key_words())] + 1;
        layout.Write(piece.target(move), record + 1);
      }
    }
  };
  expander_.Expand(state_.layering, layer, state_.listed.at(layer), add_targets);
}

// Each step back is to the least parent in the latest layer that has one.
std::vector<Position> LayeredGame::PathTo(LayerId layer, const Position& position) {
  const KeyLayout layout = state_.layering.layout;
  const size_t width = ListedFormat().width();
  std::vector<Position> path = {position};
  for (auto earlier = state_.listed.find(layer); earlier != state_.listed.begin();) {
    --earlier;
    std::mutex mutex;
    Position parent;
    const auto seek = [&](int /*worker*/, const LayerExpander::Piece& piece) {
      for (size_t i = 0; i < piece.edges.size(); ++i) {
        const auto leads_there = [&](size_t move) {
          return piece.layers[move] == layer && SameWords(piece.target(move), path.back());
        };
        if (std::ranges::none_of(piece.edges.moves(i), leads_there)) continue;
        const PositionView found = layout.Read(piece.records + i * width + state_.depth_words());
        const std::scoped_lock lock(mutex);
        if (parent.empty() || std::is_lt(ComparePositions(found, parent))) parent = CopyOf(found);
      }
    };
    expander_.Expand(state_.layering, earlier->first, earlier->second, seek);
    if (parent.empty()) continue;
    path.push_back(parent);
    layer = earlier->first;
  }
  std::ranges::reverse(path);
  return path;
}

std::unique_ptr<SortedPositions> LayeredGame::TakePositions(bool solves) {
  SolveAll(solves);
  // No shortest line meets a layer twice.
  const auto end_depth = static_cast<uint32_t>(state_.solved.size());
  std::vector<SortedRun> runs;
  for (SortedRun& run : std::views::values(state_.solved)) runs.push_back(std::move(run));
  state_.solved.clear();
  budget_.progress().SetPhase("merging layers");
  return std::make_unique<SortedPositions>(
      std::make_shared<SortedPositions::Shared>(SortedPositions::Shared{
          store_, state_.layering.layout, end_depth, Array<uint64_t>(budget_)}),
      std::move(runs));
}

void LayeredGame::SolveAll(bool solves) {
  Progress& progress = budget_.progress();
  if (solves) progress.SetPhase("solving every position");
  const size_t layers = state_.listed.size() + state_.solved.size();
  double total = 0;
  for (const SortedRun& run : std::views::values(state_.listed)) {
    total += static_cast<double>(run.size());
  }
  LayerSolver solver(state_, expander_, *store_);
  for (double done = 0; !state_.listed.empty();) {
    progress.SetLayer(state_.listed.size(), layers);
    LayerId first = state_.listed.rbegin()->first;
    if (const auto repeat = state_.repeats.find(first + 1);
        solves && repeat != state_.repeats.end()) {
      first = repeat->second;
      SolveCycle(first, solver, state_, *store_);
    } else {
      state_.solved[first] = solves ? solver.Solve(first) : solver.LeaveUnsolved(first);
    }
    for (auto layer = state_.listed.find(first); layer != state_.listed.end();) {
      done += static_cast<double>(layer->second.size());
      layer = state_.listed.erase(layer);
    }
    progress.SetFraction(done / total);
    Save();
  }
}

void LayeredGame::Save() {
  if (checkpoint_ != nullptr) checkpoint_->Save(state_);
}

}  // namespace zermelo
