#include "client/arguments/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "client/error.h"
#include "proto/wire/utf8.h"

namespace zermelo::client {
namespace {

// Under gRPC's limit on a message, and far above the server's on a rules file.
constexpr size_t kMostFileBytes = size_t{3} << 20;

[[noreturn]] void Refuse(std::string_view option, std::string_view wanted, std::string_view text) {
  throw Error(Exit::kBadInput, fmt::format("{} takes {}, not '{}'", option, wanted, text));
}

std::string ReadFile(const std::string& path) {
  std::string data(kMostFileBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(data.data(), static_cast<std::streamsize>(data.size()));
  if (file.fail() && !file.eof()) {
    throw Error(Exit::kBadInput,
                fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }
  data.resize(file.gcount());
  if (data.size() > kMostFileBytes) {
    throw Error(Exit::kBadInput, fmt::format("{} is too big for a rules file: it is over {} MiB",
                                             path, kMostFileBytes >> 20));
  }
  return data;
}

}  // namespace

std::string RequireUtf8(const std::string& text) {
  if (wire::ValidUtf8(text) != text) {
    throw Error(Exit::kBadInput, fmt::format("'{}' is not valid UTF-8", text));
  }
  return text;
}

uint64_t ParseCount(std::string_view option, const std::string& text) {
  uint64_t count = 0;
  if (!absl::SimpleAtoi(text, &count)) Refuse(option, "a whole number from 0 to 2^64 - 1", text);
  return count;
}

google::protobuf::Duration ParseTime(std::string_view option, const std::string& text) {
  absl::Duration time;
  if (!(absl::ParseDuration(text, &time) || absl::ParseDuration(text + "s", &time)) ||
      time < absl::Nanoseconds(1)) {
    Refuse(option, "a positive time such as 500ms, 30s or 2m", text);
  }
  constexpr int64_t kSecond = 1'000'000'000;
  const int64_t nanoseconds = absl::ToInt64Nanoseconds(time);  // Saturates.
  google::protobuf::Duration duration;
  duration.set_seconds(nanoseconds / kSecond);
  duration.set_nanos(static_cast<int32_t>(nanoseconds % kSecond));
  return duration;
}

uint64_t ParseSize(std::string_view option, const std::string& text) {
  double number = 0;
  const std::string unit =
      absl::AsciiStrToUpper(std::from_chars(text.data(), text.data() + text.size(), number).ptr);
  double bytes = unit.empty() || unit == "B" ? number : 0;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    number *= 1024;
    if (unit == prefix || unit == prefix + "B" || unit == prefix + "IB") bytes = number;
  }
  if (!std::isfinite(bytes) || bytes < 1) Refuse(option, "a positive size such as 64M or 2G", text);
  return static_cast<uint64_t>(std::min(bytes, 0x1p63));
}

size_t ParseChoice(std::string_view option, const std::string& text,
                   const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, text);
  if (found != words.end()) return found - words.begin();
  Refuse(option,
         fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back()),
         text);
}

std::vector<std::string> SplitMoves(const std::string& text) {
  std::vector<std::string> moves =
      absl::StrSplit(text, absl::ByAnyChar(",\r\n"), absl::SkipWhitespace());
  for (std::string& move : moves) absl::StripAsciiWhitespace(&move);
  return moves;
}

v1::GameSource ReadRulesFile(const std::string& path) {
  v1::GameSource game;
  game.mutable_file()->set_name(wire::ValidUtf8(path));
  game.mutable_file()->set_data(ReadFile(path));
  return game;
}

v1::GameSource ReadGame(const std::string& word) {
  if (word.find_first_of("/.") != std::string::npos) return ReadRulesFile(word);
  v1::GameSource game;
  game.set_name(RequireUtf8(word));
  return game;
}

std::string FromEnvironment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): one thread.
  return value == nullptr ? "" : value;
}

}  // namespace zermelo::client
