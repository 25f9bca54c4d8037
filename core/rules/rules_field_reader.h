#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/game/field_reader.h"
#include "core/rules/interpreter/interpreter.h"
#include "core/rules/rules_game.h"

namespace zermelo::rules {

// As Export, but a value that cannot leave the rules is an error at `place`.
Datum ExportAt(const Place& place, Runtime& runtime, Word value);

class RulesFieldReader final : public FieldReader {
 public:
  RulesFieldReader(const RulesGame& game, Budget& budget);

  void MoveTo(PositionView position) override;
  Datum Value(size_t field) override;
  // As Game::ExactFields gives it.
  Datum ExactValue(size_t field);
  std::optional<int64_t> Int(size_t field) override;
  FieldTotals Totals(size_t field) override;

 private:
  const RulesGame& game_;
  Interpreter interpreter_;
  std::vector<Word> state_;
};

}  // namespace zermelo::rules
