#include "server/rpc/event_queue.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "core/base/error.h"
#include "proto/wire/chunks.h"
#include "tests/e2e/await.h"

namespace zermelo::server {
namespace {

v1::Row RowEndingIn(const std::string& end) {
  v1::Row row;
  row.mutable_game()->set_end(end);
  return row;
}

v1::Progress Visited(uint64_t positions) {
  v1::Progress progress;
  progress.set_positions(positions);
  return progress;
}

// Records what is done with it.
struct FakeSlot final : RunSlot {
  bool Release(v1::Wait why) override { return wait.exchange(why) == v1::WAIT_UNSPECIFIED; }
  void Reacquire() override { wait = v1::WAIT_UNSPECIFIED; }

  std::atomic<v1::Wait> wait = v1::WAIT_UNSPECIFIED;
};

TEST(EventQueue, ASlowReaderGetsOnlyTheLatestProgress) {
  EventQueue queue;
  for (int i = 1; i <= 100; ++i) queue.SetProgress(Visited(i));
  EXPECT_EQ(queue.Take()->progress().positions(), 100);
  EXPECT_FALSE(queue.Take().has_value());
}

TEST(EventQueue, WithNoReaderItFillsUpAndAStopEndsTheWait) {
  EventQueue queue;
  FakeSlot slot;
  std::stop_source stop;
  stop.request_stop();
  const auto add_a_megabyte = [&] {
    for (int i = 0; i < 1000; ++i)
      queue.AddRow(RowEndingIn(std::string(1000, 'x')), slot, stop.get_token());
  };
  EXPECT_THROW(add_a_megabyte(), Error);
}

TEST(EventQueue, EveryRowArrivesInOrderThoughProgressIsAlwaysWaiting) {
  constexpr int kRows = 3000;
  const auto text = [](int i) {
    return std::to_string(i) + std::string(i % 1000 == 7 ? 2'000'000 : 500, '.');
  };
  EventQueue queue;
  FakeSlot slot;
  const std::jthread producer([&](const std::stop_token& stop) {
    for (int i = 0; i < kRows; ++i) queue.AddRow(RowEndingIn(text(i)), slot, stop);
  });
  wire::Joiner joiner;
  bool in_fragments = false;
  const e2e::Deadline deadline;
  for (int next = 0; next < kRows; deadline.Check()) {
    queue.SetProgress(Visited(1));
    const v1::Event event = *queue.Take();
    EXPECT_LE(event.ByteSizeLong(), wire::kMostEventBytes);
    EXPECT_TRUE(!in_fragments || event.has_fragment());
    in_fragments = event.has_fragment() && !event.fragment().last();
    const v1::Event joined = joiner.Add(event).value_or(v1::Event());
    for (const v1::Row& row : joined.rows().rows()) EXPECT_TRUE(row.game().end() == text(next++));
  }
}

TEST(EventQueue, NothingFollowsTheLastEvents) {
  EventQueue queue;
  FakeSlot slot;
  queue.AddRow(RowEndingIn("kept"), slot, {});
  queue.Close(wire::SplitResult({}));
  queue.SetProgress(Visited(1));
  queue.AddRow(RowEndingIn("late"), slot, {});
  EXPECT_EQ(queue.Take()->rows().rows(0).game().end(), "kept");
  EXPECT_TRUE(queue.Take()->has_result());
  EXPECT_FALSE(queue.Take().has_value());
}

}  // namespace
}  // namespace zermelo::server
