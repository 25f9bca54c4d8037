#include "core/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/base/bytes.h"

namespace zermelo {
namespace {

template <typename Result>
Result OrThrow(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

struct stat StatusOf(int descriptor) {
  struct stat status{};
  OrThrow(fstat(descriptor, &status));
  return status;
}

}  // namespace

// A pipe must not block the opening.
File::File(const std::filesystem::path& path, int flags)
    : descriptor_(OrThrow(open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666))) {}

File File::Nameless(const std::filesystem::path& directory) {
  std::string name = directory / "zermelo-scratch-XXXXXX";
  File file(OrThrow(mkostemp(name.data(), O_CLOEXEC)));
  OrThrow(unlink(name.c_str()));
  return file;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

uint64_t File::size() const { return StatusOf(descriptor_).st_size; }

void File::Read(uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = OrThrow(TEMP_FAILURE_RETRY(
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset))));
    if (count == 0) throw Damage("is cut short");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string File::Read(uint64_t offset, size_t count) const {
  std::string bytes(count, '\0');
  Read(offset, bytes);
  return bytes;
}

void File::Write(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = OrThrow(TEMP_FAILURE_RETRY(
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset))));
    offset += count;
    bytes.remove_prefix(count);
  }
}

void File::Allocate(uint64_t offset, uint64_t count) const {
  const auto result = TEMP_FAILURE_RETRY(
      fallocate(descriptor_, 0, static_cast<off_t>(offset), static_cast<off_t>(count)));
  if (result < 0 && errno != EOPNOTSUPP) OrThrow(result);
}

void File::Sync() const { OrThrow(fsync(descriptor_)); }

bool File::TryLock() const {
  const int result = flock(descriptor_, LOCK_EX | LOCK_NB);
  return (result == 0 || errno != EWOULDBLOCK) && OrThrow(result) == 0;
}

bool File::is_deleted() const { return StatusOf(descriptor_).st_nlink == 0; }

uint64_t File::room() const {
  struct statvfs system{};
  OrThrow(fstatvfs(descriptor_, &system));
  const uint64_t free = system.f_bavail * system.f_frsize;
  const uint64_t kept = std::min<uint64_t>(system.f_blocks * system.f_frsize / 50, 1 << 30);
  return free - std::min(free, kept);
}

}  // namespace zermelo
