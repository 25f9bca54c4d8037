// The file that jobs are kept in. docs/service.md describes its format.

#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <google/protobuf/message_lite.h>
#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "server/answers/failure.h"

namespace zermelo::server {

// The sole use of a data directory's store, checked and brought up to this version. Not
// thread-safe.
class JobDatabase {
 public:
  // Makes the directory and the store if need be. Throws std::runtime_error, with the store as it
  // was, if another server has it, or it is missing, damaged, newer or not a job store.
  explicit JobDatabase(const std::filesystem::path& directory);

  SQLite::Database& sql() { return *sql_; }

  // Whether its path no longer leads to the file that was opened. This alone is thread-safe.
  bool HasMoved() const;

  // A statement with its first parameters bound.
  template <typename... Values>
  SQLite::Statement Prepare(const char* text, const Values&... values) {
    SQLite::Statement statement(*sql_, text);
    int index = 0;
    (statement.bind(++index, values), ...);
    return statement;
  }

 private:
  // Gives the store's version, which is zero if it is empty.
  int Inspect();
  void Upgrade(int version);

  std::unique_ptr<FILE, int (*)(FILE*)> lock_{nullptr, std::fclose};
  std::optional<SQLite::Database> sql_;
  std::filesystem::path path_;
  std::optional<std::pair<dev_t, ino_t>> identity_;
};

// A message is stored after its checksum, since SQLite does not notice damage inside a value.
void BindChecksummed(SQLite::Statement& statement, int index,
                     const google::protobuf::MessageLite& message);
// Throws SQLite::Exception if it is damaged.
void ReadChecksummed(const SQLite::Column& column, google::protobuf::MessageLite& message);

bool IsDamage(const SQLite::Exception& error);

// What a caller is told of a failure of SQLite's.
Refusal RefusalFor(const SQLite::Exception& error);

}  // namespace zermelo::server
