#pragma once

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "client/rpc/endpoint.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::client {

// The calls of one server. Each throws Error, with the exit status that the failure deserves.
// Thread-safe.
class Connection {
 public:
  // With an empty address, it starts a private server, which ends with this object.
  explicit Connection(const Endpoint& endpoint);
  ~Connection();

  // Gives `take` the progress, the rows and last the whole result. If that throws, the call is
  // cancelled.
  void Run(const v1::Query& query, absl::FunctionRef<void(const v1::Event&)> take);

  v1::ListGamesResponse ListGames();
  // Uses the query's game, settings and budget.
  v1::GameDescription DescribeGame(const v1::Query& query, bool check_canonical);

  v1::ListTablesResponse ListTables(bool verifies);
  void DeleteTable(const std::string& id);
  // Returns once a private server has started, or failed to.
  void AwaitStart();
  // Returns if the server is serving.
  void CheckHealth();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::client
