// The positions of one ply, and the table that gathers them.

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <utility>

#include "core/base/array.h"
#include "core/base/prefetch.h"
#include "core/base/word_index.h"
#include "core/engines/graph/edges.h"

namespace zermelo {

// The game cannot be counted a layer at a time.
struct UnfitForLayers : std::exception {};

// The top bits of a key's hash put it in one of this many parts, which threads can take singly.
inline constexpr int kLayerPartBits = 10;
inline constexpr size_t kLayerParts = size_t{1} << kLayerPartBits;

inline size_t LayerPartOf(uint64_t hash) { return hash >> (64 - kLayerPartBits); }
// A place below `size`, by the bits that follow those.
inline size_t PlaceInPart(uint64_t hash, size_t size) {
  return static_cast<size_t>(__uint128_t{hash << kLayerPartBits} * size >> 64);
}

// The same place in an array of all the parts.
inline size_t PlaceInParts(uint64_t hash, size_t part_size) {
  const size_t size = part_size * kLayerParts;
  return static_cast<size_t>(__uint128_t{hash} * size >> 64);
}

// The top bits are linear in the key on purpose. A move often adds a constant to the key, as when
// it marks a cell. From positions in order of hash, each such move then leads to positions in order
// of hash, so tables are read as a few streams and not at random.
template <size_t kWords>
uint64_t LayerHash(const uint64_t* key) {
  constexpr std::array<uint64_t, 3> kFactors = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93,
                                                0xa0761d6478bd642f};
  uint64_t hash = 0;
  for (size_t i = 0; i < kWords; ++i) hash += key[i] * kFactors[i];
  // That alone tells keys of one word apart, but not longer ones that differ in their words' top
  // bits.
  return kWords == 1 ? hash : hash + (WordIndex::Hash({key, kWords}) >> 28);
}

template <size_t kWords>
bool SameKey(const uint64_t* a, const uint64_t* b) {
  uint64_t difference = 0;
  for (size_t i = 0; i < kWords; ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

// Keys of one width, in order of their parts.
struct Layer {
  explicit Layer(Budget& budget)
      : words(budget), part_starts(budget, kLayerParts + 1), winners(budget) {}

  size_t size() const { return part_starts[kLayerParts]; }

  Array<uint64_t> words;
  Array<size_t> part_starts;  // Counted in keys.
  Array<uint8_t> winners;     // Once it is solved: see WinnerMap.
};

// Throws UnfitForLayers if a position of this part is in two layers. The arrays are scratch space.
template <size_t kWords>
void CheckDistinct(std::span<const Layer> layers, size_t part, Array<uint64_t>& words,
                   Array<uint32_t>& places) {
  size_t count = 0;
  for (const Layer& layer : layers) count += layer.part_starts[part + 1] - layer.part_starts[part];
  if (count < 2) return;
  SizeScratch(words, count * kWords);
  uint64_t* keys = words.begin();
  for (uint64_t* next = keys; const Layer& layer : layers) {
    next = std::copy(layer.words.begin() + layer.part_starts[part] * kWords,
                     layer.words.begin() + layer.part_starts[part + 1] * kWords, next);
  }
  const size_t size = 8 * count;
  SizeScratch(places, size);
  uint32_t* table = places.begin();  // Of places in `keys`, counted from 1.
  std::fill_n(table, size, 0);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t* key = keys + i * kWords;
    size_t slot = PlaceInPart(LayerHash<kWords>(key), size);
    for (; table[slot] != 0; slot = slot + 1 == size ? 0 : slot + 1) {
      if (SameKey<kWords>(keys + (table[slot] - 1) * kWords, key)) throw UnfitForLayers();
    }
    table[slot] = static_cast<uint32_t>(i + 1);
  }
}

// The moves from some neighbours in a layer, as much as the backward pass needs.
struct HashedMoves {
  // Appends it to `words`, from which Take reads it.
  void Keep(Array<uint64_t>& words) const {
    words.Resize(words.size() + 2 + 2 * count + starts[count]);
    uint64_t* next = words.end() - (2 + 2 * count + starts[count]);
    *next++ = count;
    next = std::copy_n(starts, count + 1, next);
    next = std::copy_n(outcomes, count, next);
    std::copy_n(hashes, starts[count], next);
  }
  static HashedMoves Take(Words& words) {
    const size_t count = words[0];
    const HashedMoves moves = {count, &words[1],
                               reinterpret_cast<const int64_t*>(&words[2 + count]),
                               words.data() + 2 + 2 * count};
    words = words.subspan(2 + 2 * count + moves.starts[count]);
    return moves;
  }

  size_t count;
  const size_t* starts;  // These two are as in Edges.
  const int64_t* outcomes;
  const uint64_t* hashes;  // Of the targets.
};

// Sums the ways to reach each key, for many threads at once. Each part is probed linearly.
template <size_t kWords>
class LayerTable {
 public:
  // How many new keys a thread has added to each part.
  using Counts = std::array<size_t, kLayerParts>;
  struct Full : std::exception {};

  explicit LayerTable(Budget& budget) : slots_(budget) {}

  // Makes room for about `expected` keys. It must be empty.
  void Prepare(size_t expected) {
    part_size_ = expected * 3 / 2 / kLayerParts + 24;
    slots_.Resize(part_size_ * kLayerParts);
  }
  void Clear() { std::ranges::fill(slots_, Slot{}); }

  // Adds `ways[i]`, which is positive, to the i-th of `keys`. Throws Full, or UnfitForLayers if a
  // sum reaches 2^63.
  void Add(const uint64_t* keys, std::span<const uint64_t> ways, Counts& counts) {
    constexpr size_t kAhead = 32;
    Slot* const slots = slots_.begin();
    const size_t part_size = part_size_;
    std::array<uint64_t, kAhead> hashes{};
    for (size_t i = 0; i < ways.size() + kAhead; ++i) {
      uint64_t& hash = hashes[i % kAhead];
      if (i >= kAhead) {
        const size_t part = LayerPartOf(hash);
        const bool is_new =
            AddOne({slots + part * part_size, part_size}, PlaceInPart(hash, part_size),
                   keys + (i - kAhead) * kWords, ways[i - kAhead]);
        counts[part] += is_new ? 1 : 0;
      }
      if (i < ways.size()) {
        hash = LayerHash<kWords>(keys + i * kWords);
        const Slot* home = slots + PlaceInParts(hash, part_size);
        StartLoading(home);
        StartLoading(home + 1);
      }
    }
  }

  // Empties a part into `layer`, whose starts are set, and puts the ways at the same places.
  void MoveOut(size_t part, Layer& layer, uint64_t* ways) {
    Slot* slot = &slots_[part * part_size_];
    uint64_t* words = layer.words.begin();
    const size_t end = layer.part_starts[part + 1];
    for (size_t next = layer.part_starts[part]; next < end; ++slot) {
      const Slot found = std::exchange(*slot, {});
      std::ranges::copy(found.key, words + next * kWords);
      ways[next] = found.ways;
      next += found.ways != 0 ? 1 : 0;
    }
  }

 private:
  static constexpr uint64_t kClaimed = ~uint64_t{0};
  static constexpr size_t kMostProbes = 1024;

  struct Slot {
    uint64_t ways;  // 0 if the slot is free, and kClaimed while its key is being written.
    std::array<uint64_t, kWords> key;
  };

  // Gives whether the key is new.
  [[gnu::always_inline]] static bool AddOne(std::span<Slot> part, size_t place, const uint64_t* key,
                                            uint64_t more) {
    for (size_t probe = 0; probe < kMostProbes; ++probe) {
      Slot& slot = part[place];
      const std::atomic_ref ways(slot.ways);
      uint64_t seen = ways.load(std::memory_order_acquire);
      if (seen == 0 && ways.compare_exchange_strong(seen, kClaimed, std::memory_order_acquire)) {
        std::copy_n(key, kWords, slot.key.begin());
        ways.store(more, std::memory_order_release);
        return true;
      }
      while (seen == kClaimed) seen = ways.load(std::memory_order_acquire);
      if (SameKey<kWords>(slot.key.data(), key)) {
        do {
          if ((seen + more) >> 63 != 0) throw UnfitForLayers();
        } while (!ways.compare_exchange_weak(seen, seen + more, std::memory_order_relaxed));
        return false;
      }
      place = place + 1 == part.size() ? 0 : place + 1;
    }
    throw Full();
  }

  Array<Slot> slots_;
  size_t part_size_ = 0;
};

}  // namespace zermelo
