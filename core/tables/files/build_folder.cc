#include "core/tables/files/build_folder.h"

#include <fcntl.h>

#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "core/base/work_file.h"

namespace zermelo {
namespace {

constexpr const char* kDescriptionFile = "description";
constexpr const char* kTableFile = "table";

}  // namespace

BuildFolder::BuildFolder(std::filesystem::path path, Budget& budget) : path_(std::move(path)) {
  while (!OnDisk(path_.parent_path(), [&] { return TryToTake(); })) {
    budget.progress().SetPhase("waiting for another build of it");
    budget.Poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// Another build may remove it at any moment until it is locked.
bool BuildFolder::TryToTake() {
  std::filesystem::create_directories(path_.parent_path());
  try {
    std::filesystem::create_directory(path_);
    lock_.emplace(path_, O_RDONLY | O_DIRECTORY);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return false;
    throw;
  }
  return lock_->TryLock() && !lock_->is_deleted();
}

void BuildFolder::Describe(const TableDescription& description) const {
  OnDisk(path_, [&] {
    File(path_ / kDescriptionFile, O_WRONLY | O_CREAT | O_TRUNC).Write(0, description.Encode());
  });
}

std::filesystem::path BuildFolder::NewTablePath() const {
  OnDisk(path_, [&] { std::filesystem::remove(path_ / kTableFile); });
  return path_ / kTableFile;
}

void BuildFolder::Publish(const std::filesystem::path& name) const {
  OnDisk(path_, [&] {
    File(path_ / kTableFile, O_RDONLY).Sync();
    std::filesystem::rename(path_ / kTableFile, name);
    File(name.parent_path(), O_RDONLY).Sync();
  });
}

void BuildFolder::Remove() const {
  std::error_code left;  // It is then listed, and can be deleted.
  std::filesystem::remove_all(path_, left);
}

TableInfo BuildFolder::Info(const std::string& id, const std::filesystem::path& path) {
  TableInfo info = {.id = id};
  try {
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      std::error_code gone;
      const uint64_t bytes = entry.file_size(gone);
      info.bytes += gone ? 0 : bytes;
    }
    const File file(path / kDescriptionFile, O_RDONLY);
    info.description = TableDescription::Decode(file.Read(0, file.size()));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it has only just begun.
  }
  return info;
}

bool BuildFolder::RemoveIfIdle(const std::filesystem::path& path) {
  try {
    const File lock(path, O_RDONLY | O_DIRECTORY);
    if (!lock.TryLock()) return false;
    if (!lock.is_deleted()) std::filesystem::remove_all(path);
    return true;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return true;
    throw;
  }
}

}  // namespace zermelo
