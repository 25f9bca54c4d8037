#include "tests/cluster/fixture.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <fstream>
#include <stdexcept>

namespace zermelo::e2e {
namespace {

// The broker can listen on it too, since this socket never does.
std::string ReservePort(int socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  sockaddr_in name = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(name);
  if (bind(socket, reinterpret_cast<sockaddr*>(&name), size) != 0 ||
      getsockname(socket, reinterpret_cast<sockaddr*>(&name), &size) != 0) {
    throw std::runtime_error("cannot reserve a port");
  }
  return "127.0.0.1:" + std::to_string(ntohs(name.sin_port));
}

}  // namespace

std::string AwaitLine(const Process& process, const std::string& text) {
  const Deadline deadline;
  std::string passed;
  for (std::string line; !(line = process.ReadErr()).empty(); passed += '\n' + line) {
    if (line.find(text) != std::string::npos) return line;
    deadline.Check();
  }
  throw std::runtime_error("it never said \"" + text + "\":" + passed);
}

Cluster::Cluster()
    : folder(testing::TempDir() + "zermelo-cluster-" + std::to_string(getpid())),
      reservation(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      broker_address(ReservePort(reservation)) {
  create_directories(folder);
}

Cluster::~Cluster() {
  workers.clear();
  server.reset();
  broker.reset();
  close(reservation);
  remove_all(folder);
}

std::string Cluster::Write(const std::string& name, const std::string& text) const {
  std::ofstream(In(name)) << text;
  return In(name);
}

void Cluster::StartBroker(const std::string& settings) {
  const std::string file =
      Write("broker.conf", "listen: \"" + broker_address + "\"\njetstream {store_dir: \"" +
                               In("broker") + "\"}\n" + settings);
  broker.emplace(ZERMELO_NATS_SERVER, Words{"--config", file});
  AwaitLine(*broker, "Server is ready");
}

void Cluster::StartServer(const Words& flags) {
  server.emplace(kServer,
                 Words{"--nats", url, "--listen", address, "--data-dir", In("data"),
                       "--metrics-listen", "127.0.0.1:0"} +
                     login + flags,
                 // A loaded machine may keep a worker silent for this long, time after time.
                 Words{"ZERMELOD_NATS_ACK_WAIT=1s", "ZERMELOD_MAX_PIECE_ATTEMPTS=100"});
  address = LastWord(AwaitLine(*server, "listening on"));
  metrics_url = LastWord(AwaitLine(*server, "metrics at"));
}

Process& Cluster::StartWorker(const Words& flags) {
  workers.emplace_back(kServer, Words{"--worker", "--nats", url} + login + flags,
                       Words{"ZERMELOD_THREADS=1"});
  AwaitLine(workers.back(), "working for");
  return workers.back();
}

void Cluster::StartAll(const Words& server_flags) {
  StartBroker();
  StartServer(server_flags);
  StartWorker();
  StartWorker();
}

Finished Cluster::Ask(const Words& command) const {
  return RunClient(command + Words{"--server", address});
}

std::string Cluster::Submit(const Words& query) const {
  const Finished run = Ask(query + Words{"--detach"});
  if (run.status != 0) throw std::runtime_error(run.err);
  return run.out.substr(0, run.out.find('\n'));
}

void Cluster::AwaitJob(const std::string& id, const std::string& text) const {
  Await([&] { return Show(id).find(text) != std::string::npos; });
}

void Cluster::ExpectLocalAnswer(const std::string& id, const Words& query) const {
  const Finished local = RunClient(query + Words{"--json"});
  const Finished watched = Ask({"jobs", "watch", id, "--json"});
  EXPECT_NE(local.out, "") << local.err;
  EXPECT_EQ(watched.status, local.status);
  EXPECT_EQ(watched.err, local.err);
  EXPECT_EQ(Steady(watched.out), Steady(local.out));
}

int Cluster::Reading(const std::string& name) const {
  const std::string page = Scrape(metrics_url);
  const size_t start = page.find('\n' + name + ' ');
  if (start == std::string::npos) throw std::runtime_error("there is no metric " + name);
  return std::stoi(page.substr(start + name.size() + 2));
}

int Cluster::Pieces(const std::string& event) const {
  return Reading("zermelo_pieces_total{event=\"" + event + "\"}");
}

}  // namespace zermelo::e2e
