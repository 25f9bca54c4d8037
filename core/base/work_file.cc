#include "core/base/work_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include <unistd.h>
#include "core/base/text.h"

namespace zermelo {

WorkFile::WorkFile(Budget& budget)
    : budget_(budget),
      directory_(access(budget.disk()->directory.c_str(), W_OK) == 0 ? budget.disk()->directory
                                                                     : budget.disk()->fallback),
      file_(OnDisk(directory_, [&] { return File::Nameless(directory_); })) {}

WorkFile::WorkFile(const std::filesystem::path& path, Budget& budget)
    : budget_(budget),
      directory_(path.parent_path()),
      file_(OnDisk(directory_, [&] { return File(path, O_RDWR | O_CREAT); })),
      size_(OnDisk(directory_, [&] { return file_.size(); })) {
  budget_.ChargeDisk(size_);
}

uint64_t WorkFile::Extend(size_t bytes) {
  if (bytes > OnDisk(directory_, [&] { return file_.room(); })) {
    throw Error(
        Reason::kOutOfDisk,
        fmt::format("the disk at {} is full after {} of this work, so the answer is unknown",
                    directory_.string(), FormatBytes(static_cast<double>(size_))));
  }
  budget_.ChargeDisk(bytes);
  const uint64_t offset = size_.fetch_add(bytes);
  // So much will not be written at once, and others must see that it is taken.
  if (bytes >= 1 << 20) OnDisk(directory_, [&] { file_.Allocate(offset, bytes); });
  return offset;
}

void WorkFile::Write(uint64_t offset, std::string_view bytes) const {
  OnDisk(directory_, [&] { file_.Write(offset, bytes); });
}

void WorkFile::Read(uint64_t offset, std::span<char> bytes) const {
  OnDisk(directory_, [&] { file_.Read(offset, bytes); });
}

uint64_t WorkFile::room() const {
  return std::min<uint64_t>(budget_.disk_left(), OnDisk(directory_, [&] { return file_.room(); }));
}

}  // namespace zermelo
