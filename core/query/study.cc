#include "core/query/study.h"

#include <utility>

#include "core/query/settings.h"

namespace zermelo {

Study::Study(const Setup& setup, Budget& budget, Shelf* shelf)
    : Study(shelf != nullptr ? shelf->Load(setup.game, budget) : LoadDefinition(setup.game, budget),
            setup, budget, shelf) {}

Study::Study(std::shared_ptr<const Definition> definition, const Setup& setup, Budget& budget,
             Shelf* shelf)
    : goal_(setup.fastest ? Goal::kFastest : Goal::kValue), after_(setup.after) {
  Settings settings = ReadSettings(definition->outline(), setup.settings, budget);
  loan_ = std::make_unique<Shelf::Loan>(
      shelf,
      Shelf::Key{std::move(definition), std::move(settings.parameters), goal_, setup.settings,
                 setup.game.rules.has_value()},
      budget);
  bench_ = &loan_->bench();
  try {
    start_ = bench_->game().Start(settings.fields, settings.turn, budget);
    SetUpWalk();
  } catch (const Error& error) {
    walk_.reset();
    if (!error.ran_out()) loan_.reset();  // A mistyped move must not cost the game its solver.
    throw;
  }
}

void Study::SetUpWalk() {
  walk_ = std::make_unique<Walk>(*bench_, start_, goal_);
  for (const std::string& label : after_) walk_->Play(label);
  walk_->MarkRoot();
}

void Study::RunChecked(absl::FunctionRef<void()> answer) {
  if (SymmetryCheck* check = bench_->symmetry_check()) {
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
      bench_->DropCanonical(asymmetry.what());
      SetUpWalk();
    }
  }
  answer();
}

SymmetryStatus Study::symmetry() const { return {is_sampled_, bench_->symmetry_failure()}; }

Subject Study::subject() {
  Walk& walk = Rewind();
  Subject subject = {.title = bench_->outline().title,
                     .scored = bench_->traits().scored,
                     .turn = walk.turn(),
                     .position = walk.Show(),
                     .notes = bench_->game().Notes(walk.position())};
  if (std::optional<std::string> note = symmetry().Note()) subject.notes.push_back(*note);
  const std::vector<Datum> values = bench_->game().Parameters();
  for (size_t i = 0; i < values.size(); ++i) {
    subject.parameters.push_back(bench_->outline().parameters[i].name + "=" + values[i].ToString());
  }
  return subject;
}

Walk& Study::Rewind() {
  walk_->Rewind();
  return *walk_;
}

}  // namespace zermelo
