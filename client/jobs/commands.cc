#include "client/jobs/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "client/error.h"
#include "client/jobs/text.h"
#include "client/json.h"
#include "client/report.h"
#include "client/rpc/job_connection.h"
#include "client/terminal.h"
#include "client/tree/graphviz.h"

namespace zermelo::client {
namespace {

constexpr uint64_t kPageSize = 500;

void List(const Command& command, JobConnection& server) {
  v1::ListJobsRequest request;
  request.set_state(command.job.state);
  std::vector<v1::Job> jobs;
  for (uint64_t wanted = command.job.limit; wanted > 0;) {
    request.set_page_size(static_cast<uint32_t>(std::min(wanted, kPageSize)));
    const v1::ListJobsResponse page = server.List(request);
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
    wanted = page.next_page_token().empty() ? 0 : wanted - page.jobs_size();
    request.set_page_token(page.next_page_token());
  }
  if (command.json) {
    for (const v1::Job& job : jobs) PrintJson(JsonLine(job));
  } else if (!jobs.empty()) {
    PrintText(JobsText(jobs));
  } else if (command.job.limit > 0) {
    const bool is_any = command.job.state == v1::JOB_STATE_UNSPECIFIED;
    PrintText(
        fmt::format("There are no {}jobs.\n", is_any ? "" : StateText(command.job.state) + ' '));
  }
}

// The output options were read before the job's verb was known.
void CheckOutputSuits(const Command& command) {
  const bool for_tree = command.format == Format::kText || command.format == Format::kDot ||
                        command.format == Format::kSvg;
  const v1::Query& query = command.query;
  const bool suits_positions = command.format == Format::kTable || command.format == Format::kCsv;
  const bool has_table = query.has_sweep() || (query.has_positions() && suits_positions);
  if (command.format != Format::kAuto && !(for_tree ? query.has_tree() : has_table)) {
    throw Error(Exit::kBadInput, fmt::format("that --format is for a {}, and this job is not one",
                                             for_tree ? "tree" : "sweep"));
  }
  const bool has_groups = !query.sweep().by().empty() || !query.positions().by().empty();
  const bool has_cells = query.has_sweep() && !command.summary_only;
  if (!command.plot.empty() && !has_groups && !has_cells && !query.has_value()) {
    throw Error(Exit::kBadInput, "this job gives no cells for --plot to draw");
  }
}

// A job is asked with the steps that text shows, which JSON leaves out.
v1::Event WithoutUsualSteps(v1::Event event, const v1::Query& query) {
  v1::Result& result = *event.mutable_result();
  if (query.solve().steps() == kDefaultSteps) result.mutable_solve()->clear_steps();
  if (query.match().steps() == kDefaultSteps && result.match().has_game()) {
    result.mutable_match()->mutable_game()->clear_steps();
  }
  return event;
}

void Watch(Command command, JobConnection& server) {
  command.query = server.Get(command.job.id).query();
  command.summary_only = command.query.sweep().count() || !command.query.sweep().sum().empty();
  CheckOutputSuits(command);
  PrintAnswer(command, [&](EventSink print) {
    server.Watch(command.job.id, command.job.patience, [&](const v1::Event& event) {
      if (command.format == Format::kSvg &&
          std::cmp_greater(event.result().tree().nodes_size(), kMostPictureNodes)) {
        throw Error(
            Exit::kBadInput,
            fmt::format(
                "the tree has more than the {} nodes that a picture can show; use --format dot",
                kMostPictureNodes));
      }
      if (command.json && event.has_result()) {
        print(WithoutUsualSteps(event, command.query));
      } else {
        print(event);
      }
    });
  });
}

std::string CancelText(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_CANCELLED)
    return fmt::format("Job {} is cancelled.\n", job.id());
  return fmt::format("Job {} had already {}.\n", job.id(), StateText(job.state()));
}

}  // namespace

void RunJobCommand(const Command& command) {
  using Action = Command::Action;
  JobConnection server(command.server);
  const std::string& id = command.job.id;
  if (command.action == Action::kSubmitJob) {
    PrintText(server.Submit(command.query, command.job.idempotency_key).id() + '\n');
  } else if (command.action == Action::kListJobs) {
    List(command, server);
  } else if (command.action == Action::kWatchJob) {
    Watch(command, server);
  } else if (command.action == Action::kShowJob) {
    const v1::Job job = server.Get(id);
    command.json ? PrintJson(JsonLine(job)) : PrintText(JobText(job));
  } else if (command.action == Action::kCancelJob) {
    const v1::Job job = server.Cancel(id);
    command.json ? PrintJson(JsonLine(job)) : PrintText(CancelText(job));
  } else {
    server.Delete(id);
    command.json ? PrintJson(fmt::format("{{\"id\":{},\"deleted\":true}}\n", JsonString(id)))
                 : PrintText(fmt::format("Job {} is deleted.\n", id));
  }
}

}  // namespace zermelo::client
