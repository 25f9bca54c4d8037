// The libFuzzer target. docs/rules-internals.md says how to run it.

#include "tests/fuzz/rules_fuzzer.h"

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/game/sum.h"
#include "core/rules/rules.h"

namespace zermelo::testing {
namespace {

constexpr size_t kMostPositions = 12;

void Play(const Game& game, Budget& budget) {
  const Traits traits = game.traits();
  const auto referee = game.NewReferee(budget);
  std::vector<Position> positions = {game.Start({}, 0, budget)};
  for (size_t i = 0; i < positions.size(); ++i) {
    Position position = positions[i];
    if (traits.position_words != 0 && position.size() != traits.position_words) {
      throw std::logic_error("a position has the wrong size");
    }
    game.Fields(position);
    referee->Show(position);
    if (!referee->Ending(position)) {
      size_t wanted = 3;
      referee->Moves(position, [&](const MoveView& move) {
        move.label();
        if (positions.size() < kMostPositions) positions.push_back(CopyOf(move.target));
        return --wanted > 0;
      });
    }
    if (traits.has_symmetry) referee->Canonicalize(position);
  }
}

}  // namespace

bool ExerciseRules(std::string_view source) {
  constexpr size_t kMemory = size_t{16} << 20;
  try {
    Budget checking({.memory_bytes = 4 * kMemory});
    const auto definition = ReadRules("fuzz.game", std::string(source), checking);
    Budget running({.time = std::chrono::milliseconds(50), .memory_bytes = kMemory});
    std::unique_ptr<const Game> game = definition->Bind({}, running);
    if (game->traits().splits) game = SumOfParts(std::move(game));
    game->Parameters();
    game->storage();
    Play(*game, running);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace zermelo::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  zermelo::testing::ExerciseRules({reinterpret_cast<const char*>(data), size});
  return 0;
}
