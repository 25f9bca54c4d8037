#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/e2e/operations.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Operations, ThePrivateServerMakesItsDirectoryOnlyForATable) {
  const auto run = [&](const Words& command) {
    return RunClient(command, {"ZERMELO_DATA_DIR=", "XDG_DATA_HOME=" + In("home")});
  };
  EXPECT_THAT(run({"tables", "list"}).out, HasSubstr("no tables"));
  EXPECT_EQ(run({"census", "connect-four", "width=4", "--memory", "2M"}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(In("home")));
  EXPECT_THAT(run({"tables", "build", "tic-tac-toe"}).out, HasSubstr("5,478 positions"));
  const std::string table =
      RunClient({"tables", "list", "--json", "--data-dir", In("home/zermelo")}).out;
  EXPECT_THAT(table, AllOf(HasSubstr(R"("game":"tic-tac-toe","parameters":["misere=False"])"),
                           HasSubstr(R"("positions":"5478")"), HasSubstr(R"("complete":true)")));
  for (const char* verb : {"solve", "analyze", "match", "positions", "sweep"}) {
    EXPECT_THAT(run({verb, "tic-tac-toe", "--json"}).out, HasSubstr(R"("engine":"table")")) << verb;
  }
  const std::string id = table.substr(7, 20);
  std::filesystem::resize_file(In("home/zermelo/tables/" + id + ".table"), 500);
  for (const char* verb : {"solve", "positions", "sweep"}) {
    EXPECT_THAT(run({verb, "tic-tac-toe"}).out, HasSubstr(id + " is cut short")) << verb;
  }
  EXPECT_EQ(run({"tables", "delete", id}).status, 0);
  EXPECT_EQ(run({"tables", "delete", id}).status, 2);
}

TEST_F(Operations, ADiskThatRunsOutOrFailsGivesAClearError) {
  const Words build = {"tables", "build", "connect-four", "width=4"};
  const Finished capped = RunClient(build + Words{"--disk", "100K", "--data-dir", In("data")});
  EXPECT_EQ(capped.status, 3);
  EXPECT_THAT(capped.err, HasSubstr("disk budget of 100 KiB"));
  const Finished full =
      Process("/bin/sh", Words{"-c", R"(ulimit -f 100; exec "$@")", "sh", kClient} + build +
                             Words{"--data-dir", In("data")})
          .Finish();
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.err, AllOf(HasSubstr(In("data")), HasSubstr("File too large")));
  EXPECT_TRUE(std::filesystem::is_empty(In("data/tables")));
  Start({"--disk", "100K"});
  EXPECT_THAT(Ask(build).err, HasSubstr("disk budget of 100 KiB"));
}

TEST_F(Operations, AJobBuildsATableThatOutlivesItsServer) {
  Start();
  const std::string id = Submit({"tables", "build", "connect-four", "width=4"});
  EXPECT_THAT(Ask({"jobs", "watch", id}).out, HasSubstr("161,029 positions"));
  Start();
  EXPECT_THAT(Ask({"solve", "connect-four", "width=4", "--json"}).out,
              HasSubstr(R"("engine":"table")"));
}

}  // namespace
}  // namespace zermelo::e2e
