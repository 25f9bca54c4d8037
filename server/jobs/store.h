#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/jobs/change_notifier.h"
#include "zermelo/cluster/v1/cluster.pb.h"
#include "zermelo/v1/job.pb.h"

namespace zermelo::server {

class JobDatabase;

// Jobs, their queries, and the events that answer them. A change is whole and on disk when its call
// returns, or else is not made, and the call throws Refusal, as one for an unknown job does. The
// jobs given here have no query, result, progress or time of expiry. Thread-safe.
class JobStore {
 public:
  // Throws as JobDatabase does.
  explicit JobStore(const std::string& directory);
  ~JobStore();

  // A new job, or the one that has `key`, if that is not empty.
  v1::SubmitJobResponse Add(const v1::Query& query, const std::string& key, size_t most_unfinished);

  // Appends `events` and applies `change` as one step, and gives the job as it then is. A job that
  // has finished stays as it is.
  v1::Job Update(const std::string& id, absl::FunctionRef<void(v1::Job&)> change,
                 std::span<const v1::Event> events = {});

  // What workers have found of an unfinished job, as PartStorage describes.
  uint64_t SaveParts(const std::string& id, std::span<const cluster::v1::Part> parts,
                     std::span<const uint64_t> spent);
  std::vector<cluster::v1::Part> PartsOf(const std::string& id);

  // The job is gone at once, and its room is freed by DeleteExpired.
  void Delete(const std::string& id);

  // Takes a small step in deleting the jobs that finished before `expiry`, and in freeing the room
  // of those deleted and of spent parts. False if there was nothing to do.
  bool DeleteExpired(std::chrono::system_clock::time_point expiry);

  v1::Job Get(const std::string& id);
  v1::Query QueryOf(const std::string& id);
  // They are numbered from 1.
  v1::Event EventOf(const std::string& id, uint64_t number);
  // The running jobs that are among `waiting` are kept or left out as if they were queued.
  v1::ListJobsResponse List(const v1::ListJobsRequest& request,
                            std::span<const std::string> waiting = {});
  // `suits` is given each job's id and a way to read its query, and must not call the store.
  using Filter = absl::FunctionRef<bool(const std::string&, absl::FunctionRef<v1::Query()>)>;
  std::optional<v1::Job> Oldest(v1::JobState state, Filter suits);
  size_t Count(v1::JobState state);

  // Why the store is of no use, if its file has gone or proved damaged. It never waits for a call.
  std::optional<std::string> Fault() const;

  // It is told of each change to a job.
  ChangeNotifier& changes() { return changes_; }

 private:
  template <typename Use>
  auto Locked(Use use);
  // These need the lock.
  int64_t NumberOf(const std::string& id);
  template <typename Message, typename... Values>
  Message Read(const char* select, const Values&... values);
  void Discard(int64_t number);

  std::mutex mutex_;
  std::unique_ptr<JobDatabase> database_;
  std::atomic<bool> is_damaged_ = false;
  ChangeNotifier changes_;
};

}  // namespace zermelo::server
