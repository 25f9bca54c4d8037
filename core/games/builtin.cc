#include "core/games/builtin.h"

#include <fmt/core.h>

#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/games/embedded.h"

namespace zermelo {
namespace {

class BuiltinDefinition final : public Definition {
 public:
  BuiltinDefinition(Outline outline, Binder bind)
      : outline_(std::move(outline)), bind_(std::move(bind)) {}

  const Outline& outline() const override { return outline_; }

  std::unique_ptr<const Game> Bind(const NamedData& parameters, Budget& /*budget*/) const override {
    return bind_(parameters);
  }

 private:
  Outline outline_;
  Binder bind_;
};

}  // namespace

std::shared_ptr<const Definition> DefineGame(Outline outline, Binder bind) {
  if (EmbeddedRules().contains(outline.name)) outline.source = EmbeddedRules().at(outline.name);
  return std::make_shared<BuiltinDefinition>(std::move(outline), std::move(bind));
}

Integer IntegerOr(const NamedData& given, std::string_view name, const Integer& otherwise) {
  const auto found = given.find(name);
  return found == given.end() ? otherwise : found->second.number;
}

int64_t BoundedOr(const NamedData& given, std::string_view name, int64_t otherwise, int64_t least,
                  int64_t most) {
  const Integer value = IntegerOr(given, name, otherwise);
  if (value >= least && value <= most) return value.small();
  throw Error(Reason::kBadSetting,
              fmt::format("{} must be at {} {}, not {}", name, value < least ? "least" : "most",
                          value < least ? least : most, Quote(value.ToString())));
}

Position PackInteger(int turn, const Integer& value) {
  Position words = {static_cast<uint64_t>(turn)};
  AppendInteger(value, words);
  return words;
}

Integer UnpackInteger(PositionView position) {
  Words rest = position.subspan(1);
  return TakeInteger(rest);
}

}  // namespace zermelo
