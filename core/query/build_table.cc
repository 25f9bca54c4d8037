#include "core/query/build_table.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/engines/plan/whole_game.h"
#include "core/query/explain.h"
#include "core/query/settings.h"
#include "core/tables/files/build_folder.h"
#include "core/tables/files/table_writer.h"

namespace zermelo {
namespace {

// As one would type it.
std::string StartText(const Setup& setup, QueryContext& context) {
  std::vector<std::string> words;
  for (const Setting& setting : setup.settings) {
    if (FindSettable(context.instance().outline(), setting.name).role == Role::kParameter) continue;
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
        budget_(context.budget()),
        store_(RequireTableStore(budget_)),
        root_(CopyOf(context.Rewind().position())) {}

  BuiltTable Run() && {
    try {
      // The table gets its name only once `canonical` has passed the last of its checks.
      if (!context_.Checked([&] { return FindTable() || TakeFolder() || Write(); })) {
        folder_->Publish(store_.FileOf(built_.table.id));
      } else if (folder_) {
        folder_->Remove();
      }
    } catch (const Error& error) {
      const bool was_stopped = error.reason() == Reason::kCancelled ||
                               error.reason() == Reason::kOutOfTime || error.others_hold_memory();
      const bool is_worth_keeping =
          error.ran_out() && has_layers_ && (was_stopped || built_.was_resumed);
      if (folder_ && !is_worth_keeping) folder_->Remove();
      throw;
    }
    built_.table.is_complete = true;
    return std::move(built_);
  }

 private:
  // These three give whether the table was there.

  bool FindTable() {
    GameTables& tables = context_.instance().tables();
    tables.Refresh();
    const auto id = context_.Rewind().Explained([&] { return tables.FindWhole(root_); });
    if (!id) return false;
    const TableReader& reader = tables.reader(*id);
    built_ = {.table = {*id, reader.header().file_bytes, true, "", reader.description()},
              .was_there = true};
    return true;
  }

  // A file that has the table's name, and is not the table, stays as it is.
  bool TakeFolder() {
    for (uint64_t attempt = 0; !folder_; ++attempt) {
      built_.table.id = TableStore::IdOf(context_.instance().tables().digest(), root_, attempt);
      folder_.emplace(store_.FolderOf(built_.table.id), budget_);
      if (FindTable()) return true;
      if (std::error_code unknown;
          !std::filesystem::exists(store_.FileOf(built_.table.id), unknown)) {
        break;
      }
      folder_->Remove();
      folder_.reset();
    }
    return false;
  }

  bool Write() {
    GameInstance& instance = context_.instance();
    GameTables& tables = instance.tables();
    context_.Rewind().Explained([&] {
      const TableDescription description = {
          .game = instance.outline().name,
          .parameters = context_.subject().parameters,
          .start = StartText(setup_, context_),
          .packing = tables.PackingFor(instance.traits().has_symmetry),
          .root = tables.KeyOf(root_),
          .is_scored = instance.traits().scored};
      folder_->Describe(description);
      const TableDescription work = {.packing = description.packing, .root = description.root};
      LayerCheckpoint checkpoint(folder_->path(),
                                 tables.digest().rules + tables.digest().parameters + work.Encode(),
                                 budget_);
      const absl::Cleanup note_layers = [&] { has_layers_ = checkpoint.has_state(); };
      try {
        SolveAndWrite(description, checkpoint);
      } catch (const Damage&) {
        if (!built_.was_resumed) throw;
        checkpoint.Discard();
        SolveAndWrite(description, checkpoint);
      }
    });
    return false;
  }

  void SolveAndWrite(const TableDescription& description, LayerCheckpoint& checkpoint) {
    const std::filesystem::path path = folder_->NewTablePath();
    built_.was_resumed = checkpoint.has_state();
    const std::unique_ptr<PositionSet> positions =
        ListWholeGame(context_.instance().game(), root_, /*values=*/true, budget_, &checkpoint);
    WorkFile file(path, budget_);
    WriteTable(*positions, context_.instance().tables().digest(),
               built_.table.description.emplace(description), file, budget_);
    built_.table.bytes = file.size();
  }

  const Setup& setup_;
  QueryContext& context_;
  Budget& budget_;
  TableStore& store_;
  const Position root_;
  std::optional<BuildFolder> folder_;
  bool has_layers_ = true;  // In the folder, for a later build to go on from.
  BuiltTable built_;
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
