"""Kills a server with SIGKILL at random moments while jobs are submitted, run and watched.

Every acknowledged job must survive, and print what a private server prints for the same query.
"""

import argparse
import functools
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

SECONDS_PER_COMMAND = 240

# The slow ones come first in a round, so that the kill finds one under way.
SLOW = [
    "sweep binary-primes zeros=1..260 --print score",
    "sweep binary-primes zeros=1..260 --sum score",
    "sweep hundred target=1..40000",
    "sweep can-i-win pool=18..21 target=1..200 --where winner==SECOND",
    "lines hundred --limit 20000",
]
QUICK = [
    "solve binary-primes zeros=60",
    "analyze can-i-win pool=16 target=90",
    "census tic-tac-toe",
    "sweep kayles n=0..200 --print grundy",
]

Line = dict[str, Any]


def steady(output: str) -> list[Line]:
    """The JSON lines without their costs, which vary."""
    lines = [json.loads(line) for line in output.splitlines()]
    varying = ("seconds", "visited", "engine", "native")
    return [{k: v for k, v in line.items() if k not in varying} for line in lines]


class Trial:
    def __init__(self, programs: Path, folder: Path, seed: int) -> None:
        self.programs = programs
        self.folder = folder
        self.chance = random.Random(seed)
        self.address = f"unix:{folder}/socket"
        self.acknowledged: dict[str, str] = {}  # The query of each job.
        self.unanswered: list[tuple[str, str]] = []  # Keys and queries, to be sent again.
        self.sent = 0
        self.watchers: list[tuple[str, subprocess.Popen[bytes], Path]] = []

    def client(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.programs / "zermelo"), *words]
        return subprocess.run(
            command, capture_output=True, text=True, check=False, timeout=SECONDS_PER_COMMAND
        )

    def ask(self, *words: str) -> subprocess.CompletedProcess[str]:
        return self.client(*words, "--server", self.address)

    def start_server(self) -> subprocess.Popen[str]:
        # These deaths are no job's fault, so none is to be given up for them.
        flags = ["--listen", self.address, "--log-level", "error", "--max-job-crashes", "1000"]
        command = [str(self.programs / "zermelod"), "--data-dir", f"{self.folder}/data", *flags]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert server.stderr is not None
        if "listening on" not in (line := server.stderr.readline()):
            sys.exit(f"the server did not start: {line}")
        return server

    def submit(self, key: str, query: str) -> str | None:
        run = self.ask(*query.split(), "--detach", "--idempotency-key", key)
        if run.returncode != 0:
            self.unanswered.append((key, query))
            return None
        self.acknowledged[run.stdout.strip()] = query
        return run.stdout.strip()

    def submit_new(self, queries: list[str]) -> str | None:
        self.sent += 1
        return self.submit(f"key-{self.sent}", self.chance.choice(queries))

    def submit_again(self) -> None:
        waiting, self.unanswered = self.unanswered, []
        for key, query in waiting:
            self.submit(key, query)

    def watch_through_kills(self, job: str) -> None:
        """Returns once the watcher has reached the server, and so will reconnect."""
        output = self.folder / f"{job}.out"
        notices = self.folder / f"{job}.err"
        words = ["jobs", "watch", job, "--json", "--progress", "always", "--server", self.address]
        with output.open("wb") as out, notices.open("wb") as err:
            watcher = subprocess.Popen([self.programs / "zermelo", *words], stdout=out, stderr=err)
        self.watchers.append((job, watcher, output))
        while watcher.poll() is None and notices.stat().st_size == 0:
            time.sleep(0.002)

    def one_round(self) -> None:
        with self.start_server() as server:
            killer = threading.Timer(self.chance.uniform(0, 0.6), server.kill)
            try:
                self.submit_again()
                if job := self.submit_new(SLOW):
                    self.watch_through_kills(job)
            finally:
                killer.start()
            while self.submit_new(QUICK):
                pass
            killer.join()

    def check(self) -> list[Line]:
        """Exits unless every job is there once, and right. Gives the jobs."""

        @functools.cache
        def expected(query: str) -> list[Line]:
            return steady(self.client(*query.split(), "--json").stdout)

        def compare(job: str, status: int, output: str) -> None:
            if status != 0 or steady(output) != expected(self.acknowledged[job]):
                sys.exit(f"job {job}, {self.acknowledged[job]}, is lost or wrong")

        self.submit_again()
        for job, watcher, output in self.watchers:
            compare(job, watcher.wait(SECONDS_PER_COMMAND), output.read_text())
        with ThreadPoolExecutor(2) as pool:
            runs = pool.map(lambda job: self.ask("jobs", "watch", job, "--json"), self.acknowledged)
            for job, run in zip(self.acknowledged, runs, strict=True):
                compare(job, run.returncode, run.stdout)
        jobs = steady(self.ask("jobs", "list", "--json").stdout)
        if not len(jobs) == len(self.acknowledged) == self.sent:
            sys.exit(f"{self.sent} keys were sent, but there are {len(jobs)} jobs")
        return jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of zermelo and zermelod")
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("ZERMELO")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments.programs, Path(folder), arguments.seed)
        try:
            for _ in range(arguments.rounds):
                trial.one_round()
            with trial.start_server() as server:
                try:
                    jobs = trial.check()
                finally:
                    server.kill()
        finally:
            for _, watcher, _ in trial.watchers:
                watcher.kill()
        broken = sum("reconnecting" in path.read_text() for path in Path(folder).glob("*.err"))
    cut = [job for job in jobs if job["starts"] > 1]
    sweeps = sum(job["summary"].startswith("sweep") for job in cut)
    print(f"{arguments.rounds} kills; {len(jobs)} jobs acknowledged, none lost, doubled or wrong")
    print(f"{len(cut)} were cut off while running, {sweeps} of them sweeps")
    print(f"{broken} of {len(trial.watchers)} watchers reconnected, and printed every row once")


if __name__ == "__main__":
    main()
