#include <gmock/gmock.h>

#include <fstream>

#include "client/arguments/command.h"
#include "client/error.h"

namespace zermelo::client {
namespace {

using testing::HasSubstr;

std::string QueryOf(const std::vector<std::string>& arguments) {
  return ParseCommand(arguments).query.ShortDebugString();
}

std::string Complaint(const std::vector<std::string>& arguments) {
  try {
    ParseCommand(arguments);
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), Exit::kBadInput);
    return error.what();
  }
  return "accepted";
}

TEST(Arguments, MovesAreSplitAtCommasAndLineEndsOnly) {
  EXPECT_THAT(QueryOf({"solve", "g", "--after", " take 2 , ,pass\r\n1 2\n"}),
              HasSubstr(R"(after: "take 2" after: "pass" after: "1 2")"));
}

TEST(Arguments, OptionsAndSettingsMixInAnyOrder) {
  EXPECT_EQ(
      QueryOf({"--json", "census", "g", "b=[1, 2]", "--after", "-1,2:3", "a=x=y", "--depth", "010",
               "--timeout=1.5", "--memory", "1.5k", "--threads", "3", "--fastest"}),
      R"(game { name: "g" } settings { name: "b" value: "[1, 2]" } )"
      R"(settings { name: "a" value: "x=y" } after: "-1" after: "2:3" fastest: true )"
      R"(budget { time_limit { seconds: 1 nanos: 500000000 } memory_bytes: 1536 threads: 3 } )"
      R"(census { depth: 10 })");
}

TEST(Arguments, WhatTheShellSplitIsPutTogetherInTheMessage) {
  EXPECT_THAT(Complaint({"solve", "g", "--n", "5"}), HasSubstr("n=5"));
  EXPECT_THAT(Complaint({"solve", "g", "--zeros=40"}), HasSubstr("zeros=40"));
  EXPECT_THAT(Complaint({"solve", "g", "n", "=", "5"}), HasSubstr("write n=5"));
  EXPECT_THAT(Complaint({"solve", "g", "n=", "5"}), HasSubstr("write n=5"));
  EXPECT_THAT(Complaint({"solve", "g", "n", "=1..5"}), HasSubstr("write n=1..5"));
  EXPECT_THAT(Complaint({"solve", "g", "h=[3,", "4,", "5]", "n=1"}), HasSubstr("'h=[3, 4, 5]'"));
  EXPECT_THAT(Complaint({"sweep", "g", "--where", "winner", "==", "SECOND"}),
              HasSubstr("in quotes"));
  for (const char* before : {"n=1", "--password", "key="}) {
    EXPECT_THAT(Complaint({"solve", "g", before, "8675309"}), testing::Not(HasSubstr("8675309")));
  }
}

TEST(Arguments, OnlyTextOutputAsksForSteps) {
  EXPECT_THAT(QueryOf({"solve", "g"}), HasSubstr("solve { steps: 100 }"));
  EXPECT_THAT(QueryOf({"solve", "g", "--json"}), HasSubstr("solve { }"));
  EXPECT_THAT(QueryOf({"match", "g", "--json", "--steps", "3"}), HasSubstr("match { steps: 3 }"));
}

TEST(Arguments, AFileIsSentByteForByte) {
  const std::string path = testing::TempDir() + "arguments_test.game";
  const std::string bytes = "\xef\xbb\xbf# caf\xe9\r\n";
  std::ofstream(path) << bytes;
  EXPECT_EQ(ParseCommand({"solve", path}).query.game().file().data(), bytes);
  std::remove(path.c_str());
  EXPECT_THAT(Complaint({"solve", "absent.game"}), HasSubstr("absent.game: No such file"));
  EXPECT_THAT(Complaint({"solve", "./"}), HasSubstr("Is a directory"));
  EXPECT_THAT(Complaint({"solve", "/dev/zero"}), HasSubstr("too big"));
}

TEST(Arguments, SlipsGetTheNearestValidWord) {
  EXPECT_THAT(Complaint({"slove", "hundred"}), HasSubstr("did you mean solve?"));
  EXPECT_THAT(Complaint({"analyse"}), HasSubstr("did you mean analyze?"));
  EXPECT_THAT(Complaint({"frobnicate"}), HasSubstr("the choices are games, solve"));
  EXPECT_THAT(Complaint({"solve", "g", "--timout", "3s"}), HasSubstr("did you mean --timeout?"));
  EXPECT_THAT(Complaint({"match", "g", "--each"}), HasSubstr("did you mean --each-opening?"));
  EXPECT_THAT(Complaint({"solve", "g", "--depth=2"}), HasSubstr("no option '--depth'"));
}

TEST(Arguments, WhatWasNotUnderstoodIsNotQuoted) {
  for (const auto& arguments :
       std::vector<std::vector<std::string>>{{"solve", "g", "--token", "s3same"},
                                             {"solve", "--token", "s3same"},
                                             {"--token", "s3same", "solve", "g"},
                                             {"solve", "g", "--token=s3same"},
                                             {"solve", "g", "--token s3same"},
                                             {"solve", "g", "-ts3same"},
                                             {"solve", "g", "--tls=s3same"},
                                             {"jobs", "list", "s3same"},
                                             {"s3same"}}) {
    const std::string complaint = Complaint(arguments);
    EXPECT_NE(complaint, "accepted");
    EXPECT_THAT(complaint, testing::Not(HasSubstr("s3same")));
  }
}

TEST(Arguments, JobsNeedAServerAndTakeOptionsAnywhere) {
  EXPECT_THAT(Complaint({"solve", "g", "--detach", "--server", ""}),
              HasSubstr("zermelod --data-dir"));
  const Command watch =
      ParseCommand({"--server", "s", "jobs", "--json", "watch", "12", "--token-file", "t"});
  EXPECT_EQ(watch.action, Command::Action::kWatchJob);
  EXPECT_EQ(watch.job.id + watch.server.address + watch.server.token_file, "12st");
  EXPECT_TRUE(watch.json);
  EXPECT_THAT(Complaint({"jobs"}), HasSubstr("cancel"));
  EXPECT_THAT(Complaint({"jobs", "wacth", "12"}), HasSubstr("did you mean watch?"));
  EXPECT_THAT(Complaint({"jobs", "list", "--stat", "failed"}), HasSubstr("did you mean --state?"));
  EXPECT_THAT(Complaint({"jobs", "show"}), HasSubstr("ID"));
  EXPECT_THAT(Complaint({"jobs", "show", "1", "2"}), HasSubstr("an argument more than it takes"));
  EXPECT_THAT(Complaint({"solve", "g", "--idempotency-key", "k"}), HasSubstr("needs --detach"));
  EXPECT_THAT(Complaint({"sweep", "g", "--detach", "--plot", "a.svg"}), HasSubstr("jobs watch"));
}

TEST(Arguments, BadValuesAreNamed) {
  for (const auto& [option, value] :
       std::vector<std::pair<std::string, std::string>>{{"--timeout", "soon"},
                                                        {"--timeout", "0"},
                                                        {"--memory", "G"},
                                                        {"--memory", "2X"},
                                                        {"--memory", "nan"},
                                                        {"--threads", "0"},
                                                        {"--limit", "-1"},
                                                        {"--progress", "yes"}}) {
    EXPECT_THAT(Complaint({"lines", "g", option, value}), HasSubstr(option));
  }
  EXPECT_THAT(Complaint({"solve", "g", "40"}), HasSubstr("name=value"));
  EXPECT_THAT(Complaint({"solve"}), HasSubstr("GAME"));
  EXPECT_THAT(Complaint({"solve", "g\xff"}), HasSubstr("UTF-8"));
  EXPECT_THAT(Complaint({"solve", "g", "a=\xff"}), HasSubstr("UTF-8"));
  EXPECT_THAT(Complaint({"solve", "g", "--after", "\xff"}), HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace zermelo::client
