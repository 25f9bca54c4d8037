#include "client/arguments/command.h"

#include <fmt/core.h>

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "client/arguments/settings.h"
#include "client/arguments/verbs.h"
#include "client/error.h"
#include "client/tree/graphviz.h"
#include "proto/wire/selection.h"

namespace zermelo::client {
namespace {

using Action = Command::Action;

[[noreturn]] void Refuse(const std::string& why) { throw Error(Exit::kBadInput, why); }

bool SwitchFromEnvironment(const char* name) {
  const std::string text = FromEnvironment(name);
  bool is_on = false;
  if (!text.empty() && !absl::SimpleAtob(text, &is_on)) {
    Refuse(std::string(name) + " must be 1, true, 0 or false");
  }
  return is_on;
}

// As the XDG Base Directory Specification has it.
std::string DataDirFromEnvironment() {
  if (std::string chosen = FromEnvironment("ZERMELO_DATA_DIR"); !chosen.empty()) return chosen;
  if (const std::string shared = FromEnvironment("XDG_DATA_HOME"); shared.starts_with('/')) {
    return shared + "/zermelo";
  }
  const std::string home = FromEnvironment("HOME");
  return home.empty() ? "" : home + "/.local/share/zermelo";
}

Endpoint EndpointFromEnvironment() {
  return {.address = FromEnvironment("ZERMELO_SERVER"),
          .data_dir = DataDirFromEnvironment(),
          .token_file = FromEnvironment("ZERMELO_TOKEN_FILE"),
          .tls = SwitchFromEnvironment("ZERMELO_TLS"),
          .tls_ca = FromEnvironment("ZERMELO_TLS_CA"),
          .tls_cert = FromEnvironment("ZERMELO_TLS_CERT"),
          .tls_key = FromEnvironment("ZERMELO_TLS_KEY"),
          .allow_cleartext = SwitchFromEnvironment("ZERMELO_ALLOW_CLEARTEXT")};
}

void SettleQuery(PartialCommand& draft) {
  Command& command = draft.command;
  v1::Query& query = command.query;
  command.game = draft.game.value_or("");
  if (draft.game) *query.mutable_game() = ReadGame(*draft.game);
  for (v1::Setting& setting : ParseSettings(draft.settings))
    *query.add_settings() = std::move(setting);
  // A job may yet be watched as text.
  const uint32_t steps = draft.steps.value_or(command.json && !draft.detach ? 0 : kDefaultSteps);
  if (query.has_solve()) query.mutable_solve()->set_steps(steps);
  if (query.has_match()) query.mutable_match()->set_steps(steps);
  if (query.detail() == v1::DETAIL_ALL && !command.json && !draft.detach)
    Refuse("--states is for --json");
  if (!command.json && !draft.detach) query.set_detail(v1::DETAIL_NONE);
  if (draft.wants_source) command.action = Action::kSource;
  if (draft.wants_source && !draft.game) Refuse("--source needs the name of a game");
  if (query.has_positions() && !command.plot.empty() && query.positions().by().empty())
    Refuse("--plot draws the counts of --by, so it needs that");
  if (query.has_value())
    query.mutable_value()->set_thermograph(!command.plot.empty() || draft.detach);
  if (!query.has_sweep()) return;
  const v1::SweepQuery& sweep = query.sweep();
  command.summary_only = !wire::AsksForRows(sweep);
  if (sweep.period() && !command.plot.empty()) Refuse("--period gives no cells for --plot to draw");
  if (command.plot.empty() || !sweep.by().empty()) return;
  query.mutable_sweep()->set_count(false);  // The plot needs the cells.
  if (wire::AsksForRows(sweep)) return;
  const char* extreme = sweep.max().empty() ? "--min" : "--max";
  Refuse(fmt::format("{} gives no cells for --plot to draw; use --print",
                     sweep.sum().empty() ? extreme : "--sum"));
}

void SettleFormat(Command& command) {
  if (!command.plot.empty() && !absl::EndsWithIgnoreCase(command.plot, ".svg")) {
    Refuse("--plot draws SVG, so give it a file whose name ends in .svg");
  }
  if (command.action == Action::kExplore && command.json)
    Refuse("explore shows a page, and has no JSON");
  if (!command.explore.html.empty()) {
    if (command.explore.port != 0)
      Refuse("--html writes a file and serves nothing, so it takes no --port");
    if (!absl::EndsWithIgnoreCase(command.explore.html, ".html") &&
        !absl::EndsWithIgnoreCase(command.explore.html, ".htm"))
      Refuse("a browser knows a page by its name, so give --html a file whose name ends in .html");
  }
  if (command.json && command.format != Format::kAuto) {
    Refuse("--json and --format ask for different things; give one");
  }
  if (command.format == Format::kSvg && command.query.has_tree()) {
    command.query.mutable_tree()->set_most_nodes(kMostPictureNodes);
  }
}

void SettleJob(PartialCommand& draft) {
  Command& command = draft.command;
  if (draft.job) command.job.id = RequireUtf8(*draft.job);
  if (draft.detach) command.action = Action::kSubmitJob;
  if (!draft.detach && !command.job.idempotency_key.empty())
    Refuse("--idempotency-key needs --detach");
  if (draft.detach && (command.format != Format::kAuto || !command.plot.empty())) {
    Refuse("--detach prints only the job's id; give --format and --plot to `zermelo jobs watch`");
  }
  if (command.is_about_jobs() && command.server.address.empty()) {
    Refuse(
        "jobs need a server that outlives this command. Start one:\n"
        "  zermelod --data-dir ~/.local/share/zermelo &\n"
        "and name it with --server 127.0.0.1:50051, or in ZERMELO_SERVER.");
  }
}

}  // namespace

void AddClientOptions(Verb verb, Command& command) {
  Endpoint& server = command.server;
  verb.AddBytes("--server", "ADDRESS", "The server to ask; with none, a private one runs",
                server.address);
  verb.AddBytes("--data-dir", "DIR", "Where the private server keeps tables", server.data_dir);
  verb.AddFlag("--json", "Write JSON Lines", [&] { command.json = true; });
  verb.AddChoice("--progress", "WHEN", "auto (a bar on a terminal), always or never",
                 command.progress,
                 {{"auto", ProgressMode::kAuto},
                  {"always", ProgressMode::kAlways},
                  {"never", ProgressMode::kNever}});
  const Verb security = verb.Under("Security");
  security.AddBytes("--token-file", "FILE", "Send the bearer token in this file",
                    server.token_file);
  security.AddFlag("--tls", "Use TLS, and trust the system's authorities",
                   [&] { server.tls = true; });
  security.AddBytes("--tls-ca", "FILE", "Use TLS, and trust only these authorities", server.tls_ca);
  security.AddBytes("--tls-cert", "FILE", "Use TLS, and present this client certificate",
                    server.tls_cert);
  security.AddBytes("--tls-key", "FILE", "Its private key", server.tls_key);
  security.AddFlag("--allow-cleartext", "Send the token beyond loopback even without TLS",
                   [&] { server.allow_cleartext = true; });
}

Verb AddAction(Verb parent, const std::string& name, const std::string& summary, Action action,
               Command& command) {
  const Verb verb = parent.AddVerb(name, summary, [&command, action] { command.action = action; });
  AddClientOptions(verb, command);
  return verb;
}

Command ParseCommand(const std::vector<std::string>& arguments) {
  PartialCommand draft = {.command = {.server = EndpointFromEnvironment()}};
  Grammar grammar("Solves two-player games exactly.",
                  "Examples:\n"
                  "  zermelo solve binary-primes\n"
                  "  zermelo analyze can-i-win pool=10 target=40 --after 3\n"
                  "  zermelo sweep kayles n=0..100 --print grundy\n"
                  "  zermelo solve my.game\n"
                  "`zermelo VERB --help` lists a verb's options.");
  AddClientOptions(grammar.program(), draft.command);
  AddGameVerbs(grammar.program(), draft);
  AddTableVerbs(grammar.program(), draft);
  AddJobVerbs(grammar.program(), draft);
  AddAction(grammar.program(), "health", "Checks that a server is serving", Action::kHealth,
            draft.command);
  if (auto help = grammar.Parse(arguments)) {
    return {.action = Action::kHelp, .help = std::move(*help)};
  }
  SettleQuery(draft);
  SettleFormat(draft.command);
  SettleJob(draft);
  if (draft.table) draft.command.table.id = RequireUtf8(*draft.table);
  return std::move(draft.command);
}

}  // namespace zermelo::client
