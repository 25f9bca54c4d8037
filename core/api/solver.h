// Zermelo as a library: exact answers about two-player games, with no server.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

namespace zermelo::api {

// A position, and what may be spent on it.
struct Question {
  std::string game;                  // A name in the catalogue, or what to call `rules` in errors.
  std::optional<std::string> rules;  // The text of a rules file.
  std::vector<std::pair<std::string, std::string>> settings;  // As the client's name=value.
  std::vector<std::string> after;                             // Moves played from the start.
  bool fastest = false;  // The winner hurries, and the distance is reported.

  std::optional<std::chrono::nanoseconds> time_limit;
  int threads = 0;  // 0 for every core of the machine, whatever quota it has.
  std::stop_token cancel;
};

enum class Winner { kFirst, kSecond, kDraw };

struct Verdict {
  Winner winner = Winner::kDraw;
  std::optional<std::string> score;  // Scored games: first's total minus second's, in decimal.
  std::optional<int64_t> distance;   // With `fastest`, if somebody wins: plies to the end.
  bool probable_primes = false;      // It may rest on a probable prime above 2^64.
  // What else it rests on, in sentences, such as a `canonical` that was checked on a sample.
  std::vector<std::string> notes;
  std::string engine;   // The method that gave the answer, in a few words.
  bool native = false;  // The rules ran as native code.
};

struct Evaluation {
  Verdict verdict;
  std::optional<std::string> best_move;  // Absent if the game is over.
};

struct Solution {
  Verdict verdict;
  std::vector<std::string> line;  // Of best play. A drawn one stops at its first repetition.
  std::string end;                // Its last position.
};

struct Analysis {
  struct Move {
    std::string label;
    Verdict verdict;
    std::optional<std::string> reply;  // The answer that beats it, if it loses.
  };

  Verdict verdict;
  std::vector<Move> moves;  // In the rules' order.
};

// Why there is no answer. kUnknownOutcome is for one that depends, in any part, on a position at
// which the rules give UNKNOWN. The message may quote the caller's text, control characters
// included.
class Error : public std::runtime_error {
 public:
  enum class Reason {
    kBadInput,
    kLimitPassed,
    kOutOfTime,
    kOutOfMemory,
    kCancelled,
    kUnknownOutcome
  };

  Error(Reason reason, const char* message) : std::runtime_error(message), reason_(reason) {}

  Reason reason() const { return reason_; }

 private:
  Reason reason_;
};

// Answers questions, and keeps what it learns for later ones about the same game. Thread-safe.
// Every call throws Error if it has no answer: what is unknown is never called a draw.
class Solver {
 public:
  // All questions, and all that is kept, share this much memory.
  explicit Solver(size_t memory_bytes);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  Evaluation Evaluate(const Question& question);
  Solution Solve(const Question& question);
  Analysis Analyze(const Question& question);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zermelo::api
