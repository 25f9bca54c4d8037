// Opening a store locks its directory, and checks the file before writing anything to it: that it
// is a job store of a version that this server knows, that SQLite finds it sound, and that every
// record is there and matches its checksum. Only then is it upgraded, in one transaction. So a
// store that is refused is left as it was.

#include "server/jobs/database.h"

#include <SQLiteCpp/Transaction.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace zermelo::server {
namespace {

namespace fs = std::filesystem;

constexpr int kApplicationId = 0x5a524d4c;  // "ZRML".
constexpr int kBusyMilliseconds = 5000;     // For a backup to finish reading.
constexpr size_t kChecksumBytes = 4;
// The journal keeps this much of the disk, so that jobs can be cancelled and deleted when it is
// full.
constexpr off_t kJournalReserve = off_t{256} << 10;

// Step n takes a store from version n to n + 1. Add steps; never change one.
constexpr std::array kUpgrades = {R"sql(
CREATE TABLE jobs (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  idempotency_key TEXT UNIQUE,
  state INTEGER NOT NULL,
  finish_ms INTEGER,
  job BLOB NOT NULL
);
CREATE INDEX jobs_by_state ON jobs (state, number);
CREATE INDEX jobs_by_finish ON jobs (finish_ms);
CREATE TABLE queries (job INTEGER PRIMARY KEY, query BLOB NOT NULL);
CREATE TABLE events (
  job INTEGER NOT NULL,
  number INTEGER NOT NULL,
  event BLOB NOT NULL,
  PRIMARY KEY (job, number)
);
CREATE TABLE discarded (job INTEGER PRIMARY KEY);
)sql",
                                  R"sql(
CREATE TABLE parts (
  job INTEGER NOT NULL,
  number INTEGER NOT NULL,
  part BLOB NOT NULL,
  PRIMARY KEY (job, number)
);
)sql"};
constexpr int kVersion = kUpgrades.size();

// The CRC-32, lowest byte first.
std::string Checksum(std::string_view bytes) {
  auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  std::string checksum;
  for (; checksum.size() < kChecksumBytes; sum >>= 8) checksum += static_cast<char>(sum);
  return checksum;
}

[[noreturn]] void Damaged(const std::string& how) { throw SQLite::Exception(how, SQLITE_CORRUPT); }

std::string_view Verified(const SQLite::Column& column) {
  const auto* data = static_cast<const char*>(column.getBlob());
  const std::string_view record(data, column.getBytes());
  if (record.size() < kChecksumBytes ||
      !record.starts_with(Checksum(record.substr(kChecksumBytes)))) {
    Damaged("a record does not match its checksum");
  }
  return record.substr(kChecksumBytes);
}

std::optional<std::pair<dev_t, ino_t>> IdentityOf(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// SQLite takes a journal of zeros for none. On a disk that is full already there is no reserve.
void ReserveJournal(const fs::path& store) {
  const int journal = open((store.string() + "-journal").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC,
                           static_cast<mode_t>(fs::status(store).permissions()));
  posix_fallocate(journal, 0, kJournalReserve);
  close(journal);
}

// SQLite would start a new store, but the journal shows that there was one.
void RefuseIfLost(const fs::path& store) {
  constexpr uintmax_t kHeaderBytes = 100;
  const fs::path journal = store.string() + "-journal";
  if (!exists(store) && exists(journal)) {
    throw std::runtime_error(
        fmt::format("the job store {} is missing, though its journal is there: put it back, or "
                    "delete {} to restore a backup or to start with no jobs",
                    store.string(), journal.filename().string()));
  }
  if (exists(store) && file_size(store) < kHeaderBytes && exists(journal) &&
      file_size(journal) >= kJournalReserve) {
    Damaged("it has been emptied");
  }
}

}  // namespace

JobDatabase::JobDatabase(const fs::path& directory) {
  const auto unusable = [&](const std::string& cause) {
    return std::runtime_error(
        fmt::format("cannot use the data directory {}: {}", directory.string(), cause));
  };
  std::error_code failure;
  if (fs::create_directories(directory, failure)) fs::permissions(directory, fs::perms::owner_all);
  if (failure) throw unusable(failure.message());
  const fs::path store = fs::weakly_canonical(fs::absolute(directory) / "jobs.db");
  lock_.reset(std::fopen(store.parent_path().c_str(), "re"));
  if (!lock_ || flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) {
    throw unusable(errno == EWOULDBLOCK ? "another zermelod is using it"
                                        : std::generic_category().message(errno));
  }

  try {
    RefuseIfLost(store);
    const bool is_new = !exists(store);
    sql_.emplace(store, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kBusyMilliseconds);
    if (is_new) fs::permissions(store, fs::perms::owner_read | fs::perms::owner_write, failure);
    if (sqlite3_db_readonly(sql_->getHandle(), "main") == 1) throw unusable("jobs.db is read-only");
    const int version = Inspect();
    // Not WAL, whose file must grow before anything can be deleted.
    sql_->exec(
        "PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 4194304;"
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF");
    if (version < kVersion) Upgrade(version);
  } catch (const SQLite::Exception& error) {
    if (!IsDamage(error)) throw unusable(error.what());
    throw std::runtime_error(fmt::format(
        "the job store {} is damaged ({}), and was left as it is: move it and its journal "
        "away, to restore a backup or to start with no jobs",
        store.string(), error.what()));
  }
  ReserveJournal(store);
  path_ = store;
  identity_ = IdentityOf(store);
}

bool JobDatabase::HasMoved() const { return IdentityOf(path_) != identity_; }

int JobDatabase::Inspect() {
  const int application = sql_->execAndGet("PRAGMA application_id").getInt();
  const int version = sql_->execAndGet("PRAGMA user_version").getInt();
  const bool empty = sql_->execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (version > kVersion && (application == kApplicationId || application == 0)) {
    throw std::runtime_error(
        fmt::format("the job store {} was written by a newer zermelod, and was left as it is: its "
                    "format is version {}, and this one reads up to {}",
                    sql_->getFilename(), version, kVersion));
  }
  if (empty && application == 0 && version == 0) return 0;
  if (application != kApplicationId || version < 1) {
    throw std::runtime_error(
        fmt::format("{} is not a job store, and was left as it is", sql_->getFilename()));
  }
  if (const std::string verdict = sql_->execAndGet("PRAGMA integrity_check(1)").getString();
      verdict != "ok") {
    Damaged(verdict.substr(verdict.rfind('\n') + 1));
  }
  auto records = Prepare(
      "SELECT job FROM jobs UNION ALL SELECT query FROM queries UNION ALL SELECT event FROM "
      "events");
  while (records.executeStep()) Verified(records.getColumn(0));
  if (version >= 2) {
    for (auto parts = Prepare("SELECT part FROM parts"); parts.executeStep();) {
      Verified(parts.getColumn(0));
    }
  }
  auto gaps = Prepare(
      "SELECT 1 FROM jobs WHERE number NOT IN (SELECT job FROM queries) OR "
      "(SELECT count(*) < max(events.number) FROM events WHERE events.job = jobs.number)");
  if (gaps.executeStep()) Damaged("a record is missing");
  return version;
}

void JobDatabase::Upgrade(int version) {
  SQLite::Transaction transaction(*sql_);
  for (; version < kVersion; ++version) sql_->exec(kUpgrades.at(version));
  sql_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                         kVersion));
  transaction.commit();
}

void BindChecksummed(SQLite::Statement& statement, int index,
                     const google::protobuf::MessageLite& message) {
  std::string bytes = message.SerializeAsString();
  bytes.insert(0, Checksum(bytes));
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

void ReadChecksummed(const SQLite::Column& column, google::protobuf::MessageLite& message) {
  const std::string_view bytes = Verified(column);
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    Damaged("a record cannot be read");
  }
}

bool IsDamage(const SQLite::Exception& error) {
  // The plain error is that of a missing table or column.
  return error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB ||
         error.getErrorCode() == SQLITE_ERROR;
}

Refusal RefusalFor(const SQLite::Exception& error) {
  // A quota, or a limit on the size of files, shows as a failed write.
  if (error.getErrorCode() == SQLITE_FULL || error.getExtendedErrorCode() == SQLITE_IOERR_WRITE) {
    return {v1::ERROR_REASON_DISK_FULL,
            "the server's disk is full or takes no more writes, so nothing was changed; deleting "
            "jobs makes room"};
  }
  if (error.getErrorCode() == SQLITE_BUSY) {
    return {v1::ERROR_REASON_UNAVAILABLE,
            "another program has locked the job store; try again later"};
  }
  // Such as a shortage of file descriptors, which passes.
  if (error.getErrorCode() == SQLITE_CANTOPEN || error.getErrorCode() == SQLITE_IOERR ||
      error.getErrorCode() == SQLITE_NOMEM) {
    return {v1::ERROR_REASON_UNAVAILABLE,
            fmt::format("the job store cannot be used just now: {}", error.what())};
  }
  return {
      v1::ERROR_REASON_INTERNAL,
      fmt::format("the job store {}: {}", IsDamage(error) ? "is damaged" : "failed", error.what())};
}

}  // namespace zermelo::server
