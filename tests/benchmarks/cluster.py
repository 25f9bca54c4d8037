"""Times sweeps on a broker, a server and one-thread workers against one thread of a local run.

It prints Markdown tables, and exits with status 1 if any answer differs from the local one.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parents[2] / "build" / "bin"
BROKER = shutil.which("nats-server") or "/usr/sbin/nats-server"

SWEEPS = [
    "binary-primes zeros=560..759 --print score",
    "hundred target=1..1000000 --sum score",
    "wythoff a=0..299 b=0..299 --where winner==SECOND",
]
# Each cell is a piece, and costs next to nothing.
TINY_PIECES = "hundred target=1..32"
TINY_JOBS = 60


@dataclass(frozen=True)
class Started:
    pid: int
    log: Path

    def word_after(self, text: str) -> str:
        while text not in (said := self.log.read_text()):
            if Path(f"/proc/{self.pid}/stat").read_text().split()[2] == "Z":
                sys.exit(said)
            time.sleep(0.01)
        return said.split(text)[1].split()[0]

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def start(log: Path, *command: str | Path) -> Iterator[Started]:
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            yield Started(process.pid, log)
        finally:
            process.kill()


def client(*words: str) -> str:
    command = [str(PROGRAMS / "zermelo"), *words]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@dataclass(frozen=True)
class Cluster:
    broker: Started
    server: Started

    def ask(self, *words: str) -> str:
        return client(*words, "--server", self.server.word_after("listening on "))

    def submit(self, sweep: str) -> str:
        return self.ask("sweep", *sweep.split(), "--detach").strip()

    def pieces(self) -> int:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.server.word_after("metrics at ")) as page:
            return int(page.read().split(b'{event="solved"}')[1].split()[0])


@contextlib.contextmanager
def cluster_of(workers: int) -> Iterator[Cluster]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def run(name: str, *command: str | Path) -> Started:
            return stack.enter_context(start(folder / f"{name}.log", *command))

        broker = run("broker", BROKER, "-js", "-sd", folder, "-a", "127.0.0.1", "-p", "-1")
        daemon = (PROGRAMS / "zermelod", "--nats", broker.word_after("client connections on "))
        listening = ("--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0")
        server = run("server", *daemon, *listening, "--data-dir", folder / "data")
        server.word_after("metrics at ")
        for number in range(workers):
            run(f"worker{number}", *daemon, "--worker", "--threads", "1").word_after("working for ")
        yield Cluster(broker, server)


def steady(output: str) -> list[object]:
    """The JSON lines without their costs, which vary."""
    lines = [json.loads(line) for line in output.splitlines()]
    varying = ("seconds", "visited", "engine", "native")
    return [{k: v for k, v in line.items() if k not in varying} for line in lines]


def time_round(sweep: str) -> list[float]:
    """The seconds taken locally, and by a job with one worker and with two."""
    began = time.perf_counter()
    local = client("sweep", *sweep.split(), "--threads", "1", "--json")
    seconds = [time.perf_counter() - began]
    for workers in (1, 2):
        with cluster_of(workers) as cluster:
            began = time.perf_counter()
            spread = cluster.ask("jobs", "watch", cluster.submit(sweep), "--json")
            seconds.append(time.perf_counter() - began)
        if steady(spread) != steady(local):
            sys.exit(f"sweep {sweep} gives another answer on {workers} workers")
    return seconds


def print_sweeps(runs: int) -> None:
    print("| Sweep | Local | One worker | Two workers | One / local | One / two |")
    print("|---|--:|--:|--:|--:|--:|")
    for sweep in SWEEPS:
        rounds = [time_round(sweep) for _ in range(runs)]
        local, one, two = (statistics.median(column) for column in zip(*rounds, strict=True))
        times = f"{local:.3g} s | {one:.3g} s | {two:.3g} s"
        print(f"| `{sweep}` | {times} | {one / local:.2f} | {one / two:.2f} |", flush=True)


def print_pieces() -> None:
    print("| Workers | Pieces a second | Time a piece | Server's CPU a piece | Broker's |")
    print("|--:|--:|--:|--:|--:|")
    for workers in (1, 8):
        with cluster_of(workers) as cluster:
            began = time.perf_counter()
            for job in [cluster.submit(TINY_PIECES) for _ in range(TINY_JOBS)][-8:]:
                cluster.ask("jobs", "watch", job)
            seconds = time.perf_counter() - began
            pieces = cluster.pieces()
            costs = (seconds, cluster.server.cpu_seconds(), cluster.broker.cpu_seconds())
        each = " | ".join(f"{1000 * cost / pieces:.2f} ms" for cost in costs)
        print(f"| {workers} | {pieces / seconds:.0f} | {each} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many")
    runs = parser.parse_args().runs
    os.environ.pop("ZERMELO_SERVER", None)
    print_sweeps(runs)
    print()
    print_pieces()


if __name__ == "__main__":
    main()
