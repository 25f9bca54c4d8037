#include "core/tables/files/table_reader.h"

#include <fcntl.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/parallel.h"

namespace zermelo {
namespace {

template <typename Read>
auto OrDamage(Read read) {
  try {
    return read();
  } catch (const std::system_error& error) {
    throw Damage("cannot be read (" + error.code().message() + ")");
  }
}

// How many of the block's positions are not after this one.
size_t CountUpTo(const PositionBatch& block, PositionView position) {
  size_t count = 0;
  for (size_t most = block.size(); count < most;) {
    const size_t middle = (count + most) / 2;
    if (std::is_lteq(ComparePositions(block.position(middle), position))) {
      count = middle + 1;
    } else {
      most = middle;
    }
  }
  return count;
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, Budget& budget)
    : budget_(budget),
      file_(OrDamage([&] { return File(path, O_RDONLY); })),
      header_(OrDamage([&] { return TableHeader::Read(file_); })) {
  ReadBlock(header_.description_offset, bytes_);
  description_ = TableDescription::Decode(bytes_);
}

uint64_t TableReader::ReadBlock(uint64_t offset, std::string& bytes) const {
  budget_.Poll();
  return OrDamage([&] { return header_.ReadBlock(file_, offset, bytes); });
}

const PositionBatch& TableReader::BlockAt(uint64_t offset) {
  if (cache_.empty()) {
    const size_t room = std::min<size_t>(budget_.memory_left() / 8, 64 << 20);
    const size_t bytes_each =
        kBlockPositions * (32 + 12 * std::min<size_t>(layout().most_words, 64));
    while (cache_.size() <= room / bytes_each) cache_.push_back({0, PositionBatch(budget_)});
  }
  CachedBlock& cached = cache_[WordIndex::Hash({&offset, 1}) % cache_.size()];
  if (cached.offset != offset) {
    cached.offset = 0;
    ReadBlock(offset, bytes_);
    decoder_.Decode(bytes_, cached.positions);
    cached.offset = offset;
  }
  return cached.positions;
}

std::optional<Value> TableReader::Find(PositionView position) {
  uint64_t offset = header_.top_offset;
  for (uint64_t level = header_.index_levels;; --level) {
    budget_.Poll();
    const PositionBatch& block = BlockAt(offset);
    const size_t count = CountUpTo(block, position);
    if (count == 0) return std::nullopt;
    if (level > 0) {
      offset = block.code(count - 1);
      continue;
    }
    if (!SameWords(block.position(count - 1), position)) return std::nullopt;
    return ValueOfCode(block.code(count - 1), description_.is_scored, block.big_scores());
  }
}

void TableReader::Verify() {
  if (OrDamage([&] { return TableHeader::Read(file_); }).Encode() != header_.Encode())
    throw Damage();
  for (uint64_t offset = TableHeader::kBytes; offset < header_.file_bytes;) {
    offset = ReadBlock(offset, bytes_);
  }
}

void TableReader::Scan(const ScanOptions& options, Visit visit) {
  Array<uint64_t> offsets(budget_);
  offsets.push_back(header_.top_offset);
  PositionBatch entries(budget_);
  for (uint64_t level = header_.index_levels; level > 0; --level) {
    for (const uint64_t offset : std::exchange(offsets, Array<uint64_t>(budget_))) {
      ReadBlock(offset, bytes_);
      decoder_.Decode(bytes_, entries);
      for (size_t i = 0; i < entries.size(); ++i) offsets.push_back(entries.code(i));
    }
  }
  struct alignas(64) Worker {
    PositionBatch positions;
    BlockDecoder decoder;
    std::string bytes;
  };
  std::vector<Worker> workers;
  while (std::ssize(workers) < options.threads) workers.push_back({PositionBatch(budget_)});
  ParallelFor(options.threads, offsets.size(), [&](int number, size_t i) {
    Worker& worker = workers[number];
    ReadBlock(offsets[i], worker.bytes);
    worker.decoder.Decode(worker.bytes, worker.positions);
    visit(number, worker.positions);
    budget_.progress().SetFraction(static_cast<double>(i) / static_cast<double>(offsets.size()));
  });
}

}  // namespace zermelo
