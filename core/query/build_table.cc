#include "core/query/build_table.h"

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/engines/plan/whole_game.h"
#include "core/query/explain.h"
#include "core/query/settings.h"
#include "core/query/state.h"
#include "core/tables/files/build_folder.h"
#include "core/tables/files/table_writer.h"

namespace zermelo {
namespace {

// As one would type it.
std::string StartText(const Setup& setup, QueryContext& context) {
  std::vector<std::string> words;
  if (setup.start) words.push_back(StateText(*setup.start));
  for (const Setting& setting : setup.settings) {
    if (setup.start ||
        FindSettable(context.instance().outline(), setting.name).role == Role::kParameter)
      continue;
    words.push_back(setting.name + '=' + setting.value);
  }
  const std::span<const std::string> moves = context.Rewind().labels();
  if (!moves.empty()) words.push_back("--after " + JoinMoves(moves));
  return fmt::format("{}", fmt::join(words, " "));
}

class TableBuild {
 public:
  TableBuild(const Setup& setup, QueryContext& context)
      : setup_(setup),
        context_(context),
        instance_(context.instance()),
        budget_(context.budget()),
        store_(RequireTableStore(budget_)),
        root_(CopyOf(context.Rewind().position())) {}

  BuiltTable Run() && {
    try {
      // The table gets its name only once `canonical` has passed the last of its checks.
      BuiltTable built = context_.Checked(
          [&] { return context_.Rewind().Explained([&] { return FindOrWrite(); }); });
      if (!built.was_there) folder_->Publish(store_.FileOf(id_));
      if (folder_) folder_->Remove();
      return built;
    } catch (const Error& error) {
      if (folder_ && !AreLayersWorthKeeping(error)) folder_->Remove();
      throw;
    } catch (const std::logic_error&) {
      if (folder_) folder_->Remove();
      throw;
    }
  }

 private:
  // Those that an earlier build left are never given up for want of room.
  bool AreLayersWorthKeeping(const Error& error) const {
    const bool was_stopped = error.reason() == Reason::kCancelled ||
                             error.reason() == Reason::kOutOfTime || error.others_hold_memory();
    return LayerCheckpoint::IsIn(folder_->path()) &&
           (was_stopped || (had_layers_ && error.ran_out()));
  }

  BuiltTable FindOrWrite() {
    for (uint64_t attempt = 0;; ++attempt) {
      instance_.tables().Refresh();
      DropCanonicalFor(instance_.tables().symmetry_failure());
      if (const auto whole = instance_.tables().FindWhole(root_)) {
        if (!folder_) RemoveLeftovers(whole->id);
        const TableReader& reader = *whole->reader;
        return {{whole->id, reader.header().file_bytes, true, "", reader.description()}, true};
      }
      if (folder_) return Write();
      TakeFolder(attempt);  // Another build may have ended meanwhile, so it looks again.
    }
  }

  // Of a build that was killed just as it ended.
  void RemoveLeftovers(const std::string& id) const {
    OnDisk(store_.FolderOf(id), [&] { BuildFolder::RemoveIfIdle(store_.FolderOf(id)); });
  }

  // A file that has the table's name, and is not the table, stays as it is: that name is passed
  // over.
  void TakeFolder(uint64_t attempt) {
    id_ = TableStore::IdOf(instance_.tables().digest(), root_, attempt);
    folder_.emplace(store_.FolderOf(id_), budget_);
    had_layers_ = LayerCheckpoint::IsIn(folder_->path());
    if (std::error_code unknown; !std::filesystem::exists(store_.FileOf(id_), unknown)) return;
    folder_->Remove();
    folder_.reset();
  }

  // Has the build start again without it, if it is in use and there is a `failure`.
  void DropCanonicalFor(const std::string& failure) const {
    if (!failure.empty() && instance_.symmetry_check() != nullptr) throw Asymmetry(failure);
  }

  BuiltTable Write() {
    if (const auto earlier = BuildFolder::Info(id_, folder_->path()).description) {
      DropCanonicalFor(earlier->symmetry_failure);
    }
    // The check grows with the work, which has been done elsewhere.
    if (SymmetryCheck* check = instance_.symmetry_check(); check != nullptr && had_layers_) {
      check->Begin(root_, SymmetryCheck::Effort::kThorough, budget_);
    }
    GameTables& tables = instance_.tables();
    TableDescription description = {.symmetry_failure = instance_.symmetry_failure(),
                                    .packing = tables.packing(),
                                    .root = tables.KeyOf(root_),
                                    .is_scored = instance_.traits().scored};
    const std::string identity =
        tables.digest().rules + tables.digest().parameters + description.Encode();
    description.game = instance_.outline().name;
    description.parameters = context_.subject().parameters;
    description.start = StartText(setup_, context_);
    folder_->Describe(description);
    LayerCheckpoint checkpoint(folder_->path(), identity, budget_);
    if (checkpoint.has_state()) {
      try {
        return SolveAndWrite(description, checkpoint);
      } catch (const Damage&) {
        checkpoint.Discard();
        budget_.progress().AddWarning(
            "The layers of an earlier build were damaged, so it began again.");
      }
    }
    return SolveAndWrite(description, checkpoint);
  }

  BuiltTable SolveAndWrite(TableDescription description, LayerCheckpoint& checkpoint) {
    const std::filesystem::path path = folder_->NewTablePath();
    const bool resumes = checkpoint.has_state();
    const std::unique_ptr<PositionSet> positions =
        ListWholeGame(instance_.game(), root_, /*values=*/true, budget_, &checkpoint);
    WorkFile file(path, budget_);
    WriteTable(*positions, instance_.tables().digest(), description, file, budget_);
    return {{id_, file.size(), true, "", std::move(description)},
            false,
            resumes && positions->sorted() != nullptr};
  }

  const Setup& setup_;
  QueryContext& context_;
  GameInstance& instance_;
  Budget& budget_;
  TableStore& store_;
  const Position root_;
  std::string id_;
  std::optional<BuildFolder> folder_;
  bool had_layers_ = false;  // When it was taken.
};

}  // namespace

TableStore& RequireTableStore(const Budget& budget) {
  if (budget.tables() != nullptr && budget.disk() != nullptr) return *budget.tables();
  throw Error(Reason::kNoTableStore,
              "the server has no directory for tables; give it one with --data-dir DIR");
}

BuiltTable BuildTable(const Setup& setup, QueryContext& context) {
  return TableBuild(setup, context).Run();
}

}  // namespace zermelo
