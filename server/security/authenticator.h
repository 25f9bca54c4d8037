#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "server/security/options.h"

namespace grpc {
class ServerContextBase;
class Status;
}  // namespace grpc

namespace zermelo::server {

// Decides who is let in. Every handler asks it first; the health service alone does not.
// Thread-safe.
class Authenticator {
 public:
  // Throws std::runtime_error if the token cannot be read.
  explicit Authenticator(const SecurityOptions& options);

  grpc::Status Check(const grpc::ServerContextBase& call) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  static Digest DigestOf(std::string_view token);

  // Digests are compared, so that the time taken does not give away even the token's length.
  std::optional<Digest> token_;
  bool needs_certificate_;
};

}  // namespace zermelo::server
