// Any request or reply may be lost, and the server can take any request twice. So each is sent
// again until it is answered or the lease is revoked. It is revoked when the server says to stop,
// or has been silent for the ack wait. Time without a broker does not count as silence, so work
// outlasts a restart of the broker.

#include "server/cluster/piece_lease.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "server/scheduling/pause.h"

namespace zermelo::server {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kBetweenHeartbeats{200};
constexpr milliseconds kBetweenTries{50};
constexpr milliseconds kLongestRequest{2000};

void ThrowUnlessGoingOn(const pb::Reply& reply) {
  if (reply.order() != pb::ORDER_GO_ON) throw Error(Reason::kCancelled, "cancelled");
}

}  // namespace

PieceLease::PieceLease(Broker& broker, const Broker::Message& item, pb::Notice notice,
                       std::stop_token draining, std::stop_token stop)
    : broker_(broker),
      item_(item),
      notice_(std::move(notice)),
      draining_(std::move(draining)),
      on_stop_(std::move(stop), [this] { revoked_.request_stop(); }) {}

pb::Reply PieceLease::Begin(const std::string& worker, const std::string& version) {
  pb::Report report;
  report.mutable_begin()->set_worker(worker);
  report.mutable_begin()->set_version(version);
  const std::scoped_lock lock(mutex_);
  pb::Reply reply = Ask(std::move(report));
  if (reply.order() == pb::ORDER_GO_ON) {
    has_begun_ = true;
    ack_wait_ = milliseconds(reply.ack_wait_ms());
    heartbeat_thread_ = std::jthread([this](const std::stop_token& stop) { SendHeartbeats(stop); });
  }
  return reply;
}

v1::Query PieceLease::FetchQuery() {
  const std::scoped_lock lock(mutex_);
  std::string packed;
  for (bool is_whole = false; !is_whole;) {
    pb::Report report;
    report.set_query_from(packed.size());
    const pb::Reply reply = Ask(std::move(report));
    ThrowUnlessGoingOn(reply);
    is_whole = AddSlice(reply.query(), packed);
  }
  v1::Query query;
  if (!Parse(packed, query)) throw std::runtime_error("the server's query cannot be read");
  return query;
}

void PieceLease::Send(pb::Part part) {
  const size_t step = broker_.slice_bytes();
  const std::scoped_lock lock(mutex_);
  if (progress_ != nullptr) {
    part.set_engine(progress_->engine());
    part.set_native(progress_->native());
  }
  const std::string packed = part.SerializeAsString();
  for (size_t offset = 0; offset < packed.size(); offset += step) {
    pb::Report report;
    *report.mutable_part() = SliceOf(packed, offset, step);
    ThrowUnlessGoingOn(Ask(std::move(report)));
  }
}

void PieceLease::Watch(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  progress_ = &progress;
  positions_before_ = progress.positions();
}

void PieceLease::Leave(std::optional<pb::Leave> leave) {
  heartbeat_thread_ = {};
  if (!leave) return;
  pb::Report report;
  *report.mutable_leave() = *std::move(leave);
  const std::scoped_lock lock(mutex_);
  Try(report);
}

std::optional<pb::Reply> PieceLease::Try(pb::Report& report) {
  *report.mutable_notice() = notice_;
  report.set_lease(id_);
  if (progress_ != nullptr) {
    const Progress::Snapshot now = progress_->Read();
    report.set_positions(now.positions - positions_before_);
    report.set_memory_bytes(now.memory_bytes);
  }
  const Broker::Response response = broker_.Request(notice_.server(), report.SerializeAsString(),
                                                    std::min(ack_wait_ / 4, kLongestRequest));
  if (pb::Reply reply; response.reply && Parse(response.reply->data(), reply)) {
    answered_ = Clock::now();
    should_yield_ = reply.others_idle() || draining_.stop_requested();
    if (reply.order() == pb::ORDER_STOP && !report.has_leave()) revoked_.request_stop();
    return reply;
  }
  // Work that has begun outlasts the broker, and gives the server time to come back to it.
  if (!broker_.connected() && !broker_.refusal()) answered_ = Clock::now();
  if ((response.nobody_listens && !has_begun_) || Clock::now() - answered_ > ack_wait_) {
    revoked_.request_stop();
  }
  return std::nullopt;
}

pb::Reply PieceLease::Ask(pb::Report report) {
  do {
    std::optional<pb::Reply> reply = Try(report);
    if (reply && reply->order() != pb::ORDER_REPEAT) return *std::move(reply);
  } while (Pause(kBetweenTries, revoked()));
  pb::Reply stop;
  stop.set_order(pb::ORDER_STOP);
  return stop;
}

void PieceLease::SendHeartbeats(const std::stop_token& stop) {
  while (Pause(std::min(kBetweenHeartbeats, ack_wait_ / 4), stop)) {
    if (broker_.connected()) item_.Hold();
    // Any other exchange does as well.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (pb::Report heartbeat; lock) Try(heartbeat);
  }
}

}  // namespace zermelo::server
