#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "core/base/budget.h"
#include "core/base/error.h"
#include "core/base/file.h"

namespace zermelo {

// Runs `work`, and reports a failure of the system as Reason::kOutOfDisk.
template <typename Work>
auto OnDisk(const std::filesystem::path& directory, Work work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    throw Error(Reason::kOutOfDisk,
                "cannot use the disk at " + directory.string() + ": " + error.code().message());
  }
}

// A file that a question writes, whose size is charged to its disk budget while this lasts. Any
// call may throw Error, for Reason::kOutOfDisk. Thread-safe. REQUIRES: the budget has a disk.
class WorkFile {
 public:
  // A scratch file, which goes with this object or with the process.
  explicit WorkFile(Budget& budget);
  // One that stays. It is made if it is not there.
  WorkFile(const std::filesystem::path& path, Budget& budget);
  ~WorkFile() { budget_.ReleaseDisk(size_); }

  WorkFile(const WorkFile&) = delete;
  WorkFile& operator=(const WorkFile&) = delete;

  // Makes room at the end, and gives its offset.
  uint64_t Extend(size_t bytes);
  // These stay within such room. Read throws Damage if it was never written.
  void Write(uint64_t offset, std::string_view bytes) const;
  void Read(uint64_t offset, std::span<char> bytes) const;

  uint64_t size() const { return size_; }
  // How far it could be extended now.
  uint64_t room() const;

 private:
  Budget& budget_;
  std::filesystem::path directory_;
  File file_;
  std::atomic<uint64_t> size_ = 0;
};

}  // namespace zermelo
