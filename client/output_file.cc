#include "client/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "client/error.h"

namespace zermelo::client {
namespace {

[[noreturn]] void RefuseFile(std::string_view what, const std::string& path) {
  throw Error(Exit::kBadInput, fmt::format("cannot write the {} to {}: {}", what, path,
                                           std::generic_category().message(errno)));
}

}  // namespace

void CheckWritable(std::string_view what, const std::string& path) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  const std::filesystem::path decides = access(file.c_str(), F_OK) == 0 ? file : file.parent_path();
  if (access(decides.c_str(), W_OK) != 0) RefuseFile(what, path);
}

void WriteFile(std::string_view what, const std::string& path, std::string_view text) {
  std::ofstream file(path);
  if (!(file << text).flush()) RefuseFile(what, path);
}

}  // namespace zermelo::client
