#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/engines/graph/edges.h"
#include "core/engines/graph/expander.h"
#include "core/kernels/expand.h"

namespace zermelo {

// Runs the rules on a batch of positions. Its memory is one thread's at a time.
class alignas(64) Expansions {
 public:
  explicit Expansions(Budget& budget);

  // Sets edges(), but for its `targets`, to the moves of `keys`, whose numbers are `ids`. It takes
  // at least one of them, but stops early if the moves are many. If the rules fail, it throws, and
  // edges().size() is the place of that key.
  void Expand(Expander& expander, const PackedList& keys, IdList ids = {});

  // Where the moves lead, with the turn.
  const PackedList& targets() const { return targets_; }
  size_t target_words() const { return target_words_; }
  bool goes_again(size_t i, size_t move) const {
    return (targets_[move].words[0] & 1) == edges_.turns[i];
  }

  // Prepares for the next two, which look the targets up as keys of `expander`.
  void Hash(const Expander& expander);
  // Each sets the edges' `targets`. The first adds those that are new, and for the second none may
  // be.
  void Number(WordIndex& index);
  void LookUp(const WordIndex& index);
  // The size of the index once the targets were in it.
  WordIndex::Id numbered() const { return numbered_; }

  const Edges& edges() const { return edges_; }

 private:
  void MakeRoom(const Traits& traits, size_t room, ExpandJob& job);
  void Run(Expander& expander, ExpandJob& job);
  Words KeyAt(size_t move) const;
  template <typename Find>
  void SetTargets(const WordIndex& index, Find find);

  Edges edges_;
  PackedList targets_;
  size_t target_words_ = 0;
  Array<uint64_t> words_;
  Array<size_t> starts_;
  // Before the kernel has merged the targets by symmetry.
  Array<uint64_t> unmerged_words_;
  Array<size_t> unmerged_starts_;
  bool has_big_scores_ = false;  // The kernel has met one, so it is no longer compiled.
  Array<uint64_t> big_scores_;

  const uint64_t* key_words_ = nullptr;  // words_, or else turnless_words_.
  Array<uint64_t> turnless_words_;
  Array<uint64_t> hashes_;
  WordIndex::Id numbered_ = 0;
};

}  // namespace zermelo
