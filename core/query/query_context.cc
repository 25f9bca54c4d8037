#include "core/query/query_context.h"

#include <utility>

#include "core/query/settings.h"
#include "core/query/state.h"

namespace zermelo {
namespace {

Goal GoalOf(const Setup& setup) { return setup.fastest ? Goal::kFastest : Goal::kValue; }

std::unique_ptr<SolverCache::Handle> TakeInstance(std::shared_ptr<const Definition> definition,
                                                  const Setup& setup, NamedData parameters,
                                                  Budget& budget, SolverCache* cache) {
  SolverCache::Key key = {std::move(definition), std::move(parameters), GoalOf(setup),
                          setup.settings, setup.game.rules.has_value()};
  if (setup.start) key.settings.push_back({.value = StateText(*setup.start)});
  return std::make_unique<SolverCache::Handle>(cache, std::move(key), budget);
}

}  // namespace

void CheckGame(const Setup& setup, Budget& budget, SolverCache& cache) {
  std::shared_ptr<const Definition> definition = cache.Load(setup.game, budget);
  Settings settings = ReadSettings(definition->outline(), setup.settings, budget);
  TakeInstance(std::move(definition), setup, std::move(settings.parameters), budget, &cache);
}

QueryContext::QueryContext(const Setup& setup, Budget& budget, SolverCache* cache)
    : QueryContext(
          cache != nullptr ? cache->Load(setup.game, budget) : LoadDefinition(setup.game, budget),
          setup, budget, cache) {}

QueryContext::QueryContext(std::shared_ptr<const Definition> definition, const Setup& setup,
                           Budget& budget, SolverCache* cache)
    : goal_(GoalOf(setup)), after_(setup.after) {
  Settings settings = ReadSettings(definition->outline(), setup.settings, budget);
  handle_ =
      TakeInstance(std::move(definition), setup, std::move(settings.parameters), budget, cache);
  instance_ = &handle_->instance();
  try {
    start_ = setup.start ? PositionOf(*instance_, *setup.start)
                         : instance_->game().Start(settings.fields, settings.turn, budget);
    SetUpWalk();
  } catch (const Error& error) {
    walk_.reset();
    if (!error.ran_out()) handle_.reset();  // A mistyped move must not cost the game its solver.
    throw;
  }
}

void QueryContext::SetUpWalk() {
  walk_ = std::make_unique<Walk>(*instance_, start_, goal_);
  for (const std::string& label : after_) walk_->Play(label);
  walk_->MarkRoot();
}

void QueryContext::RunChecked(absl::FunctionRef<void()> answer) {
  if (SymmetryCheck* check = instance_->symmetry_check()) {
    // The walk ends on the line of best play, or where a false symmetry made the solver fail.
    const auto sample_walk = [&] {
      check->SampleLine(walk_->plies() + 1, [&](size_t ply) { return walk_->position_at(ply); });
    };
    try {
      budget().progress().SetPhase("checking canonical");
      check->BeginAfter(start_, Rewind().position());
      is_sampled_ = check->is_sampling();
      try {
        answer();
      } catch (const Error& error) {
        if (!error.ran_out()) sample_walk();
        throw;
      }
      sample_walk();
      return;
    } catch (const Asymmetry& asymmetry) {
      budget().progress().Retract();
      is_sampled_ = false;
      instance_->DropCanonical(asymmetry.what());
      SetUpWalk();
    }
  }
  answer();
}

SymmetryStatus QueryContext::symmetry() const {
  return {is_sampled_, instance_->symmetry_failure()};
}

Subject QueryContext::subject() {
  Walk& walk = Rewind();
  Subject subject = {.title = instance_->outline().title,
                     .scored = instance_->traits().scored,
                     .turn = walk.turn(),
                     .position = walk.Show(),
                     .packed = CopyOf(walk.position()),
                     .notes = instance_->game().Notes(walk.position()),
                     .after = {walk.labels().begin(), walk.labels().end()}};
  if (std::optional<std::string> note = symmetry().Note()) subject.notes.push_back(*note);
  const std::vector<Datum> values = instance_->game().Parameters();
  for (size_t i = 0; i < values.size(); ++i) {
    subject.parameters.push_back(instance_->outline().parameters[i].name + "=" +
                                 values[i].ToString());
  }
  return subject;
}

Walk& QueryContext::Rewind() {
  walk_->Rewind();
  return *walk_;
}

}  // namespace zermelo
