// Puts a real server under load, and prints how it fares.
//
//   zermelo_load mixed [SECONDS]   64 clients: small solves, cancelled long ones and bad requests
//   zermelo_load small [SECONDS]   small solves against the health check, and beside long solves

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/synchronization/mutex.h"
#include "tests/benchmarks/load/rig.h"

namespace zermelo::load {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using Step = std::function<void(Client&)>;

// Clients that each take `step` again and again until `end`. Destroying them waits for that.
std::vector<std::jthread> Crowd(const Server& server, int clients, Clock::time_point end,
                                const Step& step) {
  static unsigned seed = 0;
  std::vector<std::jthread> threads;
  threads.reserve(clients);
  for (int i = 0; i < clients; ++i) {
    threads.emplace_back([&server, end, step, own_seed = ++seed] {
      for (Client client(server, own_seed); Clock::now() < end;) step(client);
    });
  }
  return threads;
}

double Mebibytes(const Server& server, const char* name) { return server.Status(name) / 1024; }

void Mixed(seconds time) {
  constexpr int kBudget = 256;  // MiB, which the long solves together would far exceed.
  const Server server({"--memory", fmt::format("{}M", kBudget)});
  fmt::print("Budget {} MiB; resident at the start {:.0f} MiB\n", kBudget,
             Mebibytes(server, "VmRSS"));
  std::atomic<int> small = 0;
  std::atomic<int> bad = 0;
  std::atomic<int> long_ones = 0;
  std::atomic<int> out_of_memory = 0;
  const Step step = [&](Client& client) {
    const int draw = client.Between(0, 99);
    if (draw < 80) {
      client.AskSmall();
      ++small;
    } else if (draw < 98) {
      client.AskBad();
      ++bad;
    } else {
      out_of_memory += client.AskLong(Clock::now() + milliseconds(client.Between(0, 1000))) ? 0 : 1;
      ++long_ones;
    }
  };
  // Memory that is flat is the same after each third.
  for (int third = 1; third <= 3; ++third) {
    Crowd(server, 64, Clock::now() + milliseconds(time) / 3, step);
    std::this_thread::sleep_for(seconds(2));
    fmt::print("After third {}: resident {:.0f} MiB, {} threads\n", third,
               Mebibytes(server, "VmRSS"), server.Status("Threads"));
  }
  fmt::print("Peak resident {:.0f} MiB\n", Mebibytes(server, "VmHWM"));
  fmt::print("{} small solves and {} bad requests, all answered rightly\n", small.load(),
             bad.load());
  fmt::print("{} long solves, of which {} ran out of memory\n", long_ones.load(),
             out_of_memory.load());
}

double Rate(const Server& server, int clients, seconds time, const Step& call) {
  std::atomic<int> calls = 0;
  Crowd(server, clients, Clock::now() + time, [&](Client& client) {
    call(client);
    ++calls;
  });
  return calls / static_cast<double>(time.count());
}

void PrintLatency(const Server& server, int long_solves, seconds time) {
  const auto end = Clock::now() + seconds(1) + time;
  const auto crowd =
      Crowd(server, long_solves, end, [end](Client& client) { client.AskLong(end); });
  std::this_thread::sleep_for(seconds(1));
  const double cpu_before = server.CpuSeconds();
  std::vector<double> waits;
  // The pause leaves the cores to the long solves, so that each call has to win one back.
  for (Client client(server, 0); Clock::now() < end; std::this_thread::sleep_for(milliseconds(5))) {
    const auto start = Clock::now();
    client.AskSmall();
    waits.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(waits);
  fmt::print(
      "{} long solves, {:.2f} cores busy: {} small solves, p50 {:.2f} ms, p99 {:.2f} ms, worst "
      "{:.1f} ms\n",
      long_solves, (server.CpuSeconds() - cpu_before) / static_cast<double>(time.count()),
      waits.size(), waits[waits.size() / 2], waits[waits.size() * 99 / 100], waits.back());
}

void Small(seconds time) {
  const Server server({});
  for (const int clients : {1, 16}) {
    const double health = Rate(server, clients, time, &Client::CheckHealth);
    const double solves = Rate(server, clients, time, &Client::AskSmall);
    fmt::print("{} clients: {:.0f} health checks/s, {:.0f} small solves/s, ratio {:.2f}\n", clients,
               health, solves, solves / health);
  }
  // The second is more than may run at once, so that small solves have to pass the queue.
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  for (const int long_solves : {2 * cores, std::max(16, 2 * cores) + 8})
    PrintLatency(server, long_solves, 2 * time);
}

// The positions are those of random games.
void Table(const std::string& data_dir) {
  const Server server({"--data-dir", data_dir});
  Client client(server, 0);
  std::vector<double> waits;
  for (std::vector<std::string> moves; waits.size() < 5000;) {
    const auto start = Clock::now();
    const bool goes_on = client.AskTable(moves);
    waits.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    if (!goes_on) moves.clear();
    std::string column = std::to_string(client.Between(1, 5));
    while (std::ranges::count(moves, column) == 5) column = std::to_string(client.Between(1, 5));
    moves.push_back(column);
  }
  std::ranges::sort(waits);
  fmt::print("Evaluate: median {:.2f} ms, p99 {:.2f} ms\n", waits[waits.size() / 2],
             waits[waits.size() * 99 / 100]);
}

}  // namespace
}  // namespace zermelo::load

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "table" && argc == 3) {
    zermelo::load::Table(argv[2]);
    return 0;
  }
  int seconds = mode == "mixed" ? 60 : 4;
  if ((mode != "mixed" && mode != "small") || (argc > 2 && !absl::SimpleAtoi(argv[2], &seconds)) ||
      seconds < 1) {
    std::fputs("usage: zermelo_load mixed|small [SECONDS]\n       zermelo_load table DATA_DIR\n",
               stderr);
    return 2;
  }
  (mode == "mixed" ? zermelo::load::Mixed : zermelo::load::Small)(std::chrono::seconds(seconds));
}
