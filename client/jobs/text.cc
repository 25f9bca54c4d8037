#include "client/jobs/text.h"

#include <fmt/core.h>

#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "client/text/progress.h"
#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestSummary = 80;

std::string LocalTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

}  // namespace

std::string StateText(v1::JobState state) {
  if (!v1::JobState_IsValid(state)) return "unknown";
  return absl::AsciiStrToLower(
      v1::JobState_Name(state).substr(std::string_view("JOB_STATE_").size()));
}

std::string JobsText(const std::vector<v1::Job>& jobs) {
  Table table({{"Job"}, {"State"}, {"Submitted"}, {"Query"}});
  for (const v1::Job& job : jobs) {
    std::string state = StateText(job.state());
    if (job.progress().has_fraction())
      state += fmt::format(" {:.0f}%", 100 * job.progress().fraction());
    table.Add(
        {job.id(), state, LocalTime(job.submit_time()), Shorten(job.summary(), kLongestSummary)});
  }
  return table.ToString();
}

std::string JobText(const v1::Job& job) {
  Table table({{}, {}});
  table.Add({"State", StateText(job.state())});
  if (job.has_error()) table.Add({"Error", job.error().message()});
  if (job.has_progress()) table.Add({"Progress", ProgressLine(job.progress())});
  if (job.has_checkpoint()) table.Add({"Cells done", Grouped(job.checkpoint().cells())});
  if (job.rows() > 0 && !job.query().has_sweep()) table.Add({"Rows", Grouped(job.rows())});
  if (!job.idempotency_key().empty()) table.Add({"Key", job.idempotency_key()});
  table.Add({"Submitted", LocalTime(job.submit_time())});
  if (job.has_start_time()) {
    const std::string again = job.starts() > 1 ? fmt::format(" (start {})", job.starts()) : "";
    table.Add({"Started", LocalTime(job.start_time()) + again});
  }
  if (job.has_finish_time()) table.Add({"Finished", LocalTime(job.finish_time())});
  if (job.has_expire_time()) table.Add({"Kept until", LocalTime(job.expire_time())});
  std::string text = fmt::format("Job {}: {}\n\n{}", job.id(), job.summary(), table.ToString());
  if (job.state() == v1::JOB_STATE_SUCCEEDED) {
    text += fmt::format("\n`zermelo jobs watch {}` prints the answer.\n", job.id());
  }
  return text;
}

}  // namespace zermelo::client
