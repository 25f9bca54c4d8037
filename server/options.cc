#include "server/options.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <map>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "core/base/text.h"
#include "server/cluster/urls.h"
#include "server/flags.h"
#include "server/security/address.h"

namespace zermelo::server {
namespace {

using Units = std::map<std::string, double>;

constexpr int kMostThreads = 4096;
constexpr int kMostQueued = 1'000'000;

[[noreturn]] void Expected(const std::string& wanted) {
  throw std::runtime_error("expected " + wanted);
}

// Turns a number and one of the `units` into a whole number from `least` to `most`.
int64_t ReadQuantity(const std::string& text, const Units& units, double least, double most,
                     const std::string& wanted) {
  double number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const auto unit = units.find(absl::AsciiStrToLower(end));
  number = unit == units.end() ? -1 : number * unit->second;
  const bool in_range = number >= least && number <= most;
  if (!in_range) Expected(wanted);
  return static_cast<int64_t>(number);
}

std::chrono::milliseconds ReadTime(const std::string& text) {
  const Units units = {{"", 1e3},   {"ms", 1},     {"s", 1e3},
                       {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
  return std::chrono::milliseconds(
      ReadQuantity(text, units, 0, 36500 * units.at("d"), "a time such as 500ms, 30s, 2h or 7d"));
}

template <typename Count>
void AddCount(Flags& flags, const char* name, Count& count, int least, int most, const char* help) {
  flags.Add(name, "N", std::to_string(count), help, [=, &count](const std::string& text) {
    int number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < least || number > most) {
      Expected(fmt::format("a whole number from {} to {}", least, most));
    }
    count = static_cast<Count>(number);
  });
}

template <typename Count>
void AddSize(Flags& flags, const char* name, Count& bytes, double most, const char* help) {
  Units units = {{"", 1}, {"b", 1}};
  double unit = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = unit *= 1024;
  }
  const std::string wanted = most < 0x1p40 ? "a size such as 4M, up to " + FormatBytes(most)
                                           : "a positive size such as 64M";
  const auto usual = static_cast<double>(bytes);
  flags.Add(name, "SIZE", usual > most ? "no limit" : FormatBytes(usual), help,
            [=, &bytes](const std::string& text) {
              bytes = static_cast<Count>(ReadQuantity(text, units, 1, most, wanted));
            });
}

void AddText(Flags& flags, const char* name, const char* type, std::string& value,
             const char* help) {
  flags.Add(name, type, value, help, [&value](const std::string& text) { value = text; });
}

void AddFile(Flags& flags, const char* name, std::string& path, const char* help) {
  AddText(flags, name, "FILE", path, help);
}

void AddAddress(Flags& flags, const char* name, std::string& address, const char* help) {
  flags.Add(name, "ADDRESS", address, help, [&address](const std::string& text) {
    if (!text.starts_with("unix:") && !IsHostAndPort(text)) {
      Expected("HOST:PORT, with an IPv6 host in brackets, or unix:PATH");
    }
    address = text;
  });
}

void AddServing(Flags& flags, Options& options) {
  AddAddress(flags, "--listen", options.listen,
             "HOST:PORT, where port 0 is any free one, or unix:PATH");
  flags.Add("--drain-time", "TIME", "5s", "How long work may go on after SIGTERM",
            [&](const std::string& text) { options.drain_time = ReadTime(text); });
  AddAddress(flags, "--health-listen", options.health_listen,
             "Also answer health checks here, without TLS");
  flags.Add("--metrics-listen", "ADDRESS", "", "HOST:PORT for Prometheus's /metrics",
            [&](const std::string& text) {
              if (!text.empty() && !IsHostAndPort(text)) Expected("HOST:PORT");
              options.metrics_listen = text;
            });
  flags.Add("--log-level", "LEVEL", "info", "info, which logs every call, warning, error or off",
            [&](const std::string& text) {
              const std::map<std::string, LogLevel> levels = {{"info", LogLevel::kInfo},
                                                              {"warning", LogLevel::kWarning},
                                                              {"error", LogLevel::kError},
                                                              {"off", LogLevel::kOff}};
              if (!levels.contains(text)) Expected("info, warning, error or off");
              options.log_level = levels.at(text);
            });
}

void AddLimits(Flags& flags, Options& options) {
  Limits& limits = options.limits;
  flags.StartGroup("Limits");
  AddSize(flags, "--memory", limits.memory_bytes, 0x1p60,
          "Memory for all questions together, such as 2G");
  AddSize(flags, "--disk", limits.disk_bytes, 0x1p60,
          "Disk for all questions together, while they run");
  AddCount(flags, "--threads", limits.threads, 1, kMostThreads,
           "The most threads that one question may use");
  AddCount(flags, "--max-running", limits.running, 1, kMostThreads,
           "How many questions are worked on at once");
  AddCount(flags, "--max-queued", limits.queued, 0, kMostQueued,
           "How many more may wait; the rest are refused");
  AddCount(flags, "--max-paused", limits.paused, 1, kMostThreads,
           "How many calls may wait for their readers or for workers");
  AddCount(flags, "--max-trials", limits.trials, 0, kMostThreads,
           "How many waiting questions are tried briefly at once");
  AddCount(flags, "--long-work-nice", limits.long_work_nice, 0, 19,
           "How far long work lowers its priority");
  AddSize(flags, "--max-request", options.request_bytes, 0x1p30, "The largest request");
  AddCount(flags, "--max-streams", options.streams, 1, kMostQueued,
           "Calls at once on one connection");
}

void AddJobs(Flags& flags, JobOptions& jobs) {
  flags.StartGroup("Jobs");
  AddText(flags, "--data-dir", "DIR", jobs.data_dir,
          "Where jobs and tables are kept; without it there are none");
  flags.Add("--job-retention", "TIME", "0", "How long a finished job is kept; 0 is for ever",
            [&](const std::string& text) {
              jobs.retention = ReadTime(text);
              // Whoever writes 30 hardly means seconds.
              if (jobs.retention.count() > 0 && !absl::ascii_isalpha(text.back())) {
                Expected("a time with its unit, such as 30d, or 0");
              }
            });
  AddCount(flags, "--max-running-jobs", jobs.running, 1, kMostThreads, "How many jobs run at once");
  AddCount(flags, "--max-unfinished-jobs", jobs.unfinished, 1, kMostQueued,
           "Past this, submissions are refused");
  AddCount(flags, "--max-job-crashes", jobs.crashes, 1, kMostQueued,
           "A job fails once the server has died under it this often with no progress made");
  AddSize(flags, "--max-job-output", jobs.output_bytes, 0x1p60,
          "A job whose answer is larger fails");
  AddCount(flags, "--max-watchers", jobs.watchers, 1, kMostQueued, "Watchers of all jobs together");
}

void AddSecurity(Flags& flags, SecurityOptions& security) {
  flags.StartGroup("Security");
  AddFile(flags, "--tls-cert", security.tls_cert, "Serve TLS with this certificate chain, in PEM");
  AddFile(flags, "--tls-key", security.tls_key, "Its private key");
  AddFile(flags, "--tls-client-ca", security.tls_client_ca,
          "Require client certificates signed by these");
  AddFile(flags, "--token-file", security.token_file, "Require this bearer token");
  flags.AddSwitch("--allow-unauthenticated", security.allow_unauthenticated,
                  "Listen beyond loopback even with no token or client certificates");
  flags.AddSwitch("--allow-cleartext", security.allow_cleartext,
                  "Let a token or a password cross the network without TLS");
}

void AddCluster(Flags& flags, ClusterOptions& cluster) {
  flags.StartGroup("Cluster");
  flags.Add("--nats", "URL", "", "Spread sweeps and analyses through this NATS broker",
            [&](const std::string& text) {
              const BrokerUrls checked(text);
              cluster.urls = text;
            });
  flags.AddSwitch("--worker", cluster.is_worker,
                  "Solve pieces from the broker, and serve no calls");
  AddText(flags, "--nats-user", "NAME", cluster.user, "Log in to the broker as this user");
  AddFile(flags, "--nats-password-file", cluster.password_file, "That user's password");
  AddFile(flags, "--nats-token-file", cluster.token_file, "Log in with this token");
  AddFile(flags, "--nats-creds", cluster.creds_file, "Log in with this JWT and NKey seed");
  AddFile(flags, "--nats-tls-ca", cluster.tls_ca, "Use TLS, and trust only these authorities");
  AddFile(flags, "--nats-tls-cert", cluster.tls_cert, "Use TLS, and present this certificate");
  AddFile(flags, "--nats-tls-key", cluster.tls_key, "Its private key");
  flags.Add("--nats-ack-wait", "TIME", "10s",
            "How long a worker may be silent before its piece goes to another",
            [&](const std::string& text) {
              cluster.ack_wait = ReadTime(text);
              if (cluster.ack_wait < std::chrono::milliseconds(100) ||
                  cluster.ack_wait > std::chrono::hours(1)) {
                Expected("a time from 100ms to 1h");
              }
            });
  AddCount(flags, "--max-piece-attempts", cluster.attempts, 1, kMostQueued,
           "A question fails once a piece has been lost this often with no progress made");
}

void CheckCompanions(const ClusterOptions& cluster) {
  const auto require = [](const char* flag, bool is_given, const char* other,
                          const std::string& value) {
    if (is_given && value.empty()) throw FlagError(fmt::format("{} requires {}", flag, other));
  };
  require("--worker", cluster.is_worker, "--nats", cluster.urls);
  require("--nats-password-file", !cluster.password_file.empty(), "--nats-user", cluster.user);
  require("--nats-tls-cert", !cluster.tls_cert.empty(), "--nats-tls-key", cluster.tls_key);
  require("--nats-tls-key", !cluster.tls_key.empty(), "--nats-tls-cert", cluster.tls_cert);
}

}  // namespace

std::variant<Options, int> ParseOptions(int argc, char** argv) {
  Options options;
  // A private server is its client's alone: the environment is meant for one that listens.
  if (int socket = 0; argc == 4 && std::string_view(argv[1]) == "--connection-fd" &&
                      absl::SimpleAtoi(argv[2], &socket)) {
    options.connection = socket;
    options.jobs.data_dir = argv[3];
    options.limits.long_work_nice = 0;
    options.drain_time = {};
    return options;
  }
  Flags flags("Solves two-player games exactly, as a gRPC service.", "zermelod " ZERMELO_VERSION);
  AddServing(flags, options);
  AddLimits(flags, options);
  AddJobs(flags, options.jobs);
  AddSecurity(flags, options.security);
  AddCluster(flags, options.cluster);
  try {
    if (const std::optional<std::string> text = flags.Parse(argc, argv)) {
      fmt::print("{}", *text);
      return 0;
    }
    CheckCompanions(options.cluster);
  } catch (const FlagError& error) {
    fmt::print(stderr, "zermelod: {}\n`zermelod --help` lists the flags and their variables.\n",
               error.what());
    return 2;
  }
  return options;
}

}  // namespace zermelo::server
