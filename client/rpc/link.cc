#include "client/rpc/link.h"

#include <fmt/core.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/create_channel_posix.h>

#include <stdexcept>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "client/error.h"
#include "proto/wire/failure.h"
#include "proto/wire/hosts.h"
#include "proto/wire/secrets.h"

namespace zermelo::client {
namespace {

Exit ExitFor(v1::ErrorReason reason) {
  switch (reason) {
    case v1::ERROR_REASON_UNKNOWN_GAME:
    case v1::ERROR_REASON_BAD_SETTING:
    case v1::ERROR_REASON_BAD_MOVE:
    case v1::ERROR_REASON_BAD_RULES:
    case v1::ERROR_REASON_BAD_REQUEST:
    case v1::ERROR_REASON_LIMIT_PASSED:
    case v1::ERROR_REASON_UNKNOWN_JOB:
    case v1::ERROR_REASON_NO_JOB_STORE:
    case v1::ERROR_REASON_UNKNOWN_TABLE:
    case v1::ERROR_REASON_NO_TABLE_STORE:
      return Exit::kBadInput;
    case v1::ERROR_REASON_OUT_OF_TIME:
    case v1::ERROR_REASON_OUT_OF_MEMORY:
    case v1::ERROR_REASON_OUT_OF_DISK:
    case v1::ERROR_REASON_UNKNOWN_OUTCOME:
      return Exit::kOutOfBudget;
    case v1::ERROR_REASON_QUEUE_FULL:
    case v1::ERROR_REASON_DISK_FULL:
    case v1::ERROR_REASON_UNAVAILABLE:
    case v1::ERROR_REASON_UNAUTHENTICATED:
      return Exit::kUnreachable;
    case v1::ERROR_REASON_CANCELLED:
      return Exit::kInterrupted;
    default:
      return Exit::kFault;
  }
}

grpc::ChannelArguments ArgumentsFor(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A game's description comes whole.
  if (address.empty()) return arguments;
  if (wire::IsLocalTarget(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2'000);
  return arguments;
}

std::string Read(std::string (*read)(std::string_view, const std::string&), std::string_view option,
                 const std::string& path) {
  try {
    return path.empty() ? "" : read(option, path);
  } catch (const std::runtime_error& error) {
    throw Error(Exit::kBadInput, error.what());
  }
}

std::shared_ptr<grpc::ChannelCredentials> TlsFor(const Endpoint& endpoint) {
  if (endpoint.tls_cert.empty() != endpoint.tls_key.empty()) {
    throw Error(Exit::kBadInput, "a client certificate needs both --tls-cert and --tls-key");
  }
  return grpc::SslCredentials(
      {.pem_root_certs = Read(wire::ReadPem, "--tls-ca", endpoint.tls_ca),
       .pem_private_key = Read(wire::ReadPem, "--tls-key", endpoint.tls_key),
       .pem_cert_chain = Read(wire::ReadPem, "--tls-cert", endpoint.tls_cert)});
}

}  // namespace

Link::Link(const Endpoint& endpoint) : address_(endpoint.address) {
  // Messages quote the address.
  if (address_.find('@') != std::string::npos && !address_.starts_with("unix")) {
    throw Error(Exit::kBadInput,
                "--server takes HOST:PORT or unix:PATH, with no credentials; see --token-file");
  }
  if (address_.empty()) own_server_.emplace(endpoint.data_dir);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();  // Never undone: shutting gRPC down takes longer than a small question.
  const grpc::ChannelArguments arguments = ArgumentsFor(address_);
  if (own_server_) {
    channel_ = grpc::CreateCustomInsecureChannelFromFd("private", own_server_->socket(), arguments);
    return;
  }
  token_ = Read(wire::ReadToken, "--token-file", endpoint.token_file);
  tls_ = endpoint.tls || !(endpoint.tls_ca + endpoint.tls_cert + endpoint.tls_key).empty();
  may_send_token_ = tls_ || endpoint.allow_cleartext || wire::IsLocalTarget(address_);
  channel_ = grpc::CreateCustomChannel(
      address_, tls_ ? TlsFor(endpoint) : grpc::InsecureChannelCredentials(), arguments);
}

std::unique_ptr<grpc::ClientContext> Link::NewContext() const {
  if (!token_.empty() && !may_send_token_) {
    throw Error(Exit::kBadInput,
                fmt::format("{} is beyond loopback, and the token would cross the network in the "
                            "clear: give --tls or --tls-ca, or else --allow-cleartext",
                            address_));
  }
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

void Link::Check(const grpc::Status& status) {
  if (status.ok()) return;
  const wire::Failure failure = wire::FromStatus(status);
  const Exit exit = ExitFor(failure.reason);
  if (failure.reason == v1::ERROR_REASON_UNAUTHENTICATED) {
    throw Error(exit,
                fmt::format("not let in: {} (see --token-file and --tls-cert)", failure.message));
  }
  if (exit != Exit::kUnreachable || !status.error_details().empty()) {
    throw Error(exit, failure.message, failure.reason);
  }
  if (own_server_) throw Error(exit, "the private server " + own_server_->DescribeExit());
  // That is all that a server of TLS says to a client without it.
  const bool hung_up =
      failure.message.starts_with("failed to connect") &&
      (failure.message.ends_with("Socket closed") || failure.message.ends_with("reset by peer"));
  throw Error(exit,
              fmt::format("cannot reach the server at {}: {}{}", address_, failure.message,
                          hung_up && !tls_ ? "\nIf it serves TLS, give --tls or --tls-ca." : ""));
}

}  // namespace zermelo::client
