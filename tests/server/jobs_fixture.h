// A job manager and its store in a folder of their own, without gRPC.

#pragma once

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "proto/wire/chunks.h"
#include "server/answers/failure.h"
#include "server/jobs/manager.h"
#include "tests/e2e/await.h"
#include "tests/server/queries.h"

namespace zermelo::server {

inline v1::Query QueryOf(const std::string& text) {
  v1::Query query;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &query));
  return query;
}

inline std::string Contents(const std::filesystem::path& file) {
  std::stringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

template <typename Call>
v1::ErrorReason ReasonOf(Call call) {
  try {
    call();
  } catch (const Refusal& refusal) {
    return refusal.reason();
  }
  return v1::ERROR_REASON_UNSPECIFIED;
}

struct Watched {
  std::vector<std::string> rows;
  v1::Result result;
  v1::ErrorReason failure = v1::ERROR_REASON_UNSPECIFIED;
};

class JobsTest : public testing::Test {
 protected:
  void TearDown() override {
    manager.reset();
    remove_all(folder);
  }

  // As a server does, but that nothing runs yet.
  void Open() {
    manager.reset();
    manager.emplace(options, scheduler, /*dispatcher=*/nullptr);
  }

  void Start() {
    Open();
    manager->runner().Start();
  }

  v1::SubmitJobResponse Ask(const std::string& query, const std::string& key) {
    v1::SubmitJobRequest request;
    *request.mutable_query() = QueryOf(query);
    request.set_idempotency_key(key);
    return manager->Submit(request);
  }

  std::string Submit(const std::string& query) { return Ask(query, "").job().id(); }
  v1::JobState StateOf(const std::string& id) { return manager->Get(id).state(); }

  Watched Watch(const std::string& id, uint64_t cursor = 0) {
    v1::WatchJobRequest request;
    request.set_id(id);
    request.set_cursor(cursor);
    Watched watched;
    wire::Joiner joiner;
    const e2e::Deadline deadline;
    watched.failure = ReasonOf([&] {
      manager->Watch(request, [&](const v1::WatchJobResponse& response) {
        deadline.Check();  // A watcher hears of progress several times a second.
        const v1::Event event = joiner.Add(response.event()).value_or(v1::Event());
        for (const v1::Row& row : event.rows().rows())
          watched.rows.push_back(row.ShortDebugString());
        if (event.has_result()) watched.result = event.result();
      });
    });
    return watched;
  }

  // Leaves a job as a server would that had died under it so often.
  void Crash(const std::string& id, uint32_t times) {
    manager->store().Update(id, [&](v1::Job& job) {
      job.set_state(v1::JOB_STATE_RUNNING);
      job.set_starts_without_progress(times);
    });
  }

  void RunSql(const std::string& sql) const {
    create_directories(folder);
    SQLite::Database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(sql);
  }

  void ExpectRefusedUntouched(const std::string& why) {
    const std::string before = Contents(file);
    EXPECT_THAT([&] { Open(); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(why)));
    EXPECT_TRUE(Contents(file) == before);
  }

  const std::filesystem::path folder =
      testing::TempDir() + "zermelo-jobs-" + std::to_string(getpid());
  const std::filesystem::path file = folder / "jobs.db";
  JobOptions options = {.data_dir = folder};
  Scheduler scheduler{{.memory_bytes = size_t{1} << 30, .running = 4, .queued = 4}};
  std::optional<JobManager> manager;
};

}  // namespace zermelo::server
