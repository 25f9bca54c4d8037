#include "core/game/game.h"

namespace zermelo {
namespace {

class PlainFieldReader final : public FieldReader {
 public:
  explicit PlainFieldReader(const Game& game) : game_(game) {}

  void MoveTo(PositionView position) override { fields_ = game_.Fields(position); }
  Datum Value(size_t field) override { return fields_.at(field); }
  std::optional<int64_t> Int(size_t field) override {
    const Datum& value = fields_.at(field);
    const bool is_int = value.kind == Datum::Kind::kInt || value.kind == Datum::Kind::kBool;
    return is_int && value.number.is_small() ? std::optional(value.number.small()) : std::nullopt;
  }

 private:
  const Game& game_;
  std::vector<Datum> fields_;
};

}  // namespace

std::unique_ptr<FieldReader> Game::NewFieldReader(Budget& /*budget*/) const {
  return std::make_unique<PlainFieldReader>(*this);
}

}  // namespace zermelo
