// No thread waits on a call. Each is a gRPC reactor that submits a task and is told of its progress
// and its end by the scheduler. A stream's events go through an EventQueue, and one write is under
// way at a time: whichever thread adds an event or learns that a write is done starts the next. The
// call is finished once its task has ended and the queue is empty.

#include "server/rpc/calls.h"

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "proto/wire/chunks.h"
#include "server/answers/execute.h"
#include "server/cluster/dispatcher.h"
#include "server/rpc/event_queue.h"
#include "server/scheduling/deadline.h"

namespace zermelo::server {
namespace {

using Events = std::vector<v1::Event>;

grpc::Status StatusOf(const TaskResult& result) {
  return result.failure ? wire::ToStatus(*result.failure) : grpc::Status::OK;
}

// The whole stream of an answer, if it is small.
Events AnswerOnTrial(const v1::Query& query, SolverCache& cache, const Attempt& attempt) {
  const auto give_up = [] { return Error(Reason::kOutOfTime, "it must wait for its turn"); };
  if (query.has_build_table()) throw give_up();  // A trial may leave nothing behind.
  v1::Event rows;
  size_t bytes = 0;
  Events events;
  try {
    const auto emit = [&](v1::Row row) {
      bytes += row.ByteSizeLong() + 4;
      if (bytes > wire::kChunkBytes) throw give_up();
      *rows.mutable_rows()->add_rows() = std::move(row);
    };
    events =
        wire::SplitResult(Execute(query, attempt.budget, cache, emit, StreamDeadline(attempt)));
  } catch (const Error&) {
    if (rows.has_rows()) throw give_up();  // The rows before a failure are owed too.
    throw;
  }
  if (rows.has_rows()) events.insert(events.begin(), std::move(rows));
  return events;
}

// A reactor that is shared by gRPC and by its handle, either of which may be done first.
template <typename Reactor>
class Call : public Reactor {
 public:
  // `self` owns this object. gRPC calls nothing here until the handler has returned.
  void Start(Scheduler& scheduler, std::shared_ptr<Call> self, TaskSpec spec) {
    self_ = std::move(self);
    handle_ = scheduler.Submit(std::move(spec));
  }

  void OnCancel() override {
    if (const auto handle = handle_.lock())
      handle->Abort({v1::ERROR_REASON_CANCELLED, "cancelled"});
  }

  void OnDone() override { self_.reset(); }

 private:
  std::shared_ptr<Call> self_;
  std::weak_ptr<TaskHandle> handle_;
};

class StreamCall : public Call<grpc::ServerWriteReactor<v1::RunResponse>> {
 public:
  // Gives the stream's last events.
  Events Work(const v1::Query& query, SolverCache& cache, Dispatcher* dispatcher,
              const Attempt& attempt) {
    if (attempt.trial) return AnswerOnTrial(query, cache, attempt);
    const auto emit = [&](v1::Row row) {
      queue_.AddRow(std::move(row), attempt.slot, attempt.stop);
      SendNext();
    };
    const std::unique_ptr<PieceExecutor> executor =
        NewClusterExecutor(dispatcher, query, attempt.slot);
    return wire::SplitResult(
        Execute(query, attempt.budget, cache, emit, StreamDeadline(attempt), {}, executor.get()));
  }

  void Report(v1::Progress progress) {
    queue_.SetProgress(std::move(progress));
    SendNext();
  }

  // The rows found before a failure are true, so they are still sent.
  void End(TaskResult result) {
    queue_.Close(result.failure ? Events() : std::any_cast<Events>(std::move(result.answer)));
    Update([&] { status_ = StatusOf(result); });
  }

  void OnWriteDone(bool ok) override {
    if (!ok) OnCancel();
    Update([&] {
      busy_ = false;
      reader_gone_ = !ok;
    });
  }

 private:
  template <typename Change>
  void Update(Change change) {
    {
      const std::scoped_lock lock(mutex_);
      change();
    }
    SendNext();
  }

  // gRPC may react on this same thread, so it is never called with the lock held.
  void SendNext() {
    std::unique_lock lock(mutex_);
    if (busy_) return;
    std::optional<v1::Event> event = reader_gone_ ? std::nullopt : queue_.Take();
    if (!event && !status_) return;
    busy_ = true;
    lock.unlock();
    if (event) {
      *sending_.mutable_event() = std::move(*event);
      StartWrite(&sending_);
    } else {
      Finish(reader_gone_ ? grpc::Status::CANCELLED : *status_);
    }
  }

  EventQueue queue_;
  v1::RunResponse sending_;

  std::mutex mutex_;
  bool busy_ = false;  // A write is under way, or the call is finished.
  bool reader_gone_ = false;
  std::optional<grpc::Status> status_;
};

}  // namespace

grpc::ServerWriteReactor<v1::RunResponse>* StartStream(Scheduler& scheduler, Dispatcher* dispatcher,
                                                       v1::Query query) {
  const auto call = std::make_shared<StreamCall>();
  call->Start(scheduler, call,
              {.budget = query.budget(),
               .key = SharingKey(query),
               .background = query.has_sweep(),
               .work = std::bind_front(&StreamCall::Work, call, std::move(query),
                                       std::ref(scheduler.cache()), dispatcher),
               .on_progress = std::bind_front(&StreamCall::Report, call),
               .on_end = std::bind_front(&StreamCall::End, call)});
  return call.get();
}

grpc::ServerUnaryReactor* StartUnary(Scheduler& scheduler, TaskSpec spec,
                                     std::function<void(std::any)> respond) {
  const auto call = std::make_shared<Call<grpc::ServerUnaryReactor>>();
  spec.on_end = [call, respond = std::move(respond)](TaskResult result) {
    if (!result.failure) respond(std::move(result.answer));
    call->Finish(StatusOf(result));
  };
  call->Start(scheduler, call, std::move(spec));
  return call.get();
}

}  // namespace zermelo::server
