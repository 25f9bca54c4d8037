// Positions are written in order, a block at a time. The first position of each block, with its
// offset in place of a code, makes an entry of the index. That is written as blocks in turn, and so
// on until one block is left. In each round one thread merges the next positions while the rest
// compress the last.

#include "core/tables/files/table_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/tables/files/block_coding.h"
#include "core/tables/files/format.h"
#include "core/tables/positions/sorted_positions.h"

namespace zermelo {
namespace {

class TableWriter {
 public:
  TableWriter(const GameDigest& digest, TableDescription& description, WorkFile& file,
              Budget& budget)
      : description_(description),
        file_(file),
        budget_(budget),
        header_{digest, Checksum(digest.rules + digest.parameters,
                                 Checksum(AsBytes(PositionView(description.root))))},
        encoders_(budget.threads()),
        index_(budget) {}

  void Write(const SortedPositions& positions) {
    budget_.progress().SetPhase("writing the table");
    file_.Extend(TableHeader::kBytes);
    WritePositions(positions);
    for (; index_.size() > 1; ++header_.index_levels) WriteIndexLevel();
    header_.top_offset = index_.code(0);
    description_.probable_primes = budget_.probable_primes();
    header_.description_offset = Append(description_.Encode());
    header_.file_bytes = file_.size();
    file_.Write(0, header_.Encode());
  }

 private:
  struct Leaf {
    PositionBatch positions;
    std::string bytes;
    ValueCounts counts;
    uint32_t end_depth = 0;
  };

  void WritePositions(const SortedPositions& positions) {
    const size_t bytes_each = kBlockPositions * (32 + 12 * positions.layout().most_words);
    const size_t count = std::clamp<size_t>(budget_.memory_left() / 16 / bytes_each, 1,
                                            size_t{32} * budget_.threads());
    std::vector<Leaf> leaves;
    std::vector<Leaf> next;
    while (next.size() < count) {
      leaves.push_back({PositionBatch(budget_)});
      next.push_back({PositionBatch(budget_)});
    }
    SortedPositions::Cursor cursor(positions);
    const auto total = static_cast<double>(positions.size_at_most());
    do {
      ParallelFor(budget_.threads(), 1 + count, [&](int worker, size_t item) {
        if (item > 0) {
          Encode(leaves[item - 1], encoders_[worker]);
          return;
        }
        for (Leaf& leaf : next) {
          Store(leaf);
          cursor.Read(kBlockPositions, leaf.positions);
        }
      });
      std::swap(leaves, next);
      budget_.progress().SetFraction(static_cast<double>(description_.counts.total()) / total);
    } while (leaves[0].positions.size() + next[0].positions.size() > 0);
  }

  static void Encode(Leaf& leaf, BlockEncoder& encoder) {
    if (leaf.positions.size() == 0) return;
    leaf.bytes = encoder.Encode(leaf.positions);
    leaf.counts = {};
    for (size_t i = 0; i < leaf.positions.size(); ++i) {
      leaf.counts.Add(leaf.positions.sign(i));
      leaf.end_depth = std::max(leaf.end_depth, leaf.positions.depth(i) + 1);
    }
  }

  void Store(const Leaf& leaf) {
    if (leaf.positions.size() == 0) return;
    index_.Add(leaf.positions.position(0), Append(leaf.bytes), 0);
    description_.counts += leaf.counts;
    description_.end_depth = std::max(description_.end_depth, leaf.end_depth);
    description_.layout.Admit(leaf.positions.position(0).size());
    description_.layout.Admit(leaf.positions.position(leaf.positions.size() - 1).size());
  }

  // Every look-up reads a block of each level, so they are small.
  void WriteIndexLevel() {
    constexpr size_t kEntries = 256;
    const PositionBatch entries = std::exchange(index_, PositionBatch(budget_));
    PositionBatch block(budget_);
    for (size_t first = 0; first < entries.size(); first += kEntries) {
      block.Clear();
      for (size_t i = first; i < std::min(entries.size(), first + kEntries); ++i) {
        block.Add(entries.position(i), entries.code(i), 0);
      }
      index_.Add(block.position(0), Append(encoders_[0].Encode(block)), 0);
    }
  }

  // Gives its offset.
  int64_t Append(const std::string& block) {
    const std::string bytes = header_.PrefixOf(block, file_.size()) + block;
    const uint64_t offset = file_.Extend(bytes.size());
    file_.Write(offset, bytes);
    return static_cast<int64_t>(offset);
  }

  TableDescription& description_;
  WorkFile& file_;
  Budget& budget_;
  TableHeader header_;
  std::vector<BlockEncoder> encoders_;
  PositionBatch index_;  // Of the level that is being written.
};

}  // namespace

void WriteTable(PositionSet& positions, const GameDigest& digest, TableDescription& description,
                WorkFile& file, Budget& budget) {
  description.has_scored_cycles = positions.has_scored_cycles();
  TableWriter writer(digest, description, file, budget);
  if (const SortedPositions* sorted = positions.sorted()) {
    writer.Write(*sorted);
    return;
  }
  budget.progress().SetPhase("sorting positions");
  const auto together = [](int /*worker*/, const PositionBatch& /*batch*/,
                           std::span<std::optional<uint32_t>> groups) {
    std::ranges::fill(groups, 0);
  };
  writer.Write(SortPositions(positions, {.threads = budget.threads()}, together, budget).at(0));
}

}  // namespace zermelo
