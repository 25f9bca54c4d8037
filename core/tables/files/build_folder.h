#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/base/budget.h"
#include "core/base/file.h"
#include "core/tables/files/table_store.h"

namespace zermelo {

// Where a table is built. One build at a time has it, in any process. What a build leaves there is
// kept for the next, unless it is removed.
class BuildFolder {
 public:
  // Makes it if need be, and waits until no other build has it. Throws Error, as all of these do.
  BuildFolder(std::filesystem::path path, Budget& budget);

  // Says what is being built, for lists.
  void Describe(const TableDescription& description) const;
  // Where to write the table. No file is there.
  std::filesystem::path NewTablePath() const;
  // Gives that file its name, which must be free.
  void Publish(const std::filesystem::path& name) const;
  void Remove() const;

  const std::filesystem::path& path() const { return path_; }

  static TableInfo Info(const std::string& id, const std::filesystem::path& path);
  // Gives whether it is gone. Throws std::system_error.
  static bool RemoveIfIdle(const std::filesystem::path& path);

 private:
  bool TryToTake();

  std::filesystem::path path_;
  std::optional<File> lock_;  // The folder itself.
};

}  // namespace zermelo
