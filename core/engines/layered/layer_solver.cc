// A sort-merge join. Each thread makes the moves of as many positions as it has memory for, sorts
// their targets, and reads the solved layers in order beside them. It skips the blocks that no move
// leads to. So nothing is looked up at random, and a layer need never fit in memory.

#include "core/engines/layered/layer_solver.h"

#include <algorithm>
#include <stdexcept>

#include "core/base/parallel.h"
#include "core/base/prefetch.h"
#include "core/tables/positions/sorted_positions.h"

namespace zermelo {

LayerSolver::Batch::Batch(size_t key_words, BlockStore& store)
    : records(store.budget()),
      move_counts(store.budget()),
      leads(store.budget()),
      requests(1 + key_words, store.budget()),
      scratch(store.budget()),
      reader(store),
      writer(store, PositionRecord::kKey + key_words) {}

LayerSolver::LayerSolver(const LayerState& state, LayerExpander& expander, BlockStore& store)
    : state_(state),
      expander_(expander),
      layout_(state.layering.layout),
      is_scored_(expander.traits().scored),
      most_words_(std::min<size_t>(store.memory() / 3 / store.threads(), 256 << 20) / 8) {
  batches_.reserve(store.threads());
  while (std::ssize(batches_) < store.threads()) {
    batches_.emplace_back(layout_.key_words(), store);
  }
}

SortedRun LayerSolver::Solve(LayerId layer) {
  const SortedRun& listed = state_.listed.at(layer);
  std::vector<SortedRun> parts(listed.blocks.size());
  expander_.Expand(
      state_.layering, layer, listed, [&](int worker, const LayerExpander::Piece& piece) {
        Batch& batch = batches_[worker];
        Add(layer, piece, batch);
        const size_t words = batch.records.size() + batch.leads.size() + 2 * batch.requests.words();
        if (words >= most_words_) Finish(batch, parts);
      });
  const int threads = expander_.ThreadsFor(listed);
  ParallelFor(threads, threads, [&](int /*worker*/, size_t i) { Finish(batches_[i], parts); });
  SortedRun solved;
  for (SortedRun& part : parts) solved.Append(std::move(part));
  return solved;
}

SortedRun LayerSolver::LeaveUnsolved(LayerId layer) {
  Batch& batch = batches_[0];
  for (const std::shared_ptr<Block>& block : state_.listed.at(layer).blocks) {
    AppendRecords(layer, batch.reader.Read(*block).data(), block->count(), batch.records);
    batch.writer.Add(batch.records);
    batch.records.Truncate(0);
  }
  return batch.writer.Finish();
}

void LayerSolver::AppendRecords(LayerId layer, const uint64_t* listed, size_t count,
                                Array<uint64_t>& records) const {
  const size_t key_words = layout_.key_words();
  const size_t depth_words = state_.depth_words();
  const size_t words = count * (PositionRecord::kKey + key_words);
  records.MakeRoom(words);
  for (uint64_t* record = records.end(); count > 0; --count) {
    record[PositionRecord::kCode] = 0;
    record[PositionRecord::kDepth] = depth_words != 0 ? listed[0] : RoundOfLayer(layer);
    CopyFewWords(listed + depth_words, key_words, record + PositionRecord::kKey);
    record += PositionRecord::kKey + key_words;
    listed += depth_words + key_words;
  }
  records.SetSize(records.size() + words);
}

void LayerSolver::Add(LayerId layer, const LayerExpander::Piece& piece, Batch& batch) const {
  const Edges& edges = piece.edges;
  const KeyLayout layout = layout_;
  const size_t width = PositionRecord::kKey + layout.key_words();
  if (batch.blocks.empty() || batch.blocks.back().first != piece.block) {
    batch.blocks.emplace_back(piece.block, 0);
  }
  batch.blocks.back().second += edges.size();
  AppendRecords(layer, piece.records, edges.size(), batch.records);
  uint64_t* records = batch.records.end() - edges.size() * width;
  for (size_t i = 0; i < edges.size(); ++i) {
    // An ending's outcome is also its code, in either kind of game.
    records[i * width + PositionRecord::kCode] = ZigZag(edges.outcomes[i]);
    batch.move_counts.push_back(static_cast<uint32_t>(edges.starts[i + 1] - edges.starts[i]));
  }
  const size_t first_move = batch.leads.size();
  SizeScratch(batch.leads, first_move + piece.targets.count);
  int64_t* leads = batch.leads.begin() + first_move;
  std::fill_n(leads, piece.targets.count, 0);
  for (size_t i = 0; is_scored_ && i < edges.size(); ++i) {
    for (const size_t move : edges.moves(i)) leads[move] = piece.Lead(i, edges.points[move]);
  }
  for (size_t move = 0; move < piece.targets.count; ++move) {
    uint64_t* request = batch.requests.Add(piece.layers[move]);
    request[0] = first_move + move;
    layout.Write(piece.target(move), request + 1);
  }
}

void LayerSolver::Finish(Batch& batch, std::vector<SortedRun>& parts) const {
  batch.requests.Drain([&](LayerId layer, Array<uint64_t>& requests) {
    const auto repeat = state_.repeats.find(layer);
    const auto solved = state_.solved.find(repeat == state_.repeats.end() ? layer : repeat->second);
    if (solved == state_.solved.end()) return;
    SortRecords({1, layout_.key_words()}, requests, batch.scratch);
    WithWidth(layout_.key_words(),
              [&](auto key_words) { LookUp<key_words>(solved->second, requests, batch); });
  });
  ChooseBestMoves(batch);
  const size_t width = PositionRecord::kKey + layout_.key_words();
  for (std::span<const uint64_t> rest = batch.records; const auto& [block, count] : batch.blocks) {
    batch.writer.Add(rest.first(count * width));
    parts[block].Append(batch.writer.Finish());
    rest = rest.subspan(count * width);
  }
  batch.blocks.clear();
  batch.records.Truncate(0);
  batch.move_counts.Truncate(0);
  batch.leads.Truncate(0);
}

template <size_t kKeyWords>
void LayerSolver::LookUp(const SortedRun& solved, std::span<const uint64_t> requests,
                         Batch& batch) const {
  constexpr size_t kAhead = 16;
  const size_t key_words = kKeyWords != 0 ? kKeyWords : layout_.key_words();
  const size_t request_width = 1 + key_words;
  const RecordFormat keys = {0, key_words};
  int64_t* const leads = batch.leads.begin();
  const uint64_t* record = nullptr;
  const uint64_t* last_key = nullptr;  // Of the block that has been read.
  std::vector<uint64_t> sought(PositionRecord::kKey + key_words);
  for (size_t at = 0; at < requests.size(); at += request_width) {
    const uint64_t* key = &requests[at + 1];
    if (const size_t ahead = at + kAhead * request_width; ahead < requests.size()) {
      StartLoading(leads + requests[ahead]);
    }
    if (last_key == nullptr || std::is_gt(keys.Compare(key, last_key))) [[unlikely]] {
      CopyFewWords(key, key_words, &sought[PositionRecord::kKey]);
      const size_t block = solved.BlockOf({PositionRecord::kKey, key_words}, sought.data());
      const std::span<const uint64_t> records = batch.reader.Read(*solved.blocks[block]);
      record = records.data();
      last_key = records.last(key_words).data();
    }
    while (record + PositionRecord::kKey != last_key &&
           std::is_lt(keys.Compare(record + PositionRecord::kKey, key))) {
      record += PositionRecord::kKey + key_words;
    }
    if (std::is_neq(keys.Compare(record + PositionRecord::kKey, key))) {
      throw std::logic_error("a move leads to a position that was not listed");
    }
    const int64_t code = UnZigZag(record[PositionRecord::kCode]);
    leads[requests[at]] += (key[0] & 1) == 0 ? code : -code;
  }
}

void LayerSolver::ChooseBestMoves(Batch& batch) const {
  const size_t width = PositionRecord::kKey + layout_.key_words();
  const bool is_scored = is_scored_;
  const int64_t* lead = batch.leads.begin();
  uint64_t* record = batch.records.begin();
  for (size_t i = 0; i < batch.move_counts.size(); ++i, record += width) {
    if (batch.move_counts[i] == 0) continue;
    const int64_t side = (record[PositionRecord::kKey] & 1) == 0 ? 1 : -1;
    int64_t best = INT64_MIN;
    for (const int64_t* end = lead + batch.move_counts[i]; lead != end; ++lead) {
      best = std::max(best, is_scored ? side * *lead : MeritOfCode(side * *lead));
    }
    record[PositionRecord::kCode] = ZigZag(is_scored ? best : MeritOfCode(best) + SignOfCode(best));
  }
}

}  // namespace zermelo
