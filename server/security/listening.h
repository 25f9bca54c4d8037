// On what terms the server listens, and logs in to a broker. Each function throws
// std::runtime_error, naming the cause.

#pragma once

#include <memory>
#include <string>

#include "server/cluster/options.h"
#include "server/security/options.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace zermelo::server {

// These refuse an address beyond loopback at which anyone would be let in, or to or from which a
// secret would travel without TLS, unless the options allow that. Metrics ask for no credentials.
// None opens a socket.
void CheckExposure(const std::string& address, const SecurityOptions& options);
void CheckMetricsExposure(const std::string& address, const SecurityOptions& options);
void CheckBrokerExposure(const ClusterOptions& cluster, const SecurityOptions& options);

// TLS, if the options name a certificate.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const SecurityOptions& options);

}  // namespace zermelo::server
