#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/budget.h"
#include "core/tables/files/description.h"

namespace zermelo {

struct TableInfo {
  std::string id;
  uint64_t bytes = 0;
  bool is_complete = false;  // Or else it is being built, or its build was stopped.
  std::string damage;        // Why it is not used, to follow "the table ...".
  std::optional<TableDescription> description;
};

// A directory of tables, which other processes may share, and which need not exist. A table is the
// file ID.table, and an unfinished one is the directory ID.build. Thread-safe.
class TableStore {
 public:
  explicit TableStore(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // 20 hex digits: 8 for the rules, 6 for the parameters and 6 for the root. A name that is taken
  // by another file calls for another `attempt`.
  static std::string IdOf(const GameDigest& digest, PositionView root, uint64_t attempt);

  // Those that may be of a game, in order: by their names or, if they were renamed, by their
  // headers. Each part of the digest is asked for only if it might match.
  std::vector<std::string> IdsFor(absl::FunctionRef<const std::string&()> rules,
                                  absl::FunctionRef<const std::string&()> parameters);

  // In order of id. It checks the header of each, or every byte if it `verifies`.
  std::vector<TableInfo> List(bool verifies, Budget& budget) const;
  // Throws Error if there is none such, or it is being built.
  void Delete(const std::string& id) const;

  std::filesystem::path FileOf(const std::string& id) const { return directory_ / (id + ".table"); }
  std::filesystem::path FolderOf(const std::string& id) const {
    return directory_ / (id + ".build");
  }

 private:
  struct Entry {
    std::string id;
    std::string game;  // The first 14 digits that IdOf would give.
  };

  // Of the files or folders with this extension.
  std::vector<std::string> Ids(const char* extension) const;
  std::shared_ptr<const std::vector<Entry>> Entries();

  const std::filesystem::path directory_;
  std::mutex mutex_;
  std::shared_ptr<const std::vector<Entry>> entries_;
  std::optional<std::filesystem::file_time_type> listed_at_;  // The directory's time then.
};

}  // namespace zermelo
