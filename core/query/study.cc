#include "core/query/study.h"

#include <utility>

#include "core/query/settings.h"

namespace zermelo {

Study::Study(const Setup& setup, Budget& budget, Shelf* shelf)
    : Study(shelf != nullptr ? shelf->Load(setup.game, budget) : LoadDefinition(setup.game, budget),
            setup, budget, shelf) {}

Study::Study(std::shared_ptr<const Definition> definition, const Setup& setup, Budget& budget,
             Shelf* shelf)
    : goal_(setup.fastest ? Goal::kFastest : Goal::kValue) {
  Settings settings = ReadSettings(definition->outline(), setup.settings, budget);
  loan_ = std::make_unique<Shelf::Loan>(
      shelf,
      Shelf::Key{std::move(definition), std::move(settings.parameters), goal_, setup.settings,
                 setup.game.rules.has_value()},
      budget);
  bench_ = &loan_->bench();
  try {
    const Position start = bench_->game().Start(settings.fields, settings.turn, budget);
    walk_ = std::make_unique<Walk>(*bench_, start, goal_);
    for (const std::string& label : setup.after) walk_->Play(label);
  } catch (const Error& error) {
    walk_.reset();
    if (!error.ran_out()) loan_.reset();  // A mistyped move must not cost the game its solver.
    throw;
  }
  walk_->MarkRoot();
}

Subject Study::subject() {
  Walk& walk = Rewind();
  Subject subject = {.title = bench_->outline().title,
                     .scored = bench_->traits().scored,
                     .turn = walk.turn(),
                     .position = walk.Show(),
                     .notes = bench_->game().Notes(walk.position())};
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
