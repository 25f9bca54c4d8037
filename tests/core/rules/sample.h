// What the tests of rules files share.

#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include "core/query/solve.h"

namespace zermelo::testing {

inline std::filesystem::path Data() { return ZERMELO_SOURCE_DIR "/tests/data"; }

inline std::string ReadFile(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline constexpr const char* kState = R"(
class State:
    n: int = 3
    row: list[range(4), 3] = [1]
    used: set[range(5)] = set()
)";

inline constexpr const char* kMoves = R"(
def moves(s):
    if s.n > 0:
        yield move(1, n=s.n - 1)
)";

// A whole game, with `code` at its top level or as the body of `moves`.
inline std::string AtTop(const std::string& code) { return code + "\n" + kState + kMoves; }
inline std::string InMoves(const std::string& code) { return kState + ("def moves(s):\n " + code); }

inline Solution SolveRules(std::string source, const Allowance& allowance = {},
                           std::vector<Setting> settings = {}) {
  Budget budget(allowance);
  QueryContext context({{"my.game", std::move(source)}, std::move(settings)}, budget);
  return Solve(context);
}

}  // namespace zermelo::testing
