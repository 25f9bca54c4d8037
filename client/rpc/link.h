#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>
#include <optional>
#include <string>

#include "client/rpc/endpoint.h"
#include "client/rpc/private_server.h"

namespace zermelo::client {

// The channel to one server, and what all calls over it have in common.
class Link {
 public:
  // With an empty address, it starts a private server, which ends with this object. Throws Error.
  explicit Link(const Endpoint& endpoint);

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  bool is_private() const { return own_server_.has_value(); }

  // It carries the token. Throws Error if that would cross the network in the clear.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  // Unless the status is OK, throws Error, with the exit status that the failure deserves.
  void Check(const grpc::Status& status);

 private:
  std::string address_;
  std::string token_;
  bool tls_ = false;
  bool may_send_token_ = false;
  std::optional<PrivateServer> own_server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace zermelo::client
