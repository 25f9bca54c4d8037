#include "server/log/log.h"

#include <fmt/format.h>
#include <grpc/support/log.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <atomic>
#include <chrono>
#include <iterator>
#include <string>
#include <thread>

#include "proto/wire/utf8.h"

namespace zermelo::server {
namespace {

constexpr size_t kMostWaitingLines = 4096;
constexpr size_t kMostTextBytes = 500;

spdlog::logger* logger = nullptr;  // spdlog's registry owns it.
std::atomic<size_t> unmade_lines = 0;

spdlog::level::level_enum LevelOf(LogLevel level) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err,
                                  spdlog::level::off};
  return kLevels.at(static_cast<size_t>(level));
}

// In ASCII, so that nothing in it can command a terminal.
void AppendText(std::string_view text, std::string& line) {
  const std::string valid = wire::ValidUtf8(text.substr(0, kMostTextBytes));
  const auto escape = [&](uint32_t unit) { line += fmt::format("\\u{:04x}", unit); };
  line += '"';
  for (std::string_view rest = valid; !rest.empty();) {
    const auto [code, bytes] = wire::FirstCharacter(rest);
    rest.remove_prefix(bytes);
    if (code > 0xffff) {
      escape(0xd7c0 + (code >> 10));
      escape(0xdc00 + (code & 0x3ff));
    } else if (code < ' ' || code > '~' || code == '"' || code == '\\') {
      escape(code);
    } else {
      line += static_cast<char>(code);
    }
  }
  line += '"';
}

}  // namespace

void StartLog(LogLevel least) {
  spdlog::init_thread_pool(kMostWaitingLines, 1);
  logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("zermelod").get();
  logger->set_level(LevelOf(least));
  logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                      spdlog::pattern_time_type::utc);
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(LogLevel::kWarning, "grpc", {{"message", entry->message}});
  });
}

void Log(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
  if (logger == nullptr || !logger->should_log(LevelOf(level))) return;
  std::string line = fmt::format(R"("event":"{}")", event);
  for (const auto& [name, value] : fields) {
    if (const double* number = std::get_if<double>(&value)) {
      fmt::format_to(std::back_inserter(line), R"(,"{}":{:.6g})", name, *number);
    } else if (const auto text = std::get<std::string_view>(value); !text.empty()) {
      fmt::format_to(std::back_inserter(line), R"(,"{}":)", name);
      AppendText(text, line);
    }
  }
  logger->log(LevelOf(level), spdlog::string_view_t(line));
}

void FlushLog() {
  if (logger == nullptr) return;
  logger->flush();  // It joins the queue, and leaves it once every line before it is written.
  for (int tries = 0; tries < 100 && spdlog::thread_pool()->queue_size() > 0; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void CountDroppedLogLine() noexcept { ++unmade_lines; }

size_t DroppedLogLines() {
  return logger == nullptr ? 0 : unmade_lines + spdlog::thread_pool()->overrun_counter();
}

}  // namespace zermelo::server
