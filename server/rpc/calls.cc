#include "server/rpc/calls.h"

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "proto/wire/chunks.h"
#include "server/answers/execute.h"
#include "server/rpc/outbox.h"

namespace zermelo::server {
namespace {

using Ending = std::optional<wire::Failure>;

grpc::Status StatusOf(const Ending& failure) {
  return failure ? wire::ToStatus(*failure) : grpc::Status::OK;
}

// A reactor that is shared by gRPC and by its task, either of which may be done first.
template <typename Reactor>
class Call : public Reactor {
 public:
  // `self` owns this object. gRPC calls nothing here until the handler has returned.
  void Start(Scheduler& scheduler, std::shared_ptr<Call> self, Assignment assignment) {
    self_ = std::move(self);
    task_ = scheduler.Submit(std::move(assignment));
  }

  void OnCancel() override {
    if (const auto task = task_.lock()) task->Abort({v1::ERROR_REASON_CANCELLED, "cancelled"});
  }

  void OnDone() override { self_.reset(); }

 private:
  std::shared_ptr<Call> self_;
  std::weak_ptr<Task> task_;
};

class Stream : public Call<grpc::ServerWriteReactor<v1::RunResponse>> {
 public:
  void Work(const v1::Query& query, Shelf& shelf, Budget& budget, const std::stop_token& stop) {
    result_ = wire::SplitResult(Execute(query, budget, shelf, [&](v1::Row row) {
      outbox_.AddRow(std::move(row), stop);
      SendNext();
    }));
  }

  void Report(v1::Progress progress) {
    outbox_.SetProgress(std::move(progress));
    SendNext();
  }

  // The rows found before a failure are true, so they are still sent.
  void End(const Ending& failure) {
    outbox_.Close(failure ? std::vector<v1::Event>() : std::move(result_));
    Update([&] { status_ = StatusOf(failure); });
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
    std::optional<v1::Event> event = reader_gone_ ? std::nullopt : outbox_.Take();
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

  Outbox outbox_;
  std::vector<v1::Event> result_;  // Read only once Work has returned.
  v1::RunResponse sending_;

  std::mutex mutex_;
  bool busy_ = false;  // A write is under way, or the call is finished.
  bool reader_gone_ = false;
  std::optional<grpc::Status> status_;
};

}  // namespace

grpc::ServerWriteReactor<v1::RunResponse>* StartStream(Scheduler& scheduler, v1::Query query) {
  const auto call = std::make_shared<Stream>();
  call->Start(
      scheduler, call,
      {.budget = query.budget(),
       .work = std::bind_front(&Stream::Work, call, std::move(query), std::ref(scheduler.shelf())),
       .on_progress = std::bind_front(&Stream::Report, call),
       .on_end = std::bind_front(&Stream::End, call)});
  return call.get();
}

grpc::ServerUnaryReactor* StartUnary(Scheduler& scheduler, const v1::Budget& budget,
                                     std::function<void(Budget&)> work,
                                     std::function<void()> respond) {
  const auto call = std::make_shared<Call<grpc::ServerUnaryReactor>>();
  call->Start(
      scheduler, call,
      {.budget = budget,
       .work = [work = std::move(work)](Budget& meter, const std::stop_token&) { work(meter); },
       .on_end =
           [call, respond = std::move(respond)](const Ending& failure) {
             if (!failure) respond();
             call->Finish(StatusOf(failure));
           }});
  return call.get();
}

}  // namespace zermelo::server
