#include "core/engines/graph/expansions.h"

namespace zermelo {
namespace {

constexpr size_t kAhead = 16;  // How many look-ups early their memory is asked for.

// Sets the batch's targets to `look_up(key, hash)`.
template <typename LookUp>
void LookUpAll(Expansions& batch, const WordIndex& index, LookUp look_up) {
  batch.Hash();
  const size_t count = batch.moves.size();
  batch.targets.Truncate(0);
  batch.targets.MakeRoom(count);
  batch.targets.SetSize(count);
  const uint64_t* hashes = batch.hashes.begin();
  for (size_t i = 0; i < count + 2 * kAhead; ++i) {
    if (i < count) index.PrefetchBucket(hashes[i]);
    if (i - kAhead < count) index.PrefetchKey(hashes[i - kAhead]);
    if (const size_t move = i - 2 * kAhead; move < count) {
      batch.targets[move] = look_up(batch.moves.target(move), hashes[move]);
    }
  }
  batch.numbered = index.size();
}

}  // namespace

void Expansions::Hash() {
  for (size_t move = hashes.size(); move < moves.size(); ++move) {
    hashes.push_back(WordIndex::Hash(moves.target(move)));
  }
}

void Expansions::Number(WordIndex& index) {
  LookUpAll(*this, index, [&](PositionView key, uint64_t hash) { return index.Add(key, hash).id; });
}

void Expansions::LookUp(const WordIndex& index) {
  LookUpAll(*this, index, [&](PositionView key, uint64_t hash) { return *index.Find(key, hash); });
}

}  // namespace zermelo
