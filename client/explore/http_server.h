#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "client/explore/page.h"

struct mg_connection;
struct mg_context;

namespace zermelo::client {

// Sends one more line of an answer. Throws Error if the browser has stopped listening.
using LineSink = std::function<void(std::string_view line)>;

// Serves one page and its calls on loopback, under a secret path, to nobody but that page.
class HttpServer {
 public:
  // Answers a POST to `name`, which stands after the secret. Each runs on a thread of its own.
  using Handler =
      std::function<void(std::string_view name, const std::string& body, const LineSink& send)>;

  // Port 0 is any that is free. Throws Error.
  HttpServer(uint16_t port, Page page, Handler handler);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  // Of the page.
  std::string address() const { return origin_ + secret_path_; }
  // One that leads there once only, within a minute, so that it may stand in a command line, which
  // others can read.
  std::string NewSingleUseAddress();
  void RevokeSingleUseAddress();

 private:
  int Serve(mg_connection* connection);
  bool TakeSingleUsePath(std::string_view path);
  void Call(mg_connection* connection, std::string_view name) const;

  const Page page_;
  const Handler handler_;
  const std::string secret_path_;
  std::string origin_;
  std::mutex mutex_;
  std::string single_use_path_;
  std::chrono::steady_clock::time_point single_use_expiry_;
  mg_context* context_ = nullptr;
};

}  // namespace zermelo::client
