#include "client/arguments/verbs.h"
#include "client/error.h"

namespace zermelo::client {
namespace {

using Action = Command::Action;

Verb AddVerbOfOneJob(Verb jobs, const std::string& name, const std::string& summary, Action action,
                     PartialCommand& draft) {
  const Verb verb = AddAction(jobs, name, summary, action, draft.command);
  verb.AddWord("ID", "What --detach printed", draft.job, true);
  return verb;
}

void AddList(Verb jobs, Command& command) {
  const Verb verb =
      AddAction(jobs, "list", "The jobs, the newest first", Action::kListJobs, command);
  verb.AddChoice("--state", "STATE", "Only those queued, running, succeeded, failed or cancelled",
                 command.job.state,
                 {{"queued", v1::JOB_STATE_QUEUED},
                  {"running", v1::JOB_STATE_RUNNING},
                  {"succeeded", v1::JOB_STATE_SUCCEEDED},
                  {"failed", v1::JOB_STATE_FAILED},
                  {"cancelled", v1::JOB_STATE_CANCELLED}});
  verb.AddCount("--limit", "Stop after N jobs", [&](uint64_t limit) { command.job.limit = limit; });
}

void AddWatch(Verb jobs, PartialCommand& draft) {
  Command& command = draft.command;
  const Verb verb = AddVerbOfOneJob(jobs, "watch", "Prints what the query itself would have",
                                    Action::kWatchJob, draft);
  verb.AddChoice("--format", "FORMAT", "As for sweep or tree", command.format,
                 {{"table", Format::kTable},
                  {"map", Format::kMap},
                  {"csv", Format::kCsv},
                  {"bfile", Format::kBfile},
                  {"text", Format::kText},
                  {"dot", Format::kDot},
                  {"svg", Format::kSvg}});
  verb.AddBytes("--plot", "FILE.svg", "As for sweep", command.plot);
  verb.AddText("--reconnect-timeout", "TIME",
               "Give up on a lost server after this long (default 10m)",
               [&](const std::string& text) {
                 const auto time = ParseTime("--reconnect-timeout", text);
                 command.job.patience = std::chrono::seconds(time.seconds()) +
                                        std::chrono::milliseconds(time.nanos() / 1'000'000);
               });
}

}  // namespace

void AddJobVerbs(Verb program, PartialCommand& draft) {
  const Verb jobs = program.AddVerb("jobs", "Queries submitted with --detach", [] {});
  AddClientOptions(jobs, draft.command);
  AddList(jobs, draft.command);
  AddVerbOfOneJob(jobs, "show", "How a job stands", Action::kShowJob, draft);
  AddWatch(jobs, draft);
  AddVerbOfOneJob(jobs, "cancel", "Stops a job, and keeps its rows", Action::kCancelJob, draft);
  AddVerbOfOneJob(jobs, "delete", "Stops a job if need be, and forgets it", Action::kDeleteJob,
                  draft);
}

void AddDetachOptions(Verb verb, PartialCommand& draft) {
  verb.AddFlag("--detach", "Submit it as a job, and print only the job's id",
               [&] { draft.detach = true; });
  verb.AddText("--idempotency-key", "KEY", "With --detach: submitting again gives the same job",
               [&](const std::string& key) {
                 if (key.empty())
                   throw Error(Exit::kBadInput, "--idempotency-key must not be empty");
                 draft.command.job.idempotency_key = key;
               });
}

}  // namespace zermelo::client
