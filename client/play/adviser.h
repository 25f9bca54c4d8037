#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/arguments/command.h"
#include "client/rpc/connection.h"

namespace zermelo::client {

// Asks the server about the positions of one game. `moves` are those played since the command's
// position. Throws Error.
class Adviser {
 public:
  Adviser(const Command& command, Connection& connection)
      : command_(command), connection_(connection) {}

  v1::Result Look(const std::vector<std::string>& moves);

  // The fastest win or the slowest loss if that can be had soon enough, and otherwise any best
  // move. In a game that is too large, it is a move that is not proved.
  v1::Result Evaluate(const std::vector<std::string>& moves, bool scored);

  // The verdict without its distance, if that can be had almost at once.
  std::optional<v1::Result> TryVerdict(const std::vector<std::string>& moves);

  // The verdict after each move, as far as that can be had in the time of a move.
  v1::Result Analyze(const std::vector<std::string>& moves);

 private:
  v1::Result TryBest(v1::Query query);
  std::optional<v1::Result> TryFastest(v1::Query query);
  std::optional<v1::Result> TryWithin(v1::Query query, int milliseconds);
  v1::Query QueryAfter(const std::vector<std::string>& moves) const;
  v1::Result Run(const v1::Query& query);

  const Command& command_;
  Connection& connection_;
  // After fastest play has been too slow to find, it is not tried again for a while.
  int pause_ = 0;  // In evaluations. It doubles with each failure in a row.
  int paused_for_ = 0;
  bool has_said_so_ = false;
  bool is_guessing_ = false;  // The last move was not proved.
};

}  // namespace zermelo::client
