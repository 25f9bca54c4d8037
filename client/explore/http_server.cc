#include "client/explore/http_server.h"

#include <civetweb.h>
#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <exception>
#include <utility>

#include "absl/strings/escaping.h"
#include "client/error.h"

namespace zermelo::client {
namespace {

constexpr int64_t kMostBodyBytes = int64_t{16} << 20;

// 128 random bits between slashes.
std::string NewSecretPath() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw Error(Exit::kFault, "there are no random numbers for the page's secret");
  return '/' + absl::BytesToHexString(std::string(bytes.begin(), bytes.end())) + '/';
}

bool StartsWithSecret(std::string_view path, std::string_view secret) {
  return !secret.empty() && path.size() >= secret.size() &&
         CRYPTO_memcmp(path.data(), secret.data(), secret.size()) == 0;
}

// A name that somebody else resolves to loopback is refused, as is a call from another page.
bool IsFromOwnPage(const mg_connection* connection) {
  const char* host = mg_get_header(connection, "Host");
  const char* origin = mg_get_header(connection, "Origin");
  const int port = mg_get_request_info(connection)->server_port;
  const auto is_host = [&](const char* name) {
    return host == fmt::format("{}:{}", name, port) || (port == 80 && host == std::string(name));
  };
  return host != nullptr && (is_host("127.0.0.1") || is_host("localhost")) &&
         (origin == nullptr || origin == fmt::format("http://{}", host));
}

void Write(mg_connection* connection, std::string_view bytes) {
  if (std::cmp_not_equal(mg_write(connection, bytes.data(), bytes.size()), bytes.size()))
    throw Error(Exit::kInterrupted, "the page has stopped listening");
}

// Each of the `headers` ends its line.
std::string Head(const mg_connection* connection, int status, std::string_view type,
                 std::string_view headers) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}; charset=utf-8\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n"
      "Cross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n{}\r\n",
      status, mg_get_response_code_text(connection, status), type, headers);
}

int Reply(mg_connection* connection, int status, std::string_view type, std::string_view body,
          std::string_view headers = "") {
  Write(connection, Head(connection, status, type,
                         fmt::format("{}Content-Length: {}\r\n", headers, body.size()))
                        .append(body));
  return status;
}

}  // namespace

HttpServer::HttpServer(uint16_t port, Page page, Handler handler)
    : page_(std::move(page)), handler_(std::move(handler)), secret_path_(NewSecretPath()) {
  const std::string listening = fmt::format("127.0.0.1:{}", port);
  // With no document root, the library itself serves nothing.
  auto options = std::to_array<const char*>(
      {"listening_ports", listening.c_str(), "num_threads", "16", "tcp_nodelay", "1", nullptr});
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    try {
      return static_cast<HttpServer*>(mg_get_user_data(mg_get_context(connection)))
          ->Serve(connection);
    } catch (const std::exception&) {
      return 500;  // There is nobody to tell.
    }
  };
  mg_init_library(0);
  context_ = mg_start(&callbacks, this, options.data());
  mg_server_port bound{};
  if (context_ == nullptr || mg_get_server_ports(context_, 1, &bound) != 1) {
    throw Error(Exit::kBadInput, fmt::format("cannot listen on {}: the port is in use or reserved; "
                                             "choose another, or leave out --port",
                                             listening));
  }
  origin_ = fmt::format("http://127.0.0.1:{}", bound.port);
}

HttpServer::~HttpServer() { mg_stop(context_); }

std::string HttpServer::NewSingleUseAddress() {
  const std::scoped_lock lock(mutex_);
  single_use_path_ = NewSecretPath();
  single_use_expiry_ = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  return origin_ + single_use_path_;
}

void HttpServer::RevokeSingleUseAddress() {
  const std::scoped_lock lock(mutex_);
  single_use_path_.clear();
}

bool HttpServer::TakeSingleUsePath(std::string_view path) {
  const std::scoped_lock lock(mutex_);
  if (!StartsWithSecret(path, single_use_path_)) return false;
  single_use_path_.clear();
  return std::chrono::steady_clock::now() < single_use_expiry_;
}

int HttpServer::Serve(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const std::string_view method = request.request_method;
  std::string_view path = request.local_uri != nullptr ? request.local_uri : "";
  if (!IsFromOwnPage(connection))
    return Reply(connection, 403, "text/plain", "This page answers only at its own address.\n");
  if (TakeSingleUsePath(path) || (path.size() + 1 == secret_path_.size() &&
                                  StartsWithSecret(std::string(path) + '/', secret_path_)))
    return Reply(connection, 303, "text/plain", "", fmt::format("Location: {}\r\n", secret_path_));
  if (!StartsWithSecret(path, secret_path_)) {
    return Reply(
        connection, 403, "text/plain",
        "Open the whole address that `zermelo explore` printed. Each run has a new one.\n");
  }
  path.remove_prefix(secret_path_.size());
  if (method == "GET" && path.empty()) {
    return Reply(
        connection, 200, "text/html", page_.html,
        fmt::format("Content-Security-Policy: {}; frame-ancestors 'none'\r\n", page_.policy));
  }
  if (method != "POST") return Reply(connection, 404, "text/plain", "There is no such page.\n");
  if (request.content_length < 0 || request.content_length > kMostBodyBytes)
    return Reply(connection, 413, "text/plain",
                 "A call must state its length, which may be 16 MiB.\n");
  Call(connection, path);
  return 200;
}

void HttpServer::Call(mg_connection* connection, std::string_view name) const {
  std::string body(mg_get_request_info(connection)->content_length, '\0');
  if (!body.empty() &&
      std::cmp_not_equal(mg_read(connection, body.data(), body.size()), body.size()))
    return;
  Write(connection, Head(connection, 200, "application/x-ndjson", ""));
  handler_(name, body, [connection](std::string_view line) { Write(connection, line); });
}

}  // namespace zermelo::client
