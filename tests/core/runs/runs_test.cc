// Sorting and merging against the standard library.

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/runs/merge.h"
#include "core/runs/sorter.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/temporary_disk.h"

namespace zermelo::testing {
namespace {

using Key = std::vector<uint64_t>;  // With its highest word first.
using Sums = std::map<Key, uint64_t>;

// Each has a payload of one word, and they are added up.
RecordFormat Summing(size_t key_words) {
  return {1, key_words, [](uint64_t* kept, const uint64_t* other) { *kept += *other; }};
}

// The keys vary only in some bits, from nearly none to all.
std::vector<uint64_t> RandomRecords(size_t count, size_t key_words, Random& random) {
  std::vector<uint64_t> masks(key_words, UINT64_MAX);
  for (uint64_t& mask : masks) {
    for (uint64_t halvings = random.Below(7); halvings > 0; --halvings)
      mask &= random.Below(UINT64_MAX);
  }
  std::vector<uint64_t> records;
  for (size_t i = 0; i < count; ++i) {
    records.push_back(random.Below(1000));
    for (const uint64_t mask : masks)
      records.push_back((random.Below(UINT64_MAX) & mask) | (~mask & 0xf0f0));
  }
  return records;
}

std::vector<std::pair<Key, uint64_t>> Listed(std::span<const uint64_t> records, size_t key_words) {
  std::vector<std::pair<Key, uint64_t>> list;
  for (; !records.empty(); records = records.subspan(1 + key_words)) {
    const std::span<const uint64_t> key = records.subspan(1, key_words);
    list.emplace_back(Key(key.rbegin(), key.rend()), records[0]);
  }
  return list;
}

std::vector<std::pair<Key, uint64_t>> Summed(std::span<const uint64_t> records, size_t key_words) {
  Sums sums;
  for (const auto& [key, payload] : Listed(records, key_words)) sums[key] += payload;
  return {sums.begin(), sums.end()};
}

std::vector<uint64_t> RecordsOf(const SortedRun& run, const BlockStore& store) {
  std::vector<uint64_t> records;
  BlockReader reader(store);
  for (const auto& block : run.blocks)
    std::ranges::copy(reader.Read(*block), std::back_inserter(records));
  return records;
}

TEST(Records, AreSortedAndCombined) {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    Budget budget;
    const size_t key_words = 1 + seed % 5;
    const auto given =
        RandomRecords(seed < 5 ? 20'000 : random.Below(2 << seed % 10), key_words, random);
    Array<uint64_t> records(budget);
    Array<uint64_t> scratch(budget);
    records.Append(given);
    SortAndCombine(Summing(key_words), records, scratch);
    ASSERT_TRUE(Listed(records, key_words) == Summed(given, key_words)) << seed;
  }
}

TEST(RecordSorter, SortsFarMoreThanFitsInMemoryAndLeavesNoFile) {
  for (uint64_t seed = 0; seed < 2; ++seed) {
    TemporaryDisk temporary;
    Random random(seed);
    const size_t key_words = 2 + 2 * seed;
    const auto given = RandomRecords(100'000, key_words, random);
    Budget budget({.memory_bytes = 2 << 20, .threads = 2, .disk = &temporary.disk});
    {
      BlockStore store(budget);
      RecordSorter sorter(Summing(key_words), store);
      ParallelFor(2, 100'000, [&](int worker, size_t i) {
        std::copy_n(&given[i * (1 + key_words)], 1 + key_words,
                    sorter.Add(worker, i < 100 ? -7 : 4));
      });
      RecordSorter::Buckets buckets = sorter.TakeRuns();
      ASSERT_EQ(buckets.size(), 2);
      const SortedRun run = MergeRuns(std::move(buckets[4]), sorter.format(), store, 2);
      EXPECT_TRUE(Listed(RecordsOf(run, store), key_words) ==
                  Summed(std::span(given).subspan(100 * (1 + key_words)), key_words));
      EXPECT_GT(budget.progress().Read().disk_bytes, 0);
      EXPECT_TRUE(std::filesystem::is_empty(temporary.folder));
    }
    EXPECT_EQ(budget.memory_used() + temporary.disk.bytes.used(), 0);
  }
}

SortedRun WriteRun(size_t count, BlockStore& store) {
  RunWriter writer(store, 1);
  for (uint64_t i = 0; i < count; ++i) writer.Add(std::array{i * 0x10101010101});
  return writer.Finish();
}

TEST(BlockStore, KeepsToTheDiskBudgetAndUsesRoomAgain) {
  TemporaryDisk temporary;
  Budget budget({.memory_bytes = 1 << 20, .disk = &temporary.disk, .disk_bytes = 2 << 20});
  BlockStore store(budget);
  for (int round = 0; round < 5; ++round) EXPECT_EQ(WriteRun(120'000, store).size(), 120'000);
  EXPECT_TRUE(Fails([&] { WriteRun(400'000, store); }, Reason::kOutOfDisk, {"2 MiB", "--disk"}));
}

TEST(BlockStore, GivesSavedBlocksToALaterStoreUnlessTheyChange) {
  TemporaryDisk temporary;
  Budget budget({.memory_bytes = 1 << 20, .disk = &temporary.disk});
  const auto path = temporary.folder / "blocks";
  std::string saved;
  std::vector<uint64_t> records;
  {
    BlockStore store(budget, path);
    store.FinishLoading();
    const SortedRun run = WriteRun(2570, store);
    for (const auto& block : run.blocks) store.Save(*block, saved);
    records = RecordsOf(run, store);
  }
  BlockStore store(budget, path);
  SortedRun run;
  for (ByteReader in(saved); !in.rest().empty();) run.blocks.push_back(store.Load(in));
  store.FinishLoading();
  const SortedRun more = WriteRun(100'000, store);
  EXPECT_EQ(RecordsOf(run, store), records);
  std::fstream(path).seekp(100) << "changed";
  EXPECT_THROW(RecordsOf(run, store), Damage);
}

}  // namespace
}  // namespace zermelo::testing
