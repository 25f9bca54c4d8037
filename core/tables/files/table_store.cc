#include "core/tables/files/table_store.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/work_file.h"
#include "core/tables/files/build_folder.h"
#include "core/tables/files/table_reader.h"

namespace zermelo {
namespace {

namespace fs = std::filesystem;

constexpr size_t kRulesDigits = 8;
constexpr size_t kParameterDigits = 6;
constexpr size_t kRootDigits = 6;

std::string Digits(const std::string& digest, size_t count) {
  return absl::BytesToHexString(digest.substr(0, count / 2));
}

std::string GameDigits(const GameDigest& digest) {
  return Digits(digest.rules, kRulesDigits) + Digits(digest.parameters, kParameterDigits);
}

// Empty if it cannot be told.
std::string GameDigitsOf(const std::string& id, const fs::path& file) {
  if (id.size() == kRulesDigits + kParameterDigits + kRootDigits &&
      std::ranges::all_of(id, absl::ascii_isxdigit)) {
    return id.substr(0, kRulesDigits + kParameterDigits);
  }
  try {
    return GameDigits(TableHeader::Read(File(file, O_RDONLY)).digest);
  } catch (const std::runtime_error&) {
    return "";
  }
}

TableInfo InfoOfFile(const std::string& id, const fs::path& file, bool verifies, Budget& budget) {
  std::error_code unreadable;
  const uint64_t bytes = fs::file_size(file, unreadable);
  TableInfo info = {.id = id, .bytes = unreadable ? 0 : bytes};
  try {
    TableReader reader(file, budget);
    info.description = reader.description();
    if (verifies) reader.Verify();
    info.is_complete = true;
  } catch (const Damage& damage) {
    info.damage = damage.what();
  }
  return info;
}

}  // namespace

std::string TableStore::IdOf(const GameDigest& digest, PositionView root, uint64_t attempt) {
  return fmt::format("{}{:06x}", GameDigits(digest),
                     Checksum(AsBytes(root), attempt) >> (64 - 4 * kRootDigits));
}

std::vector<std::string> TableStore::Ids(const char* extension) const {
  std::vector<std::string> ids;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, absent)) {
    if (entry.path().extension() == extension) ids.push_back(entry.path().stem());
  }
  std::ranges::sort(ids);
  return ids;
}

// Every question asks, so the list is kept while the directory's time stays. A second change in the
// same tick would not show, and nor would a renamed file that is still being copied.
std::shared_ptr<const std::vector<TableStore::Entry>> TableStore::Entries() {
  constexpr std::chrono::seconds kLongestTick{2};
  std::error_code absent;
  const fs::file_time_type changed = fs::last_write_time(directory_, absent);
  if (absent) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (changed == listed_at_) return entries_;
  bool will_last = fs::file_time_type::clock::now() - changed > kLongestTick;
  std::vector<Entry> entries;
  for (const std::string& id : Ids(".table")) {
    entries.push_back({id, GameDigitsOf(id, FileOf(id))});
    will_last = will_last && !entries.back().game.empty();
  }
  listed_at_ = will_last ? std::optional(changed) : std::nullopt;
  return entries_ = std::make_shared<const std::vector<Entry>>(std::move(entries));
}

std::vector<std::string> TableStore::IdsFor(absl::FunctionRef<const std::string&()> rules,
                                            absl::FunctionRef<const std::string&()> parameters) {
  std::vector<std::string> ids;
  const auto entries = Entries();
  if (entries == nullptr || entries->empty()) return ids;
  const std::string first_digits = Digits(rules(), kRulesDigits);
  for (const Entry& entry : *entries) {
    if (entry.game.starts_with(first_digits) &&
        entry.game.ends_with(Digits(parameters(), kParameterDigits))) {
      ids.push_back(entry.id);
    }
  }
  return ids;
}

std::vector<TableInfo> TableStore::List(bool verifies, Budget& budget) const {
  std::vector<TableInfo> tables;
  for (const std::string& id : Ids(".table"))
    tables.push_back(InfoOfFile(id, FileOf(id), verifies, budget));
  for (const std::string& id : Ids(".build")) {
    // Otherwise its build is just ending, or was killed as it did.
    if (std::ranges::count(tables, id, &TableInfo::id) == 0)
      tables.push_back(BuildFolder::Info(id, FolderOf(id)));
  }
  std::ranges::sort(tables, {}, &TableInfo::id);
  return tables;
}

// An id becomes a path only once it has been found in the directory.
void TableStore::Delete(const std::string& id) const {
  const bool has_file = std::ranges::count(Ids(".table"), id) > 0;
  const bool has_folder = std::ranges::count(Ids(".build"), id) > 0;
  if (!has_file && !has_folder) {
    throw Error(
        Reason::kUnknownTable,
        fmt::format("there is no table {}; `zermelo tables list` gives their ids", Quote(id)));
  }
  OnDisk(directory_, [&] {
    if (has_folder && !BuildFolder::RemoveIfIdle(FolderOf(id))) {
      throw Error(Reason::kBadRequest,
                  fmt::format("the table {} is being built; stop its build first", id));
    }
    if (has_file) fs::remove(FileOf(id));
  });
}

}  // namespace zermelo
