// libnats mends a connection that breaks. But it gives up on one that the broker has refused, and
// on a first one that the broker accepted and did not answer. So a thread here makes the first
// connection, watches for libnats to close it, and then makes another. Callers share the present
// BrokerSession, which lives until the last of them has let it go.
//
// libnats 3.4 also leaves out a signature that begins with a zero byte, so the broker refuses one
// login in 256 with a good credentials file (nats.c, pull request 705). Each login signs a new
// nonce, so such a refusal is believed only when it has been repeated.

#include "server/cluster/broker_link.h"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "proto/wire/secrets.h"
#include "server/cluster/broker.h"
#include "server/cluster/urls.h"
#include "server/log/log.h"

namespace zermelo::server {
namespace {

constexpr int64_t kCallMilliseconds = 2000;
constexpr int64_t kReconnectMilliseconds = 200;
constexpr int64_t kAfterRefusalMilliseconds = 1000;
constexpr int64_t kPingMilliseconds = 5000;
constexpr int kSignedLogins = 4;

void OnConnected(natsConnection* /*connection*/, void* /*closure*/) {
  Log(LogLevel::kInfo, "broker", {{"message", "connected"}});
}

void OnDisconnected(natsConnection* connection, void* /*closure*/) {
  if (natsConnection_IsClosed(connection)) return;
  Log(LogLevel::kWarning, "broker", {{"message", "disconnected; trying again"}});
}

// Such as a subject that the credentials do not permit.
void OnTrouble(natsConnection* connection, natsSubscription* /*subscription*/,
               natsStatus /*status*/, void* /*closure*/) {
  Log(LogLevel::kError, "broker", {{"message", nats::LastError(connection)}});
}

void SetCredentials(const ClusterOptions& options, const BrokerUrls& urls, natsOptions* settings) {
  const auto secret = [](const char* flag, const std::string& file, const std::string& otherwise) {
    return file.empty() ? otherwise : wire::ReadToken(flag, file);
  };
  if (const std::string& user = options.user.empty() ? urls.user : options.user; !user.empty()) {
    const std::string password =
        secret("--nats-password-file", options.password_file, urls.password);
    nats::Check(natsOptions_SetUserInfo(settings, user.c_str(), password.c_str()),
                "use the password");
  }
  if (const std::string token = secret("--nats-token-file", options.token_file, urls.token);
      !token.empty()) {
    nats::Check(natsOptions_SetToken(settings, token.c_str()), "use the token");
  }
  if (!options.creds_file.empty()) {
    wire::ReadPem("--nats-creds",
                  options.creds_file);  // The library reads it only if a broker asks.
    nats::Check(
        natsOptions_SetUserCredentialsFromFiles(settings, options.creds_file.c_str(), nullptr),
        "use " + options.creds_file);
  }
}

void SetTls(const ClusterOptions& options, natsOptions* settings) {
  nats::Check(natsOptions_SetSecure(settings, true), "use TLS");
  if (!options.tls_ca.empty()) {
    nats::Check(natsOptions_SetCATrustedCertificates(
                    settings, wire::ReadPem("--nats-tls-ca", options.tls_ca).c_str()),
                "use " + options.tls_ca);
  }
  if (!options.tls_cert.empty()) {
    wire::ReadPem("--nats-tls-cert", options.tls_cert);
    wire::ReadPem("--nats-tls-key", options.tls_key);  // The library would prompt for a passphrase.
    nats::Check(natsOptions_LoadCertificatesChain(settings, options.tls_cert.c_str(),
                                                  options.tls_key.c_str()),
                fmt::format("use {} with {}", options.tls_cert, options.tls_key));
  }
}

nats::Settings SettingsFor(const ClusterOptions& options, const BrokerUrls& urls,
                           const std::string& name) {
  natsOptions* settings = nullptr;
  nats::Check(natsOptions_Create(&settings), "start the NATS client");
  nats::Settings owned(settings);
  std::vector<const char*> servers;
  servers.reserve(urls.servers.size());
  for (const std::string& server : urls.servers) servers.push_back(server.c_str());
  for (const natsStatus status :
       {natsOptions_SetServers(settings, servers.data(), static_cast<int>(servers.size())),
        natsOptions_SetName(settings, name.c_str()), natsOptions_SetSendAsap(settings, true),
        natsOptions_SetTimeout(settings, kCallMilliseconds),
        // Or a local broker could have its secret sent in the clear to others of its cluster.
        natsOptions_SetIgnoreDiscoveredServers(settings, urls.are_local && !UsesTls(options, urls)),
        natsOptions_SetMaxReconnect(settings, -1),
        natsOptions_SetReconnectWait(settings, kReconnectMilliseconds),
        natsOptions_SetPingInterval(settings, kPingMilliseconds),
        natsOptions_SetWriteDeadline(settings, 4 * kPingMilliseconds),
        natsOptions_SetFailRequestsOnDisconnect(settings, true),
        natsOptions_SetDisconnectedCB(settings, OnDisconnected, nullptr),
        natsOptions_SetReconnectedCB(settings, OnConnected, nullptr),
        natsOptions_SetErrorHandler(settings, OnTrouble, nullptr)}) {
    nats::Check(status, "set up the NATS client");
  }
  SetCredentials(options, urls, settings);
  if (UsesTls(options, urls)) SetTls(options, settings);
  return owned;
}

void RequireJetStream(jsCtx* jet_stream, const std::string& address) {
  jsAccountInfo* account = nullptr;
  jsErrCode code = nats::kNoCode;
  const natsStatus status = js_GetAccountInfo(&account, jet_stream, nullptr, &code);
  jsAccountInfo_Destroy(account);
  if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr ||
      code == JSNotEnabledForAccountErr) {
    throw BrokerError(
        fmt::format("the broker at {} has no JetStream: start nats-server with --jetstream, or add "
                    "the line `jetstream {{}}` to its configuration and restart it",
                    address),
        /*is_refusal=*/true);
  }
}

}  // namespace

struct BrokerLink::State {
  // Throws BrokerError.
  std::shared_ptr<BrokerSession> Connect() const {
    auto made = std::make_shared<BrokerSession>();
    natsConnection* connection = nullptr;
    natsStatus status = NATS_CONNECTION_AUTH_FAILED;
    for (int left = signs ? kSignedLogins : 1; left > 0 && status == NATS_CONNECTION_AUTH_FAILED;
         --left) {
      status = natsConnection_Connect(&connection, settings.get());
    }
    nats::Check(status, "connect to the broker at " + address);
    made->connection.reset(connection);

    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = kCallMilliseconds;
    jsCtx* jet_stream = nullptr;
    nats::Check(natsConnection_JetStream(&jet_stream, connection, &options), "use JetStream");
    made->jet_stream.reset(jet_stream);
    RequireJetStream(jet_stream, address);

    if (subject.empty()) return made;
    natsSubscription* requests = nullptr;
    nats::Check(natsConnection_SubscribeSync(&requests, connection, subject.c_str()),
                "listen for workers");
    made->requests.reset(requests);
    return made;
  }

  // This and the next are called with the lock, and release it while they call libnats.
  void TryToConnect(std::unique_lock<std::mutex>& lock) {
    std::shared_ptr<BrokerSession> made;
    std::optional<std::string> refused;
    is_connecting = true;
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    try {
      made = Connect();
    } catch (const BrokerError& error) {
      // libnats 3.4 waits past its time limit for a broker that greets it and says no more, and
      // then calls whatever comes a fault of the protocol.
      const bool was_silent = std::chrono::steady_clock::now() - start > patience;
      if (error.is_refusal() && !was_silent) refused = error.what();
    }
    lock.lock();
    is_connecting = false;
    if (made || refused) refusal = std::move(refused);
    session = std::move(made);
    if (std::exchange(has_tried, true) && session && !is_stopping) OnConnected(nullptr, nullptr);
    changed.notify_all();
  }

  void DropIfClosed(std::unique_lock<std::mutex>& lock) {
    natsConnection* connection = session->connection.get();
    lock.unlock();
    const bool is_closed = natsConnection_IsClosed(connection);
    lock.lock();
    if (!is_closed) return;
    // libnats gives up after two refusals. If they may be of signatures, Connect will decide.
    if (!signs) {
      refusal = fmt::format("the broker at {} has ended the connection: {}", address,
                            nats::LastError(connection));
    }
    session.reset();
  }

  void Keep() {
    for (std::unique_lock lock(mutex); !is_stopping;) {
      session ? DropIfClosed(lock) : TryToConnect(lock);
      const std::chrono::milliseconds pause(refusal ? kAfterRefusalMilliseconds
                                                    : kReconnectMilliseconds);
      changed.wait_for(lock, pause, [this] { return is_stopping; });
    }
  }

  std::string address;
  std::string subject;
  nats::Settings settings;
  bool signs = false;                    // It logs in with a credentials file.
  std::chrono::milliseconds patience{};  // With one attempt to connect.

  std::mutex mutex;
  std::condition_variable changed;
  std::shared_ptr<BrokerSession> session;
  std::optional<std::string> refusal;
  bool has_tried = false;
  bool is_connecting = false;
  bool is_stopping = false;
};

BrokerLink::BrokerLink(const ClusterOptions& options, const std::string& name,
                       const std::string& subject)
    : state_(std::make_shared<State>()) {
  const BrokerUrls urls(options.urls);
  state_->address = fmt::format("{}", fmt::join(urls.servers, ","));
  state_->subject = subject;
  state_->settings = SettingsFor(options, urls, name);
  state_->signs = !options.creds_file.empty();
  state_->patience = std::chrono::milliseconds(kCallMilliseconds * (std::ssize(urls.servers) + 1));
  thread_ = std::thread([state = state_] { state->Keep(); });

  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, state_->patience, [this] { return state_->has_tried; });
  lock.unlock();
  if (const std::optional<std::string> why = refusal()) {
    Stop();
    throw BrokerError(*why, /*is_refusal=*/true);
  }
}

BrokerLink::~BrokerLink() { Stop(); }

const std::string& BrokerLink::address() const { return state_->address; }

std::shared_ptr<BrokerSession> BrokerLink::session() const {
  std::unique_lock lock(state_->mutex);
  std::shared_ptr<BrokerSession> session = state_->session;
  lock.unlock();
  const bool is_connected =
      session && natsConnection_Status(session->connection.get()) == NATS_CONN_STATUS_CONNECTED;
  return is_connected ? session : nullptr;
}

std::optional<std::string> BrokerLink::refusal() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->refusal;
}

// Nothing can interrupt an attempt to connect.
void BrokerLink::Stop() {
  std::unique_lock lock(state_->mutex);
  state_->is_stopping = true;
  state_->changed.notify_all();
  const bool is_connecting = state_->is_connecting;
  lock.unlock();
  is_connecting ? thread_.detach() : thread_.join();
}

}  // namespace zermelo::server
