#include <grpcpp/support/status.h>
#include <gtest/gtest.h>

#include <random>

#include "proto/wire/chunks.h"
#include "proto/wire/failure.h"
#include "proto/wire/hosts.h"
#include "proto/wire/utf8.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::wire {
namespace {

// Splits and joins, and gives the events that went between.
std::vector<v1::Event> ExpectRoundTrip(const v1::Result& result) {
  std::vector<v1::Event> events = SplitResult(result);
  Joiner joiner;
  std::optional<v1::Event> joined;
  for (const v1::Event& event : events) {
    EXPECT_LE(event.ByteSizeLong(), kMostEventBytes);
    EXPECT_FALSE(joined.has_value()) << "an event came after the result";
    joined = joiner.Add(event);
  }
  EXPECT_TRUE(joined && joined->result().SerializeAsString() == result.SerializeAsString());
  return events;
}

TEST(Chunks, ASmallResultComesWhole) {
  v1::Result result;
  result.mutable_solve()->add_line("1");
  EXPECT_EQ(ExpectRoundTrip(result).size(), 1);
}

TEST(Chunks, ListsOfEachTypeAndDepthComeInChunks) {
  std::vector<v1::Result> results(3);
  for (uint64_t i = 0; i < 200'000; ++i) {
    results[0].mutable_match()->mutable_game()->add_line(std::to_string(i));
    results[1].mutable_census()->add_by_ply(i << 40);
    results[2].mutable_analyze()->add_moves()->set_move(std::to_string(i));
  }
  for (v1::Result& result : results) {
    result.set_visited(7);
    const std::vector<v1::Event> events = ExpectRoundTrip(result);
    EXPECT_TRUE(events.front().has_chunk());
    EXPECT_EQ(events.back().result().visited(), 7);
  }
}

TEST(Chunks, HugeTextsComeInFragments) {
  v1::Result result;
  result.mutable_solve()->add_line("a");
  result.mutable_solve()->add_line(std::string(1'500'000, 'b'));
  result.mutable_solve()->add_line("c");
  result.mutable_solve()->set_end(std::string(5'000'000, 'e'));
  EXPECT_TRUE(ExpectRoundTrip(result).back().fragment().last());
}

TEST(Failure, EveryReasonSurvivesTheTrip) {
  for (int number = 1; number <= v1::ErrorReason_MAX; ++number) {
    const auto reason = static_cast<v1::ErrorReason>(number);
    const Failure failure = FromStatus(ToStatus({reason, "two\nlines"}));
    EXPECT_EQ(failure.reason, reason);
    EXPECT_EQ(failure.message, "two\nlines");
  }
}

TEST(Failure, ALongMessageKeepsItsEndsAndFitsTheTrailers) {
  const grpc::Status status =
      ToStatus({v1::ERROR_REASON_BAD_RULES, "start" + std::string(100'000, '\n') + "\xff end"});
  EXPECT_TRUE(status.error_message().starts_with("start"));
  EXPECT_TRUE(status.error_message().ends_with("\\xff end"));
  EXPECT_LT(3 * status.error_message().size() + status.error_details().size() * 4 / 3, 8000);
}

TEST(Utf8, EscapesOnlyWhatIsInvalid) {
  EXPECT_EQ(ValidUtf8("é♞😀"), "é♞😀");
  EXPECT_EQ(ValidUtf8("caf\xe9!"), "caf\\xe9!");
  EXPECT_EQ(ValidUtf8("\xc0\x80"), "\\xc0\\x80");
  EXPECT_EQ(ValidUtf8("\xed\xa0\x80"), "\\xed\\xa0\\x80");
  EXPECT_EQ(Head("aé", 2), "a");
  EXPECT_EQ(Tail("éa", 2), "a");
}

TEST(Utf8, AgreesWithProtobufOnRandomBytes) {
  const google::protobuf::LogSilencer silence;
  const auto is_accepted = [](const std::string& text) {
    const std::string encoded = std::string{'\n', static_cast<char>(text.size())} + text;
    return v1::Setting().ParseFromString(encoded);
  };
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text(1, static_cast<char>(random()));
    while (text.size() < 4 && random() % 4 != 0) text += static_cast<char>(0x78 + random() % 0x50);
    const std::string valid = ValidUtf8(text);
    ASSERT_TRUE(is_accepted(valid));
    ASSERT_EQ(valid == text, is_accepted(text));
  }
}

TEST(Hosts, OnlyTargetsThatSurelyStayOnThisMachineAreLocal) {
  for (const char* local :
       {"localhost", "LocalHost:1", "127.9.9.9:1", "0.0.0.0:1", "[::1]:1", "[::]:1",
        "[::ffff:127.0.0.1]:1", "unix:/x", "unix-abstract:x", "dns:///localhost:1",
        "dns:localhost:1", "ipv4:127.0.0.1:1,127.0.0.2:1", "ipv6:[::1]:1"}) {
    EXPECT_TRUE(IsLocalTarget(local)) << local;
  }
  for (const char* remote :
       {"", "solver.invalid:1", "127.0.0.1.invalid:1", "localhost.invalid:1", "192.0.2.1:1",
        "[2001:db8::1]:1", "dns://127.0.0.1:53/solver.invalid:1", "ipv4:127.0.0.1:1,192.0.2.1:1"}) {
    EXPECT_FALSE(IsLocalTarget(remote)) << remote;
  }
}

}  // namespace
}  // namespace zermelo::wire
