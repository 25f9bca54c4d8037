// Each call takes the one lock, and each change is one SQLite transaction. Deleting a job removes
// only its row of `jobs`, and notes its number in `discarded`. DeleteExpired then frees the job's
// events a few at a time, so that no transaction holds the lock for long or needs more of a full
// disk than the journal has reserved.

#include "server/jobs/store.h"

#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>
#include <google/protobuf/util/time_util.h>
#include <sqlite3.h>

#include <algorithm>
#include <limits>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "core/base/text.h"
#include "proto/wire/chunks.h"
#include "proto/wire/serialize.h"
#include "server/answers/summary.h"
#include "server/jobs/database.h"
#include "server/jobs/states.h"

namespace zermelo::server {
namespace {

using google::protobuf::util::TimeUtil;

constexpr uint32_t kDefaultPageSize = 100;
constexpr uint32_t kMostPageSize = 1000;
constexpr int kTidyStep = 16;  // Few enough rows for the journal's reserve.
constexpr const char* kStoreMoved = "the job store was moved or removed while the server ran";
constexpr const char* kSelectJob = "SELECT job FROM jobs WHERE number = ?";
constexpr const char* kSelectQuery = "SELECT query FROM queries WHERE job = ?";
constexpr const char* kDeleteSpentParts =
    "DELETE FROM parts WHERE rowid IN (SELECT rowid FROM parts WHERE NOT EXISTS "
    "(SELECT 1 FROM jobs WHERE jobs.number = parts.job AND finish_ms IS NULL) LIMIT ?)";

std::string NewId() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

int64_t Milliseconds(std::chrono::system_clock::time_point time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

google::protobuf::Timestamp Now() {
  return TimeUtil::MillisecondsToTimestamp(Milliseconds(std::chrono::system_clock::now()));
}

}  // namespace

template <typename Use>
auto JobStore::Locked(Use use) {
  const std::scoped_lock lock(mutex_);
  try {
    return use();
  } catch (const SQLite::Exception& error) {
    // SQLite has many words for that, and the file may be put back.
    if (database_->HasMoved()) throw Refusal(v1::ERROR_REASON_UNAVAILABLE, kStoreMoved);
    if (IsDamage(error)) is_damaged_ = true;
    throw RefusalFor(error);
  }
}

template <typename Message, typename... Values>
Message JobStore::Read(const char* select, const Values&... values) {
  auto row = database_->Prepare(select, values...);
  if (!row.executeStep()) throw SQLite::Exception("a record is missing", SQLITE_CORRUPT);
  Message message;
  ReadChecksummed(row.getColumn(0), message);
  return message;
}

JobStore::JobStore(const std::string& directory)
    : database_(std::make_unique<JobDatabase>(directory)) {}

JobStore::~JobStore() = default;

v1::SubmitJobResponse JobStore::Add(const v1::Query& query, const std::string& key,
                                    size_t most_unfinished) {
  return Locked([&] {
    v1::SubmitJobResponse response;
    v1::Job& job = *response.mutable_job();
    if (auto earlier =
            database_->Prepare("SELECT number, job FROM jobs WHERE idempotency_key = ?", key);
        earlier.executeStep()) {
      ReadChecksummed(earlier.getColumn(1), job);
      const auto asked = Read<v1::Query>(kSelectQuery, earlier.getColumn(0).getInt64());
      if (wire::SerializeInOrder(asked) == wire::SerializeInOrder(query)) return response;
      throw Refusal(
          v1::ERROR_REASON_BAD_REQUEST,
          fmt::format("the idempotency key {} belongs to job {}, which asks something else",
                      Quote(key), job.id()));
    }
    const int64_t unfinished =
        database_->sql().execAndGet("SELECT count(*) FROM jobs WHERE finish_ms IS NULL").getInt64();
    if (std::cmp_greater_equal(unfinished, most_unfinished)) {
      throw Refusal(v1::ERROR_REASON_QUEUE_FULL,
                    "the server's queue of jobs is full; try again later");
    }

    job.set_id(NewId());
    job.set_state(v1::JOB_STATE_QUEUED);
    job.set_summary(Summarize(query));
    job.set_idempotency_key(key);
    *job.mutable_submit_time() = Now();
    SQLite::Transaction transaction(database_->sql());
    auto add_job = database_->Prepare(
        "INSERT INTO jobs (id, idempotency_key, state, job) VALUES (?, nullif(?, ''), ?, ?)",
        job.id(), key, static_cast<int>(job.state()));
    BindChecksummed(add_job, 4, job);
    add_job.exec();
    auto add_query = database_->Prepare("INSERT INTO queries VALUES (last_insert_rowid(), ?)");
    BindChecksummed(add_query, 1, query);
    add_query.exec();
    transaction.commit();
    response.set_created(true);
    return response;
  });
}

v1::Job JobStore::Update(const std::string& id, absl::FunctionRef<void(v1::Job&)> change,
                         std::span<const v1::Event> events) {
  return Locked([&] {
    const int64_t number = NumberOf(id);
    auto job = Read<v1::Job>(kSelectJob, number);
    if (IsFinished(job)) return job;
    SQLite::Transaction transaction(database_->sql());
    for (const v1::Event& event : events) {
      job.set_events(job.events() + 1);
      job.set_output_bytes(job.output_bytes() + event.ByteSizeLong());
      auto append = database_->Prepare("INSERT INTO events VALUES (?, ?, ?)", number,
                                       static_cast<int64_t>(job.events()));
      BindChecksummed(append, 3, event);
      append.exec();
    }
    const v1::JobState before = job.state();
    change(job);
    if (job.state() == v1::JOB_STATE_RUNNING && before != job.state())
      *job.mutable_start_time() = Now();
    auto update =
        database_->Prepare("UPDATE jobs SET state = ?2, job = ?3, finish_ms = ?4 WHERE number = ?1",
                           number, static_cast<int>(job.state()));
    if (IsFinished(job)) {
      *job.mutable_finish_time() = Now();
      update.bind(4, TimeUtil::TimestampToMilliseconds(job.finish_time()));
    }
    BindChecksummed(update, 3, job);
    update.exec();
    transaction.commit();
    changes_.Notify(id);
    return job;
  });
}

uint64_t JobStore::SaveParts(const std::string& id, std::span<const cluster::v1::Part> parts,
                             std::span<const uint64_t> spent) {
  return Locked([&] {
    const int64_t number = NumberOf(id);
    SQLite::Transaction transaction(database_->sql());
    for (const cluster::v1::Part& part : parts) {
      auto add = database_->Prepare("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", number,
                                    static_cast<int64_t>(part.number()));
      BindChecksummed(add, 3, part);
      add.exec();
    }
    for (const uint64_t part : spent) {
      database_
          ->Prepare("DELETE FROM parts WHERE job = ? AND number = ?", number,
                    static_cast<int64_t>(part))
          .exec();
    }
    transaction.commit();
    return Read<v1::Job>(kSelectJob, number).checkpoint().cells();
  });
}

std::vector<cluster::v1::Part> JobStore::PartsOf(const std::string& id) {
  return Locked([&] {
    std::vector<cluster::v1::Part> parts;
    auto rows = database_->Prepare("SELECT part FROM parts WHERE job = ?", NumberOf(id));
    while (rows.executeStep()) ReadChecksummed(rows.getColumn(0), parts.emplace_back());
    return parts;
  });
}

void JobStore::Delete(const std::string& id) {
  Locked([&] {
    SQLite::Transaction transaction(database_->sql());
    Discard(NumberOf(id));
    transaction.commit();
  });
  changes_.Notify(id);
}

bool JobStore::DeleteExpired(std::chrono::system_clock::time_point expiry) {
  return Locked([&] {
    const auto first = [](SQLite::Statement select) -> std::optional<int64_t> {
      if (!select.executeStep()) return std::nullopt;
      return select.getColumn(0).getInt64();
    };
    SQLite::Transaction transaction(database_->sql());
    if (auto free_parts = database_->Prepare(kDeleteSpentParts, kTidyStep); free_parts.exec() > 0) {
      transaction.commit();
      return true;
    }
    auto number = first(database_->Prepare("SELECT job FROM discarded LIMIT 1"));
    if (!number) {
      number = first(database_->Prepare("SELECT number FROM jobs WHERE finish_ms < ? LIMIT 1",
                                        Milliseconds(expiry)));
      if (!number) return false;
      Discard(*number);
    }
    auto free_events = database_->Prepare(
        "DELETE FROM events WHERE rowid IN (SELECT rowid FROM events WHERE job = ? LIMIT ?)",
        *number, kTidyStep);
    if (free_events.exec() < kTidyStep) {
      database_->Prepare("DELETE FROM queries WHERE job = ?", *number).exec();
      database_->Prepare("DELETE FROM discarded WHERE job = ?", *number).exec();
    }
    transaction.commit();
    return true;
  });
}

v1::Job JobStore::Get(const std::string& id) {
  return Locked([&] { return Read<v1::Job>(kSelectJob, NumberOf(id)); });
}

v1::Query JobStore::QueryOf(const std::string& id) {
  return Locked([&] { return Read<v1::Query>(kSelectQuery, NumberOf(id)); });
}

v1::Event JobStore::EventOf(const std::string& id, uint64_t number) {
  return Locked([&] {
    return Read<v1::Event>("SELECT event FROM events WHERE job = ? AND number = ?", NumberOf(id),
                           static_cast<int64_t>(number));
  });
}

v1::ListJobsResponse JobStore::List(const v1::ListJobsRequest& request,
                                    std::span<const std::string> waiting) {
  const uint32_t size =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMostPageSize);
  // A token is the number of the first job of its page.
  int64_t first = std::numeric_limits<int64_t>::max();
  if (!request.page_token().empty() &&
      (!absl::SimpleAtoi(request.page_token(), &first) || first <= 0)) {
    throw Refusal(v1::ERROR_REASON_BAD_REQUEST, "the page token is not one that ListJobs gave");
  }
  return Locked([&] {
    v1::ListJobsResponse page;
    auto rows = database_->Prepare(
        "SELECT number, job FROM jobs WHERE number <= ? AND "
        "? IN (0, iif(state = ? AND instr(?, id), ?, state)) ORDER BY number DESC",
        first, static_cast<int>(request.state()), static_cast<int>(v1::JOB_STATE_RUNNING),
        absl::StrJoin(waiting, " "), static_cast<int>(v1::JOB_STATE_QUEUED));
    for (size_t bytes = 0; rows.executeStep(); bytes += rows.getColumn(1).getBytes()) {
      if (std::cmp_equal(page.jobs_size(), size) || bytes > 2 * wire::kChunkBytes) {
        page.set_next_page_token(rows.getColumn(0).getString());
        break;
      }
      ReadChecksummed(rows.getColumn(1), *page.add_jobs());
    }
    return page;
  });
}

std::optional<v1::Job> JobStore::Oldest(v1::JobState state, Filter suits) {
  return Locked([&]() -> std::optional<v1::Job> {
    auto rows = database_->Prepare("SELECT number, id FROM jobs WHERE state = ? ORDER BY number",
                                   static_cast<int>(state));
    while (rows.executeStep()) {
      const int64_t number = rows.getColumn(0).getInt64();
      const auto read_query = [&] { return Read<v1::Query>(kSelectQuery, number); };
      if (suits(rows.getColumn(1).getString(), read_query))
        return Read<v1::Job>(kSelectJob, number);
    }
    return std::nullopt;
  });
}

std::optional<std::string> JobStore::Fault() const {
  if (database_->HasMoved()) return kStoreMoved;
  if (is_damaged_) return "the job store is damaged";
  return std::nullopt;
}

size_t JobStore::Count(v1::JobState state) {
  return Locked([&] {
    auto row =
        database_->Prepare("SELECT count(*) FROM jobs WHERE state = ?", static_cast<int>(state));
    row.executeStep();
    return static_cast<size_t>(row.getColumn(0).getInt64());
  });
}

int64_t JobStore::NumberOf(const std::string& id) {
  auto row = database_->Prepare("SELECT number FROM jobs WHERE id = ?", id);
  if (row.executeStep()) return row.getColumn(0).getInt64();
  throw Refusal(
      v1::ERROR_REASON_UNKNOWN_JOB,
      fmt::format("there is no job {}; it may have been deleted, or have expired", Quote(id)));
}

void JobStore::Discard(int64_t number) {
  database_->Prepare("DELETE FROM jobs WHERE number = ?", number).exec();
  database_->Prepare("INSERT INTO discarded VALUES (?)", number).exec();
}

}  // namespace zermelo::server
