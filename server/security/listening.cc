#include "server/security/listening.h"

#include <fmt/core.h>
#include <grpcpp/security/server_credentials.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <stdexcept>

#include "proto/wire/secrets.h"
#include "server/cluster/urls.h"
#include "server/security/address.h"

namespace zermelo::server {
namespace {

// The first object in `pem`, which came from the file `path`.
template <typename Object>
auto Parse(const std::string& pem, const std::string& path, const char* wanted,
           Object* (*read)(BIO*, Object**, pem_password_cb*, void*), void (*release)(Object*)) {
  const std::unique_ptr<BIO, int (*)(BIO*)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  std::unique_ptr<Object, void (*)(Object*)> object(read(text.get(), nullptr, nullptr, nullptr),
                                                    release);
  if (!object) throw std::runtime_error(fmt::format("cannot use {}: it holds no {}", path, wanted));
  return object;
}

}  // namespace

void CheckExposure(const std::string& address, const SecurityOptions& options) {
  if (IsLoopback(address)) return;
  const bool has_token = !options.token_file.empty();
  if (!has_token && options.tls_client_ca.empty() && !options.allow_unauthenticated) {
    throw std::runtime_error(
        fmt::format("{} is beyond loopback, and anyone who reached it could use the server: give "
                    "--token-file or --tls-client-ca, or else --allow-unauthenticated",
                    address));
  }
  if (has_token && options.tls_cert.empty() && !options.allow_cleartext) {
    throw std::runtime_error(
        fmt::format("{} is beyond loopback, and the token would cross the network in the clear: "
                    "give --tls-cert and --tls-key, or else --allow-cleartext",
                    address));
  }
}

void CheckBrokerExposure(const ClusterOptions& cluster, const SecurityOptions& options) {
  if (cluster.urls.empty() || options.allow_cleartext) return;
  const BrokerUrls urls(cluster.urls);
  const bool has_secret =
      !(urls.password + urls.token + cluster.password_file + cluster.token_file).empty();
  if (!has_secret || UsesTls(cluster, urls) || urls.are_local) return;
  throw std::runtime_error(
      "the broker is beyond loopback, and its password or token would cross the network in the "
      "clear: write tls:// in --nats, or else give --allow-cleartext");
}

void CheckMetricsExposure(const std::string& address, const SecurityOptions& options) {
  if (options.allow_unauthenticated || IsLoopback(address)) return;
  throw std::runtime_error(
      fmt::format("{} is beyond loopback, and anyone who reached it could read the metrics: give "
                  "--allow-unauthenticated, which leaves the gRPC service's checks in force",
                  address));
}

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const SecurityOptions& options) {
  if (options.tls_cert.empty() && options.tls_key.empty() && options.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    throw std::runtime_error("TLS needs both --tls-cert and --tls-key");
  }
  const std::string chain = wire::ReadPem("--tls-cert", options.tls_cert);
  const std::string key = wire::ReadPem("--tls-key", options.tls_key);
  // gRPC would say only that it cannot listen.
  if (X509_check_private_key(
          Parse(chain, options.tls_cert, "certificate", PEM_read_bio_X509, X509_free).get(),
          Parse(key, options.tls_key, "private key", PEM_read_bio_PrivateKey, EVP_PKEY_free)
              .get()) != 1) {
    throw std::runtime_error(
        fmt::format("{} is not the key of {}", options.tls_key, options.tls_cert));
  }
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({key, chain});
  if (!options.tls_client_ca.empty()) {
    tls.pem_root_certs = wire::ReadPem("--tls-client-ca", options.tls_client_ca);
    Parse(tls.pem_root_certs, options.tls_client_ca, "certificate", PEM_read_bio_X509, X509_free);
    // The Authenticator requires it, so that health can be checked without one.
    tls.client_certificate_request = GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace zermelo::server
