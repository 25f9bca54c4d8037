#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "core/base/budget.h"

namespace zermelo::testing {

// A disk in a folder of its own, which goes with it. A test has one at a time.
struct TemporaryDisk {
  TemporaryDisk() { std::filesystem::create_directories(folder); }
  ~TemporaryDisk() { std::filesystem::remove_all(folder); }

  const std::filesystem::path folder =
      ::testing::TempDir() + "zermelo-disk-" + std::to_string(getpid());
  Disk disk = {folder, folder};
};

}  // namespace zermelo::testing
