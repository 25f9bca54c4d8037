// A block is compressed only as far as costs about nothing. Each word is XORed with the same word
// of the record before, and stored without the zero bytes at its top. A byte gives the lengths of
// two.

#include "core/runs/block_store.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace zermelo {
namespace {

constexpr size_t kPageBytes = 4096;
constexpr size_t kSlack = 16;       // Words are read and written whole, past their lengths.
constexpr size_t kTinyBytes = 256;  // Such a block is not worth a page of the file.

size_t InPages(size_t bytes) { return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes; }

// What it takes to keep track of a block.
size_t OverheadOf(const RecordWords& first) { return sizeof(Block) + 64 + 8 * first.size(); }

// All but the first record.
std::string_view Compress(std::span<const uint64_t> records, size_t width, Array<char>& bytes) {
  const size_t count = records.size() - width;
  const size_t length_bytes = (count + 1) / 2;
  bytes.Resize(length_bytes + 8 * count + kSlack);
  char* const lengths = bytes.begin();
  char* next = lengths + length_bytes;
  const auto put = [&next, before = records.data(), width](size_t i) {
    const uint64_t change = before[i + width] ^ before[i];
    const size_t length = (std::bit_width(change) + 7) / 8;
    std::memcpy(next, &change, 8);
    next += length;
    return length;
  };
  for (size_t i = 0; i < count; i += 2) {
    const size_t length = put(i);
    lengths[i / 2] = static_cast<char>(length | (i + 1 < count ? put(i + 1) << 4 : 0));
  }
  std::memset(next, 0, kSlack);
  return {lengths, next + kSlack};
}

// The first record is there.
void Expand(const char* lengths, size_t width, std::span<uint64_t> records) {
  static constexpr auto kMasks = [] {
    std::array<uint64_t, 16> masks{};
    for (size_t length = 1; length <= 8; ++length) masks[length] = masks[length - 1] << 8 | 0xff;
    return masks;
  }();
  const size_t count = records.size() - width;
  const char* next = lengths + (count + 1) / 2;
  const auto take = [&next, before = records.data(), width](size_t i, size_t length) {
    uint64_t change = 0;
    std::memcpy(&change, next, 8);
    next += length;
    before[i + width] = before[i] ^ (change & kMasks[length]);
  };
  for (size_t i = 0; i < count; i += 2) {
    const auto both = static_cast<uint8_t>(lengths[i / 2]);
    take(i, both & 15);
    if (i + 1 < count) take(i + 1, both >> 4);
  }
}

}  // namespace

Block::Block(BlockStore& store, RecordWords first, size_t count)
    : store_(store), first_(std::move(first)), count_(count) {
  store_.budget_.Charge(OverheadOf(first_));
}

Block::~Block() { store_.Forget(*this); }

BlockStore::BlockStore(Budget& budget, std::optional<std::filesystem::path> path)
    : budget_(budget),
      memory_(budget.memory_left()),
      threads_(static_cast<int>(std::clamp<size_t>(memory_ >> 20, 1, budget.threads()))),
      block_words_(std::clamp<size_t>(memory_ / 1024 / threads_, 256, 16'384)) {
  if (!path) return;
  file_.emplace(*path, budget);
  loaded_.emplace();
}

std::shared_ptr<Block> BlockStore::Put(std::span<const uint64_t> records, size_t width,
                                       Array<char>& scratch) {
  auto block = std::make_shared<Block>(*this, RecordWords(records.data(), records.data() + width),
                                       records.size() / width);
  const std::string_view bytes = Compress(records, width, scratch);
  if (!TryToHold(*block, bytes)) Write(*block, bytes);
  return block;
}

bool BlockStore::TryToHold(Block& block, std::string_view bytes) {
  {
    const std::scoped_lock lock(mutex_);
    const bool has_room = held_bytes_ + bytes.size() <= memory_ / 8;
    if (!has_room && bytes.size() > kTinyBytes && budget_.disk() != nullptr) return false;
    budget_.Charge(bytes.size());
    held_bytes_ += bytes.size();
  }
  block.held_ = bytes;
  return true;
}

void BlockStore::Write(Block& block, std::string_view bytes) {
  {
    const std::scoped_lock lock(mutex_);
    block.offset_ = Allocate(InPages(bytes.size()));
  }
  block.size_ = bytes.size();
  block.checksum_ = Checksum(bytes);
  file_->Write(*block.offset_, bytes);
}

void BlockStore::Get(const Block& block, Array<uint64_t>& records, Array<char>& scratch) const {
  budget_.Poll();
  if (block.held_.empty()) {
    scratch.Resize(block.size_);
    file_->Read(*block.offset_, scratch);
    if (Checksum({scratch.begin(), scratch.size()}) != block.checksum_) throw Damage();
  }
  records.Resize(block.count_ * block.first_.size());
  std::ranges::copy(block.first_, records.begin());
  Expand(block.held_.empty() ? scratch.begin() : block.held_.data(), block.first_.size(), records);
}

void BlockStore::Save(Block& block, std::string& description) {
  if (!block.offset_ && block.held_.size() > kTinyBytes) Write(block, block.held_);
  PutNumber(block.count_, description);
  PutNumber(block.first_.size(), description);
  for (const uint64_t word : block.first_) PutNumber(word, description);
  PutText(block.offset_ ? std::string_view() : block.held_, description);
  if (!block.offset_) return;
  PutNumber(*block.offset_, description);
  PutNumber(block.size_, description);
  PutWord(block.checksum_, description);
}

std::shared_ptr<Block> BlockStore::Load(ByteReader& description) {
  const size_t count = description.Number();
  RecordWords first(description.Number());
  for (uint64_t& word : first) word = description.Number();
  auto block = std::make_shared<Block>(*this, std::move(first), count);
  if (const std::string_view held = description.Text(); !held.empty()) {
    TryToHold(*block, held);
    return block;
  }
  const uint64_t offset = description.Number();
  block->size_ = description.Number();
  block->checksum_ = description.Word();
  if (offset + block->size_ > file_->size()) throw Damage();
  block->offset_ = offset;
  loaded_->emplace(offset, InPages(block->size_));
  return block;
}

void BlockStore::FinishLoading() {
  file_->Extend(InPages(file_->size()) - file_->size());
  loaded_->emplace(file_->size(), 0);
  for (uint64_t end = 0; const auto& [offset, size] : *loaded_) {
    if (offset > end) Free(end, offset - end);
    end = offset + size;
  }
  loaded_.reset();
}

void BlockStore::Forget(const Block& block) {
  budget_.Release(OverheadOf(block.first_) + block.held_.size());
  const std::scoped_lock lock(mutex_);
  held_bytes_ -= block.held_.size();
  if (!block.offset_) return;
  if (loaded_) {
    loaded_->erase(*block.offset_);
  } else {
    Free(*block.offset_, InPages(block.size_));
  }
}

// The smallest gap that will do. Room is used again, so the file is as large as its peak.
uint64_t BlockStore::Allocate(size_t size) {
  if (!file_) file_.emplace(budget_);
  const auto best = gaps_by_size_.lower_bound({size, 0});
  if (best == gaps_by_size_.end()) return file_->Extend(size);
  const auto [gap_size, offset] = *best;
  Unlist(gaps_.find(offset));
  if (gap_size > size) Free(offset + size, gap_size - size);
  return offset;
}

void BlockStore::Free(uint64_t offset, size_t size) {
  if (const auto after = gaps_.find(offset + size); after != gaps_.end()) {
    size += after->second;
    Unlist(after);
  }
  if (auto before = gaps_.lower_bound(offset); before != gaps_.begin()) {
    --before;
    if (before->first + before->second == offset) {
      offset = before->first;
      size += before->second;
      Unlist(before);
    }
  }
  gaps_.emplace(offset, size);
  gaps_by_size_.emplace(size, offset);
}

void BlockStore::Unlist(std::map<uint64_t, size_t>::iterator gap) {
  gaps_by_size_.erase({gap->second, gap->first});
  gaps_.erase(gap);
}

}  // namespace zermelo
