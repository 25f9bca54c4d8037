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
#include <utility>

#include "server/cluster/options.h"

namespace zermelo::server {

class BrokerError : public std::runtime_error {
 public:
  explicit BrokerError(const std::string& message, bool is_refusal = false)
      : std::runtime_error(message), is_refusal_(is_refusal) {}

  // Whether the broker is there and says no, rather than down or silent.
  bool is_refusal() const { return is_refusal_; }

 private:
  bool is_refusal_;
};

// Leaves this process only the authorities that it is given by name. Call it before threads start.
void DistrustSystemAuthorities();

class BrokerLink;

// A connection, which mends itself. Thread-safe.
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

    explicit Message(std::shared_ptr<Parts> parts) : parts_(std::move(parts)) {}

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
  // or has no JetStream. One that cannot be reached yet, or is silent, is waited for in the
  // background. Requests on `subject`, if it is not empty, go to Receive.
  Broker(const ClusterOptions& options, const std::string& name, const std::string& subject = "");
  ~Broker();

  // Without secrets.
  const std::string& address() const;
  bool connected() const;
  // Why the broker does not let this program in, for as long as it does not.
  std::optional<std::string> refusal() const;
  // How much data a message can safely hold, beside a few small fields.
  size_t slice_bytes() const;

  // The queue. These throw BrokerError. An item's name is a group, a dot and a number.

  // Makes whatever of it is missing. An item is delivered again if nothing is said of it for
  // `ack_wait`.
  void DeclareQueue(std::chrono::milliseconds ack_wait);
  void Enqueue(const std::string& name, std::string_view data);
  // The names of a group's items that have not been acknowledged.
  std::set<std::string> Queued(const std::string& group);
  Demand demand();
  // For one thread only.
  std::optional<Message> Dequeue(std::chrono::milliseconds patience);

  // Requests.

  std::optional<Message> Receive(std::chrono::milliseconds patience);
  Response Request(const std::string& subject, std::string_view data,
                   std::chrono::milliseconds patience);

 private:
  std::unique_ptr<BrokerLink> link_;
};

}  // namespace zermelo::server
