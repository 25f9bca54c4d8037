#include "core/engines/census/state_space.h"

#include <algorithm>
#include <chrono>
#include <ranges>

#include "core/base/parallel.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

constexpr size_t kCellsPerRead = 4096;  // Of an EdgeStore, so as to stay in the cache.
constexpr std::chrono::nanoseconds kTimePerCell{16};  // About what a pass spends.

}  // namespace

StateSpace::StateSpace(const Game& game, PositionView root, Budget& budget,
                       const CensusTuning& tuning)
    : expander_(game, Expander::Turn::kKeep, budget),
      bulk_(expander_, tuning.worth_sharing),
      worth_sharing_(tuning.worth_sharing),
      index_(traits().position_words, budget) {
  index_.Add(expander_.KeyOf(root));
  if (tuning.keeps_moves) store_.emplace(traits().scored, budget);
  readers_.push_back({Edges(budget)});
}

void StateSpace::Explore(IdList ids, absl::FunctionRef<void(const Edges&, Id numbered)> take) {
  const auto store_and_take = [&](const Expansions& batch) {
    if (store_ && !store_->Append(batch.edges())) DropEdges();
    take(batch.edges(), batch.numbered());
  };
  Traced([&] { bulk_.Explore(ids, index_, store_and_take); },
         [&] { return PathTo(bulk_.failed_at()); });
}

void StateSpace::InOrder(IdList ids, Take take) {
  if (store_) {
    ReadInOrder(ids, readers_[0].edges, take);
  } else {
    bulk_.InOrder(ids, index_, [&](const Expansions& batch) { take(batch.edges()); });
  }
}

void StateSpace::InOrder(IdList ids, Take take, Take other) {
  if (store_ && ThreadsForStored(ids) > 1) {
    ParallelFor(2, 2, [&](int worker, size_t item) {
      ReadInOrder(ids, readers_[worker].edges, item == 0 ? take : other);
    });
    return;
  }
  InOrder(ids, [&](const Edges& edges) {
    take(edges);
    other(edges);
  });
}

void StateSpace::InAnyOrder(IdList ids, Take take) {
  if (!store_) {
    bulk_.InAnyOrder(ids, index_, [&](const Expansions& batch) { take(batch.edges()); });
    return;
  }
  const int threads = ThreadsForStored(ids);
  const size_t size = std::min(StoredBatchSize(), ids.count / threads + 1);
  ParallelFor(threads, (ids.count + size - 1) / size, [&](int worker, size_t item) {
    budget().Poll();
    Edges& edges = readers_[worker].edges;
    store_->Read(ids.Slice(item * size, std::min(size, ids.count - item * size)), edges);
    take(edges);
  });
}

void StateSpace::Backward(const TopologicalOrder& order, Take take,
                          absl::FunctionRef<void()> before_level) {
  size_t first = size();
  for (const uint64_t count : std::views::reverse(order.level_sizes)) {
    budget().progress().SetFraction(1 - static_cast<double>(first) / size());
    first -= count;
    before_level();
    InAnyOrder(order.Slice(first, count), take);
  }
}

// It makes their readers.
int StateSpace::ThreadsForStored(IdList ids) {
  const auto cells = static_cast<int64_t>(ids.count * store_->cells_per_position());
  if (kTimePerCell * cells < worth_sharing_) return 1;
  while (std::ssize(readers_) < budget().threads()) readers_.push_back({Edges(budget())});
  return budget().threads();
}

void StateSpace::ReadInOrder(IdList ids, Edges& edges, Take take) const {
  const size_t size = StoredBatchSize();
  for (size_t first = 0; first < ids.count; first += size) {
    budget().Poll();
    store_->Read(ids.Slice(first, std::min(size, ids.count - first)), edges);
    take(edges);
  }
}

size_t StateSpace::StoredBatchSize() const {
  return kCellsPerRead / store_->cells_per_position() + 1;
}

bool StateSpace::has_many_edges() const {
  return store_ && store_->bytes() > budget().memory_left() / 64;
}

void StateSpace::RestartWithoutEdges() {
  DropEdges();
  const Position root = CopyOf(index_[kRoot]);
  index_ = WordIndex(traits().position_words, budget());
  index_.Add(root);
}

// Every position but the root was first met from one with a lower number.
std::vector<Position> StateSpace::PathTo(Id id) {
  std::vector<Position> path = {CopyOf(index_[id])};
  MoveList moves(budget());
  for (Id parent = id; parent-- > kRoot;) {
    try {
      moves.Truncate(0);
      expander_.Expand(index_[parent], moves);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      continue;
    }
    for (size_t i = 0; i < moves.size(); ++i) {
      if (!SameWords(moves.target(i), path.back())) continue;
      path.push_back(CopyOf(index_[parent]));
      break;
    }
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace zermelo
