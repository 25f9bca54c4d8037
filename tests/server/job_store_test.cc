// The file of the job store: who may open it, damage, and earlier versions.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "tests/server/jobs_fixture.h"

namespace zermelo::server {
namespace {

using testing::HasSubstr;

TEST_F(JobsTest, TwoServersCannotShareAStore) {
  Open();
  EXPECT_THAT([&] { const JobStore second(folder); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("another zermelod")));
}

TEST_F(JobsTest, ANewStoreIsItsOwnersAlone) {
  create_directories(folder);
  Open();
  using std::filesystem::perms;
  EXPECT_EQ(status(file).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(JobsTest, AJournalWithNoStoreIsAMissingStore) {
  Open();
  manager.reset();
  remove(file);
  ExpectRefusedUntouched("is missing");
  EXPECT_FALSE(exists(file));
  remove(folder / "jobs.db-journal");
  Open();
  EXPECT_EQ(manager->List({}).jobs_size(), 0);
}

TEST_F(JobsTest, DamageThatIsFoundWhileRunningIsAFault) {
  Open();
  const std::string id = Submit(kSmall);
  EXPECT_EQ(manager->store().Fault(), std::nullopt);
  RunSql("UPDATE queries SET query = x'0102030405'");
  EXPECT_EQ(ReasonOf([&] { manager->Get(id); }), v1::ERROR_REASON_INTERNAL);
  EXPECT_THAT(manager->store().Fault(), testing::Optional(HasSubstr("damaged")));
}

TEST_F(JobsTest, ANewerForeignOrDamagedStoreIsRefusedUntouched) {
  RunSql("CREATE TABLE recipes (name)");
  ExpectRefusedUntouched("not a job store");
  remove(file);
  Open();
  Submit(kSmall);
  manager.reset();
  const std::string good = Contents(file);
  RunSql("PRAGMA journal_mode = PERSIST; PRAGMA user_version = 3");
  ExpectRefusedUntouched("newer zermelod");

  std::string altered = good;
  altered[altered.rfind("binary-primes")] = 'B';
  std::string holed = good;
  holed.replace(8192, 100, 100, '\xff');
  for (const std::string& bad :
       {altered, holed, good.substr(0, good.size() / 2), std::string(999, 'x'), std::string()}) {
    std::ofstream(file, std::ios::binary) << bad;
    ExpectRefusedUntouched("is damaged");
  }
  std::ofstream(file, std::ios::binary) << good;
  RunSql("DELETE FROM queries");
  ExpectRefusedUntouched("a record is missing");
}

// Never remake this dump: it stands for the stores that users have.
TEST_F(JobsTest, AStoreOfVersion1IsStillReadAndResumed) {
  RunSql(Contents(ZERMELO_SOURCE_DIR "/tests/data/stores/version-1.sql"));
  Start();
  const auto jobs = manager->List({}).jobs();
  ASSERT_EQ(jobs.size(), 4);
  EXPECT_EQ(Watch(jobs[3].id()).result.solve().score(), "-157");
  EXPECT_EQ(jobs[3].idempotency_key(), "teaser");
  EXPECT_EQ(Watch(jobs[2].id()).failure, v1::ERROR_REASON_OUT_OF_MEMORY);
  const Watched resumed = Watch(jobs[1].id());
  EXPECT_EQ(resumed.rows.size(), 1 + 60);
  EXPECT_EQ(resumed.result.sweep().period(), 11);
  EXPECT_EQ(manager->Get(jobs[1].id()).starts(), 2);
  EXPECT_EQ(Watch(jobs[0].id()).rows.size(), 17);
}

}  // namespace
}  // namespace zermelo::server
