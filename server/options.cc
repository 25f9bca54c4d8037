#include "server/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/text.h"
#include "server/cluster/urls.h"

namespace zermelo::server {
namespace {

using Units = std::map<std::string, double>;

constexpr int kMostThreads = 4096;
constexpr int kMostQueued = 1'000'000;

// Turns a number and one of the `units` into a whole number from `least` to `most`.
CLI::Validator Quantity(const Units& units, double least, double most, const std::string& wanted) {
  return {[=](std::string& text) {
            double number = -1;
            const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
            const auto unit = units.find(absl::AsciiStrToLower(end));
            number = unit == units.end() ? -1 : number * unit->second;
            const bool in_range = number >= least && number <= most;
            if (!in_range) return "expected " + wanted + ", not " + Quote(text);
            text = std::to_string(static_cast<int64_t>(number));
            return std::string();
          },
          ""};
}

template <typename Count>
void AddCount(CLI::App& app, const char* name, Count& count, int least, int most,
              const char* help) {
  app.add_option(name, count, help)->check(CLI::Range(least, most).description(""))->type_name("N");
}

template <typename Count>
void AddSize(CLI::App& app, const char* name, Count& bytes, double most, const char* help) {
  Units units = {{"", 1}, {"b", 1}};
  double unit = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = unit *= 1024;
  }
  app.add_option(name, bytes, help)
      ->transform(Quantity(units, 1, most,
                           most < 0x1p40 ? "a size such as 4M, up to " + FormatBytes(most)
                                         : "a positive size such as 64M"))
      ->type_name("SIZE")
      ->default_str(FormatBytes(static_cast<double>(bytes)));
}

void AddTime(CLI::App& app, const char* name, std::chrono::milliseconds& time, const char* usual,
             const char* help) {
  const Units units = {{"", 1e3},   {"ms", 1},     {"s", 1e3},
                       {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
  app.add_option_function<int64_t>(
         name, [&time](int64_t count) { time = std::chrono::milliseconds(count); }, help)
      ->transform(Quantity(units, 0, 36500 * units.at("d"), "a time such as 500ms, 30s, 2h or 7d"))
      ->type_name("TIME")
      ->default_str(usual);
}

void AddServing(CLI::App& app, Options& options) {
  app.add_option("--listen", options.listen,
                 "HOST:PORT, where port 0 is any free one, or unix:PATH")
      ->type_name("ADDRESS");
  AddTime(app, "--drain-time", options.drain_time, "5s", "How long work may go on after SIGTERM");
  app.add_option("--metrics-listen", options.metrics_listen, "HOST:PORT for Prometheus's /metrics")
      ->type_name("ADDRESS");
  const std::map<std::string, LogLevel> levels = {{"info", LogLevel::kInfo},
                                                  {"warning", LogLevel::kWarning},
                                                  {"error", LogLevel::kError},
                                                  {"off", LogLevel::kOff}};
  app.add_option_function<std::string>(
         "--log-level",
         [&options, levels](const std::string& name) { options.log_level = levels.at(name); },
         "info, which logs every call, warning, error or off")
      ->check(CLI::IsMember(levels).description(""))
      ->type_name("LEVEL")
      ->default_str("info");
}

void AddLimits(CLI::App& app, Options& options) {
  Limits& limits = options.limits;
  AddSize(app, "--memory", limits.memory_bytes, 0x1p60,
          "Memory for all questions together, such as 2G");
  AddCount(app, "--threads", limits.threads, 1, kMostThreads,
           "The most threads that one question may use");
  AddCount(app, "--max-running", limits.running, 1, kMostThreads,
           "How many questions are worked on at once");
  AddCount(app, "--max-queued", limits.queued, 0, kMostQueued,
           "How many more may wait; the rest are refused");
  AddCount(app, "--max-trials", limits.trials, 0, kMostThreads,
           "How many waiting questions are tried briefly at once");
  AddCount(app, "--long-work-nice", limits.long_work_nice, 0, 19,
           "How far long work lowers its priority");
  AddSize(app, "--max-request", options.request_bytes, 0x1p30, "The largest request");
  AddCount(app, "--max-streams", options.streams, 1, kMostQueued,
           "Calls at once on one connection");
}

void AddJobs(CLI::App& app, JobOptions& jobs) {
  app.add_option("--data-dir", jobs.data_dir, "Where jobs are kept; without it there are none")
      ->type_name("DIR");
  AddTime(app, "--job-retention", jobs.retention, "7d",
          "How long a finished job is kept; 0 is for ever");
  AddCount(app, "--max-running-jobs", jobs.running, 1, kMostThreads, "How many jobs run at once");
  AddCount(app, "--max-unfinished-jobs", jobs.unfinished, 1, kMostQueued,
           "Past this, submissions are refused");
  AddCount(app, "--max-job-crashes", jobs.crashes, 1, kMostQueued,
           "A job fails once the server has died under it this often with no progress made");
  AddSize(app, "--max-job-output", jobs.output_bytes, 0x1p60, "A job whose answer is larger fails");
  AddCount(app, "--max-watchers", jobs.watchers, 1, kMostQueued, "Watchers of all jobs together");
}

CLI::Option* AddFile(CLI::App& app, const char* name, std::string& path, const char* help) {
  // An unset shell variable must not turn a check off.
  return app.add_option(name, path, help)->type_name("FILE")->check([](const std::string& text) {
    return text.empty() ? "expected the name of a file" : "";
  });
}

void AddSecurity(CLI::App& app, SecurityOptions& security) {
  AddFile(app, "--tls-cert", security.tls_cert, "Serve TLS with this certificate chain, in PEM");
  AddFile(app, "--tls-key", security.tls_key, "Its private key");
  AddFile(app, "--tls-client-ca", security.tls_client_ca,
          "Require client certificates signed by these");
  AddFile(app, "--token-file", security.token_file, "Require this bearer token");
  app.add_flag("--allow-unauthenticated", security.allow_unauthenticated,
               "Listen beyond loopback even with no token or client certificates");
}

void AddCluster(CLI::App& app, ClusterOptions& cluster) {
  CLI::Option* nats =
      app.add_option("--nats", cluster.urls, "Spread sweeps and analyses through this NATS broker")
          ->type_name("URL");
  app.add_flag("--worker", cluster.is_worker, "Solve pieces from the broker, and serve no calls")
      ->needs(nats);
  CLI::Option* user =
      app.add_option("--nats-user", cluster.user, "Log in to the broker as this user")
          ->type_name("NAME");
  AddFile(app, "--nats-password-file", cluster.password_file, "That user's password")->needs(user);
  AddFile(app, "--nats-token-file", cluster.token_file, "Log in with this token");
  AddFile(app, "--nats-creds", cluster.creds_file, "Log in with this JWT and NKey seed");
  AddFile(app, "--nats-tls-ca", cluster.tls_ca, "Use TLS, and trust these authorities");
  CLI::Option* cert =
      AddFile(app, "--nats-tls-cert", cluster.tls_cert, "Use TLS, and present this certificate");
  cert->needs(AddFile(app, "--nats-tls-key", cluster.tls_key, "Its private key")->needs(cert));
  AddTime(app, "--nats-ack-wait", cluster.ack_wait, "10s",
          "How long a worker may be silent before its piece goes to another");
  AddCount(app, "--max-piece-attempts", cluster.attempts, 1, kMostQueued,
           "A question fails once a piece has been lost this often with no progress made");
}

void CheckCluster(const CLI::App& app, const ClusterOptions& cluster) {
  if (cluster.ack_wait < std::chrono::milliseconds(100) ||
      cluster.ack_wait > std::chrono::hours(1)) {
    throw CLI::ValidationError("--nats-ack-wait", "expected a time from 100ms to 1h");
  }
  try {
    if (app.count("--nats") > 0) const BrokerUrls checked(cluster.urls);
  } catch (const std::runtime_error& error) {
    throw CLI::ValidationError("--nats", error.what());
  }
}

// --data-dir is also ZERMELOD_DATA_DIR.
void ReadEnvironmentToo(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr() || option == app.get_version_ptr()) continue;
    option->envname(
        "ZERMELOD_" +
        absl::StrReplaceAll(absl::AsciiStrToUpper(option->get_lnames().at(0)), {{"-", "_"}}));
  }
}

// CLI11 takes an empty variable for none, which must not turn a check off or lose the jobs.
void RefuseEmptyPaths(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    const bool is_path =
        option->get_type_name().starts_with("FILE") || option->get_type_name() == "DIR";
    const std::string& name = option->get_envname();
    const char* value =
        std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): no threads yet.
    if (is_path && option->empty() && value != nullptr && *value == '\0') {
      throw CLI::ValidationError(name, "it is set but empty; expected a path");
    }
  }
}

}  // namespace

const char* Version() { return ZERMELO_VERSION; }

std::variant<Options, int> ParseOptions(int argc, char** argv) {
  Options options;
  CLI::App app("Solves two-player games exactly, as a gRPC service.", "zermelod");
  // A private server is its client's alone: the environment is meant for one that listens.
  if (argc > 1 && std::string_view(argv[1]) == "--connection-fd") {
    app.add_option("--connection-fd", options.connection);
    options.limits.long_work_nice = 0;
    options.drain_time = {};
  } else {
    app.set_version_flag("--version", "zermelod " ZERMELO_VERSION);
    app.option_defaults()->always_capture_default();
    AddServing(app, options);
    app.option_defaults()->group("Limits");
    AddLimits(app, options);
    app.option_defaults()->group("Jobs");
    AddJobs(app, options.jobs);
    app.option_defaults()->group("Security");
    AddSecurity(app, options.security);
    app.option_defaults()->group("Cluster");
    AddCluster(app, options.cluster);
    ReadEnvironmentToo(app);
  }
  try {
    app.parse(argc, argv);
    RefuseEmptyPaths(app);
    if (!options.connection) CheckCluster(app, options.cluster);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return options;
}

}  // namespace zermelo::server
