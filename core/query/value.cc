#include "core/query/value.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/game/sum.h"
#include "core/values/notation.h"

namespace zermelo {
namespace {

Error NoValue(const GameInstance& instance, std::string_view why) {
  return {Reason::kBadRequest,
          fmt::format("{} has no combinatorial value: {}", instance.outline().name, why)};
}

// No line of play need lead to the part, since a value also lets a player move twice in a row.
Error ExplainPart(const PartHasNoValue& failure, const GameInstance& instance) {
  constexpr size_t kLongest = 2000;
  const Error error =
      failure.reason() == Reason::kBadRequest ? NoValue(instance, failure.what()) : Error(failure);
  const std::string fields =
      ShowFields(instance.outline().fields, instance.rules().Fields(failure.part));
  return {
      error.reason(),
      fmt::format(
          "{}\nposition: {} turn={}{}", error.what(), CutShort(fields, kLongest),
          TurnOf(failure.part),
          instance.traits().turn_matters
              ? "\nA value needs the moves of both players in every position, whoever moved last."
              : "")};
}

}  // namespace

Form FormOf(GameInstance& instance, Walk& walk) {
  const Traits& traits = instance.traits();
  if (traits.scored) throw NoValue(instance, "it is played for points");
  if (traits.last_move_loses) throw NoValue(instance, "the last move loses");
  PartisanTheory& theory = instance.plan().partisan();
  if (traits.last_move_wins) {
    const uint32_t star = walk.Explained([&] { return instance.grundy().Of(walk.position()); });
    return theory.forms().store().Of({.star = star});
  }
  instance.budget().progress().NoteEngine("canonical forms");
  try {
    return theory.forms().Sum(theory.Of(walk.position()));
  } catch (const PartHasNoValue& failure) {
    throw ExplainPart(failure, instance);
  }
}

CombinatorialValue FindCombinatorialValue(QueryContext& context) {
  return context.Checked([&] {
    context.budget().progress().SetPhase("finding the value");
    const Form form = FormOf(context.instance(), context.Rewind());
    PartisanTheory& theory = context.instance().plan().partisan();
    return CombinatorialValue{theory.forms().OutcomeOf(form), WriteForm(theory.forms(), form),
                              theory.thermographs().Of(form)};
  });
}

}  // namespace zermelo
