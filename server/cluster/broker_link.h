#pragma once

#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "server/cluster/libnats.h"
#include "server/cluster/options.h"

namespace zermelo::server {

// One of libnats's connections, and what is made on it.
struct BrokerSession {
  nats::Owned<natsConnection, natsConnection_Destroy> connection;
  nats::Owned<jsCtx, jsCtx_Destroy> jet_stream;
  nats::Subscription requests;
  nats::Subscription items;
};

// Keeps a program logged in to the broker. Thread-safe.
class BrokerLink {
 public:
  // As Broker's.
  BrokerLink(const ClusterOptions& options, const std::string& name, const std::string& subject);
  ~BrokerLink();

  const std::string& address() const;
  // Null unless it is connected. Calls made while it is away would be saved up, and made long after
  // they were given up.
  std::shared_ptr<BrokerSession> session() const;
  std::optional<std::string> refusal() const;

 private:
  struct State;

  void Stop();

  std::shared_ptr<State> state_;  // The thread may outlast this object.
  std::thread thread_;
};

}  // namespace zermelo::server
