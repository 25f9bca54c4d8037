#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace zermelo {

// An open file or directory. Any call may throw std::system_error. Thread-safe.
class File {
 public:
  // `flags` are those of open(2).
  File(const std::filesystem::path& path, int flags);
  // A new one that has no name, and so goes when it is closed, however the process ends.
  static File Nameless(const std::filesystem::path& directory);

  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File();

  uint64_t size() const;
  // Throws Damage if the file ends too soon.
  void Read(uint64_t offset, std::span<char> bytes) const;
  std::string Read(uint64_t offset, size_t count) const;
  void Write(uint64_t offset, std::string_view bytes) const;
  // Sets the room aside, if the file system can.
  void Allocate(uint64_t offset, uint64_t count) const;
  // Waits until what was written would outlast a power cut.
  void Sync() const;
  // Takes a lock that lasts until this is closed, unless another opening of the file has it.
  bool TryLock() const;
  bool is_deleted() const;

  // How much more its file system may be given. A fiftieth of that is kept free, up to 1 GiB, so
  // that other programs and the job store go on working.
  uint64_t room() const;

 private:
  explicit File(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace zermelo
