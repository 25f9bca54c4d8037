#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "client/explore/http_server.h"
#include "client/rpc/connection.h"

namespace zermelo::client {

// Passes the page's questions on to the server. The game and the limits are the command's, whatever
// the page says. Thread-safe.
//
//     session   -> {"revision", "query"}: the rules' version, and the command's own query
//     describe  Query -> GameDescription
//     run       Query, to look, evaluate or analyze -> Events, without zero values
//
// Each message is a line of JSON. The last may be {"error": EvaluationError} instead.
class PageCalls {
 public:
  // `query` is the command's. `connection` must outlive this.
  PageCalls(v1::Query query, std::string rules_path, Connection& connection);

  void Answer(std::string_view name, const std::string& body, const LineSink& send);

 private:
  // It reads the rules file again.
  std::string Session();
  void Complete(v1::Query& query);
  void Run(const std::string& body, const LineSink& send);

  const std::string rules_path_;  // Empty unless the game is in a file that can be read again.
  Connection& connection_;
  std::mutex mutex_;
  v1::Query query_;
  int revision_ = 0;
  std::string unreadable_;  // Why the file could not be read, the last time.
};

}  // namespace zermelo::client
