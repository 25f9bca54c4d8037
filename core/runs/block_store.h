#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/base/work_file.h"
#include "core/runs/records.h"

namespace zermelo {

class BlockStore;

// Some records in order, compressed. Their room is freed with this.
class Block {
 public:
  Block(BlockStore& store, RecordWords first, size_t count);
  ~Block();

  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  const RecordWords& first() const { return first_; }
  size_t count() const { return count_; }

 private:
  friend class BlockStore;

  BlockStore& store_;
  RecordWords first_;
  size_t count_;
  std::string held_;                // Its bytes, if they are in memory.
  std::optional<uint64_t> offset_;  // Of the same in the file, which the next two are about.
  size_t size_ = 0;
  uint64_t checksum_ = 0;
};

// Keeps blocks in an eighth of the budget's memory, and the rest in a file. With no disk, all are
// in memory. It must outlive them. Thread-safe.
class BlockStore {
 public:
  // The file is a scratch file, unless it is given a path.
  explicit BlockStore(Budget& budget, std::optional<std::filesystem::path> path = std::nullopt);

  // REQUIRES: there are some records.
  std::shared_ptr<Block> Put(std::span<const uint64_t> records, size_t width, Array<char>& scratch);
  // Sets `records`. Throws Damage if the file has changed.
  void Get(const Block& block, Array<uint64_t>& records, Array<char>& scratch) const;

  // Blocks can outlast the process, in a file that has a path. Nothing else may use the store
  // during these calls. Save makes sure that the block is stored, and describes it.
  void Save(Block& block, std::string& description);
  // All must be loaded before any other block is put, and FinishLoading called in any case.
  std::shared_ptr<Block> Load(ByteReader& description);
  void FinishLoading();

  Budget& budget() const { return budget_; }
  // The memory that was free at the start, of which those who use it take their shares.
  size_t memory() const { return memory_; }
  // As many of the budget's threads as that is enough for.
  int threads() const { return threads_; }
  // How large a block should be.
  size_t block_words() const { return block_words_; }

 private:
  friend class Block;

  bool TryToHold(Block& block, std::string_view bytes);
  void Write(Block& block, std::string_view bytes);
  void Forget(const Block& block);
  // These need the lock.
  uint64_t Allocate(size_t size);
  void Free(uint64_t offset, size_t size);
  void Unlist(std::map<uint64_t, size_t>::iterator gap);

  Budget& budget_;
  size_t memory_;
  int threads_;
  size_t block_words_;
  std::mutex mutex_;
  size_t held_bytes_ = 0;
  std::optional<WorkFile> file_;
  std::map<uint64_t, size_t> gaps_;  // The size of the free room at each offset.
  std::set<std::pair<size_t, uint64_t>> gaps_by_size_;
  std::optional<std::map<uint64_t, size_t>> loaded_;  // The room in use, until FinishLoading.
};

}  // namespace zermelo
