// The NATS broker: a JetStream work queue that every server and worker shares, and plain requests.

#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

#include "server/cluster/options.h"

namespace zermelo::server {

class BrokerError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A connection, which mends itself for as long as the broker takes its credentials. Thread-safe.
class Broker {
 public:
  // What has been received. It must not outlive the Broker. Whatever is said of it may be lost.
  class Message {
   public:
    std::string_view data() const;

    // For a request.
    void Reply(std::string_view data) const;
    // For an item of the queue: it is dealt with, is for someone else, or is still being worked on.
    void Ack() const;
    void Return() const;
    void Hold() const;

   private:
    friend class Broker;
    struct Parts;
    std::shared_ptr<Parts> parts_;
  };

  struct Response {
    std::optional<Message> reply;
    bool nobody_listens = false;
  };

  struct Demand {
    int idle_workers = 0;
    bool has_items_out = false;
  };

  // Throws std::runtime_error for a file that cannot be used, or if the broker answers but refuses
  // or has no JetStream. One that cannot be reached yet is waited for in the background.
  Broker(const ClusterOptions& options, const std::string& name);
  ~Broker();

  // Without secrets.
  const std::string& address() const;
  bool connected() const;
  // Why the connection has ended for good, if it has.
  std::optional<std::string> ended() const;
  // How much data a message can safely hold, beside a few small fields.
  size_t slice_bytes() const;

  // The queue. These throw BrokerError. An item's name is a group, a dot and a number.

  // Makes it if need be. An item is delivered again if nothing is said of it for `ack_wait`.
  void DeclareQueue(std::chrono::milliseconds ack_wait);
  void Enqueue(const std::string& name, std::string_view data);
  // The names of a group's items that have not been acknowledged.
  std::set<std::string> Queued(const std::string& group);
  Demand demand();
  // For one thread only.
  std::optional<Message> Dequeue(std::chrono::milliseconds patience);

  // Requests.

  // Call it once, before Receive. Throws BrokerError.
  void Listen(const std::string& subject);
  std::optional<Message> Receive(std::chrono::milliseconds patience);
  Response Request(const std::string& subject, std::string_view data,
                   std::chrono::milliseconds patience);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::server
