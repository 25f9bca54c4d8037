#include "server/security/authenticator.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/server_context.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <string>

#include "absl/strings/match.h"
#include "proto/wire/failure.h"
#include "proto/wire/secrets.h"

namespace zermelo::server {
namespace {

grpc::Status Unauthenticated(const char* why) {
  return wire::ToStatus({v1::ERROR_REASON_UNAUTHENTICATED, why});
}

}  // namespace

Authenticator::Authenticator(const SecurityOptions& options)
    : needs_certificate_(!options.tls_client_ca.empty()) {
  if (!options.token_file.empty())
    token_ = DigestOf(wire::ReadToken("--token-file", options.token_file));
}

grpc::Status Authenticator::Check(const grpc::ServerContextBase& call) const {
  // A certificate that does not verify has failed the handshake.
  if (needs_certificate_ &&
      call.auth_context()->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME).empty()) {
    return Unauthenticated("the server needs a client certificate");
  }
  if (!token_) return grpc::Status::OK;
  const auto header = call.client_metadata().find("authorization");
  if (header == call.client_metadata().end())
    return Unauthenticated("the server needs a bearer token");
  const std::string value(header->second.begin(), header->second.end());
  const std::string scheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(value, scheme))
    return Unauthenticated("the server needs a bearer token");
  const Digest given = DigestOf(value.substr(scheme.size()));
  if (CRYPTO_memcmp(given.data(), token_->data(), given.size()) != 0) {
    return Unauthenticated("the server does not accept this token");
  }
  return grpc::Status::OK;
}

Authenticator::Digest Authenticator::DigestOf(std::string_view token) {
  Digest digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data()) ==
      nullptr) {
    std::abort();  // Or every token would match.
  }
  return digest;
}

}  // namespace zermelo::server
