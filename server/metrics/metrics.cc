#include "server/metrics/metrics.h"

#include <fmt/core.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <vector>

#include "server/cluster/dispatcher.h"
#include "server/jobs/states.h"
#include "server/log/log.h"
#include "server/security/address.h"

namespace zermelo::server {
namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;

template <typename Number>
prometheus::ClientMetric Sample(Number value) {
  prometheus::ClientMetric sample;
  sample.gauge.value = sample.counter.value = static_cast<double>(value);
  return sample;
}

template <typename Number>
MetricFamily Gauge(const char* name, const char* help, Number value) {
  return {name, help, MetricType::Gauge, {Sample(value)}};
}

template <typename Number>
MetricFamily Counter(const char* name, const char* help, Number value) {
  return {name, help, MetricType::Counter, {Sample(value)}};
}

size_t ResidentBytes() {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void AddCluster(Dispatcher& dispatcher, std::vector<MetricFamily>& families) {
  const PieceCounts& counts = dispatcher.counts();
  MetricFamily pieces = {"zermelo_pieces_total", "What has befallen pieces.", MetricType::Counter};
  const auto add = [&](const char* event, uint64_t count) {
    pieces.metric.push_back(Sample(count));
    pieces.metric.back().label = {{"event", event}};
  };
  add("published", counts.published);
  add("republished", counts.republished);
  add("begun", counts.begun);
  add("solved", counts.solved);
  add("lost", counts.lost);
  families.push_back(std::move(pieces));
  families.push_back(Gauge("zermelo_pieces_running", "Pieces that workers are solving.",
                           dispatcher.CountRunningPieces()));
  families.push_back(Gauge("zermelo_broker_connected", "Whether the broker is connected.",
                           dispatcher.broker().connected()));
}

// What is read afresh for each scrape.
class Readings final : public prometheus::Collectable {
 public:
  Readings(Scheduler& scheduler, Dispatcher* dispatcher, JobStore* store)
      : scheduler_(scheduler), dispatcher_(dispatcher), store_(store) {}

  std::vector<MetricFamily> Collect() const override {
    const Scheduler::Load load = scheduler_.load();
    std::vector<MetricFamily> families = {
        Gauge("zermelo_questions_running", "Questions being worked on.", load.running),
        Gauge("zermelo_questions_queued", "Questions waiting for their turn.", load.queued),
        Gauge("zermelo_questions_paused", "Questions waiting for a reader, workers or the disk.",
              load.paused),
        Counter("zermelo_questions_shared_total", "Questions that joined an identical one.",
                load.shared),
        Gauge("zermelo_memory_used_bytes", "Charged to the memory budget.", load.memory_bytes),
        Gauge("zermelo_memory_budget_bytes", "The memory budget.",
              scheduler_.limits().memory_bytes),
        Counter("zermelo_log_lines_dropped_total", "Lost to a slow reader.", DroppedLogLines()),
        Gauge("process_resident_memory_bytes", "Resident memory.", ResidentBytes()),
        Counter("process_cpu_seconds_total", "User and system CPU time.",
                static_cast<double>(std::clock()) / CLOCKS_PER_SEC)};
    if (dispatcher_ != nullptr) AddCluster(*dispatcher_, families);
    try {
      if (store_ != nullptr) families.push_back(Jobs());
    } catch (const std::exception& error) {
      Log(LogLevel::kError, "store", {{"message", error.what()}});
    }
    return families;
  }

 private:
  MetricFamily Jobs() const {
    MetricFamily jobs = {"zermelo_jobs", "Jobs in the store.", MetricType::Gauge};
    for (int number = v1::JOB_STATE_QUEUED; number <= v1::JobState_MAX; ++number) {
      const auto state = static_cast<v1::JobState>(number);
      jobs.metric.push_back(Sample(store_->Count(state)));
      jobs.metric.back().label = {{"state", NameOf(state)}};
    }
    return jobs;
  }

  Scheduler& scheduler_;
  Dispatcher* dispatcher_;
  JobStore* store_;
};

}  // namespace

struct Metrics::Parts {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls = prometheus::BuildCounter()
                                                       .Name("zermelo_calls_total")
                                                       .Help("Calls that have ended.")
                                                       .Register(*registry);
  prometheus::Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                                           .Name("zermelo_call_duration_seconds")
                                                           .Help("How long calls took.")
                                                           .Register(*registry);
  const prometheus::Histogram::BucketBoundaries buckets = {0.001, 0.005, 0.01, 0.05, 0.1, 0.5,
                                                           1,     5,     10,   60,   600, 3600};
  std::shared_ptr<Readings> readings;
  std::optional<prometheus::Exposer> exposer;
  std::string address;
};

Metrics::Metrics(const std::string& address, Scheduler& scheduler, Dispatcher* dispatcher,
                 JobStore* store)
    : parts_(std::make_unique<Parts>()) {
  CheckAddressIsFree(address);
  parts_->readings = std::make_shared<Readings>(scheduler, dispatcher, store);
  try {
    parts_->exposer.emplace(address);
  } catch (const std::runtime_error& error) {
    // The address is free, so for one of IPv6 that is the only cause left.
    throw std::runtime_error(
        fmt::format("cannot serve metrics on {}: {}", address,
                    address.starts_with('[')
                        ? "this system's civetweb was built without IPv6; give an IPv4 address"
                        : error.what()));
  }
  prometheus::Exposer& exposer = *parts_->exposer;
  exposer.RegisterCollectable(parts_->registry);
  exposer.RegisterCollectable(parts_->readings);
  parts_->address = WithPort(address, exposer.GetListeningPorts().at(0));
}

Metrics::~Metrics() = default;

const std::string& Metrics::address() const { return parts_->address; }

void Metrics::CountCall(const std::string& method, const std::string& code,
                        const std::string& reason, double seconds) {
  parts_->calls.Add({{"method", method}, {"code", code}, {"reason", reason}}).Increment();
  parts_->seconds.Add({{"method", method}}, parts_->buckets).Observe(seconds);
}

}  // namespace zermelo::server
