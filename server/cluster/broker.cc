#include "server/cluster/broker.h"

#include <fmt/format.h>
#include <nats/nats.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "proto/wire/secrets.h"
#include "server/cluster/urls.h"
#include "server/telemetry/log.h"

namespace zermelo::server {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

constexpr const char* kStream = "ZERMELO";
constexpr const char* kConsumer = "workers";
constexpr const char* kItems = "zermelo.piece.>";
constexpr std::string_view kItemPrefix = "zermelo.piece.";
constexpr int64_t kCallMilliseconds = 2000;
constexpr int64_t kReconnectMilliseconds = 200;
constexpr int64_t kPingMilliseconds = 5000;
constexpr int64_t kMostWorkers = 100'000;
constexpr jsErrCode kNoCode = JSBadRequestErr;  // It has no zero, and this is never looked for.
// Clears away what dead servers left. A live one publishes again what it still wants.
constexpr std::chrono::hours kItemLife{1};

template <auto kDestroy>
struct Destroyer {
  void operator()(auto* handle) const { kDestroy(handle); }
};

template <typename Handle, auto kDestroy>
using Owned = std::unique_ptr<Handle, Destroyer<kDestroy>>;

using Settings = Owned<natsOptions, natsOptions_Destroy>;
using Subscription = Owned<natsSubscription, natsSubscription_Destroy>;

// The library's own words for this thread's last failure, without the place in its source.
std::string Cause(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* said = nats_GetLastError(&last);
  std::string text = said != nullptr && last == status ? said : "";
  const size_t place = text.find("): ");
  if (text.starts_with('(') && place != std::string::npos) text.erase(0, place + 3);
  if (status == NATS_NO_RESPONDERS) return "nothing answers; does the broker run with --jetstream?";
  return text.empty() ? natsStatus_GetText(status) : text;
}

void Check(natsStatus status, std::string_view what) {
  if (status != NATS_OK) throw BrokerError(fmt::format("cannot {}: {}", what, Cause(status)));
}

int SizeOf(std::string_view data) { return static_cast<int>(data.size()); }

void OnConnected(natsConnection* /*connection*/, void* /*closure*/) {
  Log(LogLevel::kInfo, "broker", {{"message", "connected"}});
}

void OnDisconnected(natsConnection* connection, void* /*closure*/) {
  if (natsConnection_IsClosed(connection)) return;
  Log(LogLevel::kWarning, "broker", {{"message", "disconnected; trying again"}});
}

std::string LastError(natsConnection* connection) {
  const char* text = nullptr;
  const natsStatus status = natsConnection_GetLastError(connection, &text);
  return text != nullptr && *text != '\0' ? text : natsStatus_GetText(status);
}

// Such as a subject that the credentials do not permit.
void OnTrouble(natsConnection* connection, natsSubscription* /*subscription*/,
               natsStatus /*status*/, void* /*closure*/) {
  Log(LogLevel::kError, "broker", {{"message", LastError(connection)}});
}

void SetCredentials(const ClusterOptions& options, const BrokerUrls& urls, natsOptions* settings) {
  const auto secret = [](const std::string& file, const std::string& otherwise) {
    return file.empty() ? otherwise : wire::ReadToken(file);
  };
  if (const std::string& user = options.user.empty() ? urls.user : options.user; !user.empty()) {
    const std::string password = secret(options.password_file, urls.password);
    Check(natsOptions_SetUserInfo(settings, user.c_str(), password.c_str()), "use the password");
  }
  if (const std::string token = secret(options.token_file, urls.token); !token.empty()) {
    Check(natsOptions_SetToken(settings, token.c_str()), "use the token");
  }
  if (!options.creds_file.empty()) {
    wire::ReadPem(options.creds_file);  // The library reads it only if a broker asks.
    Check(natsOptions_SetUserCredentialsFromFiles(settings, options.creds_file.c_str(), nullptr),
          "use " + options.creds_file);
  }
}

void SetTls(const ClusterOptions& options, natsOptions* settings) {
  Check(natsOptions_SetSecure(settings, true), "use TLS");
  if (!options.tls_ca.empty()) {
    Check(natsOptions_SetCATrustedCertificates(settings, wire::ReadPem(options.tls_ca).c_str()),
          "use " + options.tls_ca);
  }
  if (!options.tls_cert.empty()) {
    wire::ReadPem(options.tls_cert);
    wire::ReadPem(options.tls_key);  // The library would prompt for a passphrase.
    Check(natsOptions_LoadCertificatesChain(settings, options.tls_cert.c_str(),
                                            options.tls_key.c_str()),
          fmt::format("use {} with {}", options.tls_cert, options.tls_key));
  }
}

Settings SettingsFor(const ClusterOptions& options, const BrokerUrls& urls,
                     const std::string& name) {
  natsOptions* settings = nullptr;
  Check(natsOptions_Create(&settings), "start the NATS client");
  Settings owned(settings);
  std::vector<const char*> servers;
  servers.reserve(urls.servers.size());
  for (const std::string& server : urls.servers) servers.push_back(server.c_str());
  for (const natsStatus status :
       {natsOptions_SetServers(settings, servers.data(), static_cast<int>(servers.size())),
        natsOptions_SetName(settings, name.c_str()), natsOptions_SetSendAsap(settings, true),
        natsOptions_SetMaxReconnect(settings, -1),
        natsOptions_SetReconnectWait(settings, kReconnectMilliseconds),
        natsOptions_SetPingInterval(settings, kPingMilliseconds),
        natsOptions_SetWriteDeadline(settings, 4 * kPingMilliseconds),
        natsOptions_SetFailRequestsOnDisconnect(settings, true),
        natsOptions_SetDisconnectedCB(settings, OnDisconnected, nullptr),
        natsOptions_SetReconnectedCB(settings, OnConnected, nullptr),
        natsOptions_SetErrorHandler(settings, OnTrouble, nullptr)}) {
    Check(status, "set up the NATS client");
  }
  SetCredentials(options, urls, settings);
  if (urls.tls || !options.tls_ca.empty() || !options.tls_cert.empty()) SetTls(options, settings);
  return owned;
}

}  // namespace

struct Broker::Message::Parts {
  Parts(natsMsg* received, natsConnection* by) : message(received), connection(by) {}

  Owned<natsMsg, natsMsg_Destroy> message;
  natsConnection* connection;
};

std::string_view Broker::Message::data() const {
  natsMsg* message = parts_->message.get();
  return {natsMsg_GetData(message), static_cast<size_t>(natsMsg_GetDataLength(message))};
}

void Broker::Message::Reply(std::string_view data) const {
  natsConnection_Publish(parts_->connection, natsMsg_GetReply(parts_->message.get()), data.data(),
                         SizeOf(data));
}

void Broker::Message::Ack() const { natsMsg_Ack(parts_->message.get(), nullptr); }
void Broker::Message::Return() const { natsMsg_Nak(parts_->message.get(), nullptr); }
void Broker::Message::Hold() const { natsMsg_InProgress(parts_->message.get(), nullptr); }

struct Broker::Parts {
  void Connect(natsOptions* settings) {
    natsConnection* made = nullptr;
    natsStatus status = natsConnection_Connect(&made, settings);
    // The last is a name that does not resolve, as a container's before it starts.
    if (status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_SYS_ERROR) {
      natsOptions_SetRetryOnFailedConnect(settings, true, OnConnected, nullptr);
      status = natsConnection_Connect(&made, settings);
    }
    connection.reset(made);
    if (status != NATS_NOT_YET_CONNECTED) Check(status, "connect to the broker at " + address);
  }

  void OpenJetStream() {
    jsOptions settings;
    jsOptions_Init(&settings);
    settings.Wait = kCallMilliseconds;
    jsCtx* made = nullptr;
    Check(natsConnection_JetStream(&made, connection.get(), &settings), "use JetStream");
    jet_stream.reset(made);
    if (!IsConnected()) return;
    jsAccountInfo* account = nullptr;
    jsErrCode code = kNoCode;
    const natsStatus status = js_GetAccountInfo(&account, made, nullptr, &code);
    jsAccountInfo_Destroy(account);
    if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr ||
        code == JSNotEnabledForAccountErr) {
      throw BrokerError(fmt::format(
          "the broker at {} has no JetStream; start nats-server with --jetstream", address));
    }
  }

  bool IsConnected() const {
    return natsConnection_Status(connection.get()) == NATS_CONN_STATUS_CONNECTED;
  }

  // Calls made while it is away would be saved up, and made long after they were given up.
  jsCtx* JetStream() const {
    if (natsConnection_IsClosed(connection.get())) {
      throw BrokerError(
          fmt::format("the broker at {} has ended the connection: {}; restart this program",
                      address, LastError(connection.get())));
    }
    if (!IsConnected()) throw BrokerError("cannot reach the broker at " + address);
    return jet_stream.get();
  }

  Message Wrap(natsMsg* received) const {
    Message message;
    message.parts_ = std::make_shared<Message::Parts>(received, connection.get());
    return message;
  }

  std::string address;
  Owned<natsConnection, natsConnection_Destroy> connection;
  Owned<jsCtx, jsCtx_Destroy> jet_stream;
  Subscription items;
  Subscription requests;
};

Broker::Broker(const ClusterOptions& options, const std::string& name)
    : parts_(std::make_unique<Parts>()) {
  const BrokerUrls urls(options.urls);
  parts_->address = fmt::format("{}", fmt::join(urls.servers, ","));
  parts_->Connect(SettingsFor(options, urls, name).get());
  parts_->OpenJetStream();
}

Broker::~Broker() = default;

const std::string& Broker::address() const { return parts_->address; }

bool Broker::connected() const { return parts_->IsConnected(); }

std::optional<std::string> Broker::ended() const {
  if (!natsConnection_IsClosed(parts_->connection.get())) return std::nullopt;
  return fmt::format("the broker at {} has ended the connection: {}", address(),
                     LastError(parts_->connection.get()));
}

size_t Broker::slice_bytes() const {
  const int64_t most = natsConnection_GetMaxPayload(parts_->connection.get());
  return std::clamp<int64_t>(most / 2, 512, int64_t{512} << 10);
}

void Broker::DeclareQueue(milliseconds ack_wait) {
  jsStreamConfig stream;
  jsStreamConfig_Init(&stream);
  const char* subjects = kItems;
  stream.Name = kStream;
  stream.Subjects = &subjects;
  stream.SubjectsLen = 1;
  stream.Retention = js_WorkQueuePolicy;
  stream.Storage = js_MemoryStorage;  // Servers know what it should hold.
  stream.MaxAge = nanoseconds(kItemLife).count();
  jsErrCode code = kNoCode;
  const natsStatus status = js_AddStream(nullptr, parts_->JetStream(), &stream, nullptr, &code);
  // An operator may have made it, to choose its storage or its replicas.
  if (code != JSStreamNameExistErr) Check(status, "make the broker's stream");

  jsConsumerConfig consumer;
  jsConsumerConfig_Init(&consumer);
  consumer.Durable = kConsumer;
  consumer.AckPolicy = js_AckExplicit;
  consumer.AckWait = nanoseconds(ack_wait).count();
  consumer.MaxWaiting = consumer.MaxAckPending = kMostWorkers;
  Check(js_AddConsumer(nullptr, parts_->JetStream(), kStream, &consumer, nullptr, nullptr),
        "make the broker's consumer");
}

void Broker::Enqueue(const std::string& name, std::string_view data) {
  const std::string subject = std::string(kItemPrefix) + name;
  Check(js_Publish(nullptr, parts_->JetStream(), subject.c_str(), data.data(), SizeOf(data),
                   nullptr, nullptr),
        "publish a piece");
}

std::set<std::string> Broker::Queued(const std::string& group) {
  const std::string filter = fmt::format("{}{}.*", kItemPrefix, group);
  jsOptions settings;
  jsOptions_Init(&settings);
  settings.Stream.Info.SubjectsFilter = filter.c_str();
  jsStreamInfo* info = nullptr;
  Check(js_GetStreamInfo(&info, parts_->JetStream(), kStream, &settings, nullptr),
        "read the broker's stream");
  const Owned<jsStreamInfo, jsStreamInfo_Destroy> owned(info);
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
  Check(js_GetConsumerInfo(&info, parts_->JetStream(), kStream, kConsumer, nullptr, nullptr),
        "read the broker's consumer");
  const Owned<jsConsumerInfo, jsConsumerInfo_Destroy> owned(info);
  return {.idle_workers = static_cast<int>(info->NumWaiting),
          .has_items_out = info->NumAckPending > 0};
}

std::optional<Broker::Message> Broker::Dequeue(milliseconds patience) {
  jsCtx* jet_stream = parts_->JetStream();
  if (!parts_->items) {
    jsSubOptions binding;
    jsSubOptions_Init(&binding);
    binding.Stream = kStream;
    binding.Consumer = kConsumer;
    natsSubscription* made = nullptr;
    Check(js_PullSubscribe(&made, jet_stream, kItems, kConsumer, nullptr, &binding, nullptr),
          "find the queue, which a server makes");
    parts_->items.reset(made);
  }
  natsMsgList list{};
  const natsStatus status =
      natsSubscription_Fetch(&list, parts_->items.get(), 1, patience.count(), nullptr);
  if (status == NATS_TIMEOUT) return std::nullopt;
  Check(status, "take a piece");
  const Owned<natsMsgList, natsMsgList_Destroy> owned(&list);
  return parts_->Wrap(std::exchange(list.Msgs[0], nullptr));
}

void Broker::Listen(const std::string& subject) {
  natsSubscription* made = nullptr;
  Check(natsConnection_SubscribeSync(&made, parts_->connection.get(), subject.c_str()),
        "listen for workers");
  parts_->requests.reset(made);
}

std::optional<Broker::Message> Broker::Receive(milliseconds patience) {
  natsMsg* message = nullptr;
  if (natsSubscription_NextMsg(&message, parts_->requests.get(), patience.count()) != NATS_OK) {
    return std::nullopt;
  }
  return parts_->Wrap(message);
}

Broker::Response Broker::Request(const std::string& subject, std::string_view data,
                                 milliseconds patience) {
  if (!connected()) return {};
  natsMsg* reply = nullptr;
  const natsStatus status =
      natsConnection_Request(&reply, parts_->connection.get(), subject.c_str(), data.data(),
                             SizeOf(data), patience.count());
  if (status == NATS_OK) return {parts_->Wrap(reply)};
  return {.nobody_listens = status == NATS_NO_RESPONDERS};
}

}  // namespace zermelo::server
