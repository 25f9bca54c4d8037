#include "proto/wire/secrets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace zermelo::wire {
namespace {

constexpr size_t kMostFileBytes = size_t{1} << 20;
constexpr size_t kMostTokenBytes = 4096;  // gRPC refuses metadata past 8 KiB.

[[noreturn]] void Refuse(std::string_view option, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot use the file given to {}: {}", option, cause));
}

std::string ReadText(std::string_view option, const std::string& path) {
  std::string text(kMostFileBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file.fail() && !file.eof()) Refuse(option, std::generic_category().message(errno));
  text.resize(file.gcount());
  if (text.size() > kMostFileBytes) Refuse(option, "it is over 1 MiB");
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

}  // namespace

std::string OptionName(std::string_view argument) {
  if (!argument.starts_with('-')) return "";
  if (!argument.starts_with("--")) return std::string(argument.substr(0, 2));
  return std::string(
      argument.substr(0, argument.find_first_not_of("-_abcdefghijklmnopqrstuvwxyz")));
}

std::string ReadToken(std::string_view option, const std::string& path) {
  constexpr const char* kSpace = " \t\r\n";
  std::string token = ReadText(option, path);
  token.erase(token.find_last_not_of(kSpace) + 1);
  token.erase(0, token.find_first_not_of(kSpace));
  if (token.empty()) Refuse(option, "it holds no token");
  if (token.size() > kMostTokenBytes ||
      !std::ranges::all_of(token, [](char c) { return c >= ' ' && c <= '~'; })) {
    Refuse(option, "a token is one line of at most 4,096 printable ASCII characters");
  }
  return token;
}

std::string ReadPem(std::string_view option, const std::string& path) {
  if (path.empty()) return "";
  std::string text = ReadText(option, path);
  const auto has = [&](const char* mark) { return text.find(mark) != std::string::npos; };
  if (!has("-----BEGIN ")) Refuse(option, "it is not in PEM format");
  if (has("-----BEGIN ENCRYPTED") || has("4,ENCRYPTED")) Refuse(option, "the key has a passphrase");
  return text;
}

}  // namespace zermelo::wire
