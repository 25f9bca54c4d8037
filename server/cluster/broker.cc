#include "server/cluster/broker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <thread>
#include <utility>

#include "server/cluster/broker_link.h"

namespace zermelo::server {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

constexpr const char* kStream = "ZERMELO";
constexpr const char* kConsumer = "workers";
constexpr const char* kItems = "zermelo.piece.>";
constexpr std::string_view kItemPrefix = "zermelo.piece.";
constexpr int64_t kMostWorkers = 100'000;
// Clears away what dead servers left. A live one publishes again what it still wants.
constexpr std::chrono::hours kItemLife{1};

int SizeOf(std::string_view data) { return static_cast<int>(data.size()); }

std::shared_ptr<BrokerSession> Connected(const BrokerLink& link) {
  if (std::shared_ptr<BrokerSession> session = link.session()) return session;
  if (const std::optional<std::string> why = link.refusal()) {
    throw BrokerError(*why, /*is_refusal=*/true);
  }
  throw BrokerError("cannot reach the broker at " + link.address());
}

// An operator may have made it, to choose its storage or its replicas, and may allow no other.
void DeclareStream(jsCtx* jet_stream) {
  jsStreamInfo* info = nullptr;
  jsErrCode code = nats::kNoCode;
  const natsStatus status = js_GetStreamInfo(&info, jet_stream, kStream, nullptr, &code);
  const nats::Owned<jsStreamInfo, jsStreamInfo_Destroy> owned(info);
  if (status != NATS_NOT_FOUND && code != JSStreamNotFoundErr) {
    nats::Check(status, "read the broker's stream");
    if (info->Config->Retention == js_WorkQueuePolicy) return;
    throw BrokerError(fmt::format("the broker's stream {} must have work-queue retention", kStream),
                      /*is_refusal=*/true);
  }
  jsStreamConfig stream;
  jsStreamConfig_Init(&stream);
  const char* subjects = kItems;
  stream.Name = kStream;
  stream.Subjects = &subjects;
  stream.SubjectsLen = 1;
  stream.Retention = js_WorkQueuePolicy;
  stream.Storage = js_MemoryStorage;  // Servers know what it should hold.
  stream.MaxAge = nanoseconds(kItemLife).count();
  nats::Check(js_AddStream(nullptr, jet_stream, &stream, nullptr, nullptr),
              "make the broker's stream");
}

void DeclareConsumer(jsCtx* jet_stream, nanoseconds ack_wait) {
  jsConsumerInfo* info = nullptr;
  jsErrCode code = nats::kNoCode;
  const natsStatus status =
      js_GetConsumerInfo(&info, jet_stream, kStream, kConsumer, nullptr, &code);
  const nats::Owned<jsConsumerInfo, jsConsumerInfo_Destroy> owned(info);
  if (status != NATS_NOT_FOUND && code != JSConsumerNotFoundErr) {
    nats::Check(status, "read the broker's consumer");
    if (std::exchange(info->Config->AckWait, ack_wait.count()) == ack_wait.count()) return;
    nats::Check(js_UpdateConsumer(nullptr, jet_stream, kStream, info->Config, nullptr, nullptr),
                "give the broker's consumer the time of --nats-ack-wait");
    return;
  }
  // MaxAckPending is left to the broker, which takes 1,000 or the account's limit if that is lower.
  jsConsumerConfig consumer;
  jsConsumerConfig_Init(&consumer);
  consumer.Durable = kConsumer;
  consumer.AckPolicy = js_AckExplicit;
  consumer.AckWait = ack_wait.count();
  consumer.MaxWaiting = kMostWorkers;
  nats::Check(js_AddConsumer(nullptr, jet_stream, kStream, &consumer, nullptr, nullptr),
              "make the broker's consumer");
}

}  // namespace

// libnats always loads OpenSSL's default authorities, and these variables say where those are.
void DistrustSystemAuthorities() {
  for (const char* variable : {"SSL_CERT_FILE", "SSL_CERT_DIR"}) {
    setenv(variable, "/dev/null", 1);  // NOLINT(concurrency-mt-unsafe): there are no threads yet.
  }
}

struct Broker::Message::Parts {
  Parts(std::shared_ptr<BrokerSession> by, natsMsg* received)
      : session(std::move(by)), message(received) {}

  std::shared_ptr<BrokerSession> session;
  nats::Owned<natsMsg, natsMsg_Destroy> message;
};

std::string_view Broker::Message::data() const {
  natsMsg* message = parts_->message.get();
  return {natsMsg_GetData(message), static_cast<size_t>(natsMsg_GetDataLength(message))};
}

void Broker::Message::Reply(std::string_view data) const {
  natsConnection_Publish(parts_->session->connection.get(), natsMsg_GetReply(parts_->message.get()),
                         data.data(), SizeOf(data));
}

void Broker::Message::Ack() const { natsMsg_Ack(parts_->message.get(), nullptr); }
void Broker::Message::Return() const { natsMsg_Nak(parts_->message.get(), nullptr); }
void Broker::Message::Hold() const { natsMsg_InProgress(parts_->message.get(), nullptr); }

Broker::Broker(const ClusterOptions& options, const std::string& name, const std::string& subject)
    : link_(std::make_unique<BrokerLink>(options, name, subject)) {}

Broker::~Broker() = default;

const std::string& Broker::address() const { return link_->address(); }

bool Broker::connected() const { return link_->session() != nullptr; }

std::optional<std::string> Broker::refusal() const { return link_->refusal(); }

size_t Broker::slice_bytes() const {
  const std::shared_ptr<BrokerSession> session = link_->session();
  const int64_t most = session ? natsConnection_GetMaxPayload(session->connection.get()) : 0;
  return std::clamp<int64_t>(most / 2, 512, int64_t{512} << 10);
}

void Broker::DeclareQueue(milliseconds ack_wait) {
  const std::shared_ptr<BrokerSession> session = Connected(*link_);
  try {
    DeclareStream(session->jet_stream.get());
    DeclareConsumer(session->jet_stream.get(), ack_wait);
  } catch (const BrokerError& error) {
    // A request that the credentials do not permit just times out.
    const char* text = nullptr;
    if (natsConnection_GetLastError(session->connection.get(), &text) != NATS_NOT_PERMITTED) throw;
    throw BrokerError(fmt::format("{}: {}", error.what(), text), /*is_refusal=*/true);
  }
}

void Broker::Enqueue(const std::string& name, std::string_view data) {
  const std::string subject = std::string(kItemPrefix) + name;
  nats::Check(js_Publish(nullptr, Connected(*link_)->jet_stream.get(), subject.c_str(), data.data(),
                         SizeOf(data), nullptr, nullptr),
              "publish a piece");
}

std::set<std::string> Broker::Queued(const std::string& group) {
  const std::string filter = fmt::format("{}{}.*", kItemPrefix, group);
  jsOptions settings;
  jsOptions_Init(&settings);
  settings.Stream.Info.SubjectsFilter = filter.c_str();
  jsStreamInfo* info = nullptr;
  nats::Check(
      js_GetStreamInfo(&info, Connected(*link_)->jet_stream.get(), kStream, &settings, nullptr),
      "read the broker's stream");
  const nats::Owned<jsStreamInfo, jsStreamInfo_Destroy> owned(info);
  std::set<std::string> names;
  if (const jsStreamStateSubjects* subjects = info->State.Subjects) {
    for (const jsStreamStateSubject& item : std::span(subjects->List, subjects->Count)) {
      names.emplace(item.Subject + kItemPrefix.size());
    }
  }
  return names;
}

Broker::Demand Broker::demand() {
  jsConsumerInfo* info = nullptr;
  nats::Check(js_GetConsumerInfo(&info, Connected(*link_)->jet_stream.get(), kStream, kConsumer,
                                 nullptr, nullptr),
              "read the broker's consumer");
  const nats::Owned<jsConsumerInfo, jsConsumerInfo_Destroy> owned(info);
  return {.idle_workers = static_cast<int>(info->NumWaiting),
          .has_items_out = info->NumAckPending > 0};
}

std::optional<Broker::Message> Broker::Dequeue(milliseconds patience) {
  const std::shared_ptr<BrokerSession> session = Connected(*link_);
  if (!session->items) {
    jsSubOptions binding;
    jsSubOptions_Init(&binding);
    binding.Stream = kStream;
    binding.Consumer = kConsumer;
    natsSubscription* made = nullptr;
    nats::Check(js_PullSubscribe(&made, session->jet_stream.get(), kItems, kConsumer, nullptr,
                                 &binding, nullptr),
                "find the queue, which a server makes");
    session->items.reset(made);
  }
  natsMsgList list{};
  const natsStatus status =
      natsSubscription_Fetch(&list, session->items.get(), 1, patience.count(), nullptr);
  if (status == NATS_TIMEOUT) return std::nullopt;
  nats::Check(status, "take a piece");
  const nats::Owned<natsMsgList, natsMsgList_Destroy> owned(&list);
  return Message(std::make_shared<Message::Parts>(session, std::exchange(list.Msgs[0], nullptr)));
}

std::optional<Broker::Message> Broker::Receive(milliseconds patience) {
  const std::shared_ptr<BrokerSession> session = link_->session();
  if (!session) {
    std::this_thread::sleep_for(patience);
    return std::nullopt;
  }
  natsMsg* message = nullptr;
  if (natsSubscription_NextMsg(&message, session->requests.get(), patience.count()) != NATS_OK) {
    return std::nullopt;
  }
  return Message(std::make_shared<Message::Parts>(session, message));
}

Broker::Response Broker::Request(const std::string& subject, std::string_view data,
                                 milliseconds patience) {
  const std::shared_ptr<BrokerSession> session = link_->session();
  if (!session) return {};
  natsMsg* reply = nullptr;
  const natsStatus status =
      natsConnection_Request(&reply, session->connection.get(), subject.c_str(), data.data(),
                             SizeOf(data), patience.count());
  if (status == NATS_OK) return {Message(std::make_shared<Message::Parts>(session, reply))};
  return {.nobody_listens = status == NATS_NO_RESPONDERS};
}

}  // namespace zermelo::server
