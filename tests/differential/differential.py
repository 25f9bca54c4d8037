"""Runs generated code and games through both Zermelo and CPython, and fails where they differ."""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, namedtuple
from contextlib import closing
from pathlib import Path

import brute_force
import random_code
import random_games
import reference

FUNCTIONS_PER_SEED = 90
FAILURES_PER_SEED = 6  # Each takes a run of its own.
GAMES_PER_SEED = 3
BAD_INPUT = 2  # The client's exit status.
NO_GAME = "\nclass State:\n    n: int = 0\n\ndef moves(s):\n    return []\n"
LIMITS = ["--memory", "1G", "--timeout", "2m"]
SAMPLES = Path(__file__).parent.parent / "data" / "language"
# Where CPython raises one of these, Zermelo must fail as it runs.
ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    StopIteration,
    TypeError,
    ValueError,
)

Case = namedtuple("Case", "name source text error")
Failure = namedtuple("Failure", "title complaint source")


class Mismatch(Exception):
    pass


def require(holds, complaint):
    if not holds:
        raise Mismatch(complaint)


def plain(value):
    """Numbers become strings, since JSON from proto3 writes them either way."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if key != "reply"}
    return [plain(item) for item in value] if isinstance(value, list) else str(value)


class Server:
    def __init__(self, programs, folder):
        self.program, self.socket = programs / "zermelod", Path(folder, "socket")
        self.address, self.log = f"unix:{self.socket}", Path(folder, "log")
        self.start()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen([self.program, "--listen", self.address], stderr=log)
        while "listening" not in self.log.read_text():
            if self.has_died():
                sys.exit(f"the server did not start: {self.log.read_text()}")

    def has_died(self):
        time.sleep(0.02)
        return self.process.poll() is not None

    def restart_if_dead(self):
        """Returns the last words of a server that has crashed, or else nothing."""
        if not self.has_died():
            return ""
        lines = self.log.read_text(errors="replace").splitlines()
        report = [f"\nthe server died with status {self.process.returncode}"]
        report += [line for line in lines if '"level":"info"' not in line]
        self.socket.unlink(missing_ok=True)
        self.start()
        return "\n".join(report)

    def close(self):
        self.process.terminate()
        self.process.wait()


class Comparison:
    def __init__(self, client, server, path):
        self.client, self.server, self.path, self.counts = client, server, path, Counter()

    def summary(self):
        return ", ".join(f"{n} {what}" for what, n in self.counts.items())

    def load(self, source, **settings):
        self.path.write_text(source, encoding="utf-8")
        return reference.Game(self.path, settings)

    def run(self, verb, *options):
        command = [self.client, verb, self.path, "--server", self.server.address, *LIMITS, *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    def ask(self, verb, *options):
        done = self.run(verb, "--json", *options)
        require(done.returncode == 0, f"{' '.join([verb, *options])} failed: {done.stderr}")
        return plain(json.loads(done.stdout))

    def attempt(self, title, compare, *arguments):
        """Returns the Failure, if the comparison finds one."""
        try:
            compare(*arguments)
        except Mismatch as mismatch:
            source = self.path.read_text(encoding="utf-8")
            return Failure(title, f"{mismatch}{self.server.restart_if_dead()}".strip(), source)
        return None

    def isolate(self, title, compare, cases):
        """Halves a batch that fails, and yields a Failure for each function that fails alone."""
        names = ", ".join(case.name for case in cases)
        if not cases or not (whole := self.attempt(f"{title}, {names}", compare, cases)):
            return
        halves = (cases[: len(cases) // 2], cases[len(cases) // 2 :]) if len(cases) > 1 else ()
        found = (failure for half in halves for failure in self.isolate(title, compare, half))
        yield next(found, whole)
        yield from found

    def write_cases(self, cases, caller):
        source = random_code.with_helpers("\n".join(case.source for case in cases))
        self.path.write_text(source + NO_GAME + caller, encoding="utf-8")

    def write_showing(self, cases):
        calls = ", ".join(f"{case.name}()" for case in cases)
        self.write_cases(cases, f"\ndef show(s):\n    return '\\n'.join([{calls}])\n")

    def compare_texts(self, cases):
        self.write_showing(cases)
        got, wanted = self.ask("solve")["end"], "\n".join(case.text for case in cases)
        require(got == wanted, f"the texts differ\nZermelo: {got}\nCPython: {wanted}")
        self.counts["functions"] += len(cases)

    def compare_scores(self, cases):
        """Native code leaves show to the interpreter, so these texts become a score."""
        text = " + ".join(f"{case.name}()" for case in cases)
        score = f"sum(i * ord(c) for i, c in enumerate({text}, 1))"
        self.write_cases(cases, f"\ndef result(s):\n    if s.n == 0:\n        return {score}\n")
        got, text = self.ask("solve")["score"], "".join(case.text for case in cases)
        wanted = str(sum(i * ord(c) for i, c in enumerate(text, 1)))
        require(got == wanted, f"the score is {got}, not {wanted}\nCPython: {text}")
        self.counts["scored functions"] += len(cases)

    def compare_error(self, case):
        self.write_showing([case])
        done = self.run("solve")
        failed_running = done.returncode == BAD_INPUT and "position: n=0" in done.stderr
        complaint = (
            f"it should fail as it runs: {done.stderr}{done.stdout}\nCPython: {case.error!r}"
        )
        require(failed_running, complaint)
        self.counts["failing functions"] += 1

    def compare_seed(self, seed, themes, scored):
        """Yields each Failure, and None for some comparisons that pass."""
        rng, title = random.Random(seed), f"seed {seed}"
        cases = random_cases(rng, themes)
        passing = [case for case in cases if not case.error]
        yield from self.isolate(title, self.compare_texts, passing)
        yield from self.isolate(f"{title}, scored", self.compare_scores, passing[:scored])
        for case in [case for case in cases if case.error][-FAILURES_PER_SEED:]:
            yield self.attempt(f"{title}, {case.name}", self.compare_error, case)
        for number in range(GAMES_PER_SEED):
            rng = random.Random(f"{seed} {number}")
            yield self.attempt(f"{title}, game {number}", self.compare_game, rng)

    def compare_game(self, rng):
        turn = rng.randrange(2)
        game = self.load(random_games.game(rng), turn=turn)
        first_moves = game.expand(game.start)[1]
        after = [rng.choice(first_moves).label] if first_moves and rng.random() < 0.3 else []
        for verb, flag in [
            ("solve", None),
            ("solve", "--fastest"),
            ("analyze", None),
            ("analyze", "--fastest"),
            ("census", "--values"),
        ]:
            played = [] if verb == "census" else after
            options = [
                f"turn={turn}",
                *[f"--after={move}" for move in played],
                *filter(None, [flag]),
            ]
            got = self.ask(verb, *options)
            wanted = plain(brute_force.answer(game, verb, played, flag == "--fastest"))
            if verb == "solve" and not flag and not game.scored:
                check_line(game, played, got["line"], wanted["winner"])
                wanted = {"winner": wanted["winner"]}
            if verb == "analyze":
                if got["moves"] and not flag:
                    self.compare_start(got["moves"][-1])
                for move, plain_move in zip(got["moves"], wanted["moves"], strict=False):
                    for key in {"state", "symmetric_to", "position"} - plain_move.keys():
                        move.pop(key, None)
            for key, value in wanted.items():
                require(got.get(key) == value, f"{verb} {options}: {key} {got.get(key)} != {value}")
        self.counts["games"] += 1

    def compare_start(self, move):
        """The state after a move must come back unchanged, and be drawn alike."""
        got = self.ask("solve", "--start", json.dumps(move["state"]))
        require(
            (got["start_state"], got["start"]) == (move["state"], move["position"]),
            f"--start {move['state']} gives {got['start_state']}",
        )

    def compare_sample(self, sample):
        self.load(sample.read_text(encoding="utf-8"))
        self.ask("solve")
        self.counts["samples"] += 1

    def compare_samples(self, folder):
        """Their top levels assert what each feature gives."""
        for sample in sorted(folder.glob("*.game")):
            if failure := self.attempt(sample.name, self.compare_sample, sample):
                yield failure._replace(source="")


def random_cases(rng, themes):
    """Runs functions under CPython. The themes take turns, so the first few cover them all."""
    functions = {
        f"{theme}_{i}": random_code.function(rng, f"{theme}_{i}", theme, themes)
        for i, theme in zip(range(FUNCTIONS_PER_SEED), itertools.cycle(themes))
    }
    scope, cases = reference.predefined(), []
    exec(random_code.with_helpers("".join(functions.values())), scope)
    for name, source in functions.items():
        try:
            cases.append(Case(name, source, scope[name](), None))
        except ERRORS as error:
            cases.append(Case(name, source, None, error))
        except RuntimeError:
            pass  # Endless recursion, or a container that changed size while it was looped over.
    return cases


def check_line(game, played, line, winner):
    """With no distance to settle ties, any line will do in which nobody errs."""
    solved = brute_force.solve_graph(brute_force.explore(game, game.start), scored=False)
    for plies in range(len(line) + 1):
        s, totals = game.after(played + line[:plies])
        verdict = brute_force.verdict(game, s, totals, *solved[game.key(s)], fastest=False)
        require(verdict["winner"] == winner, f"move {plies} of {line} is a mistake")
    require(winner == "WINNER_DRAW" or not game.expand(s)[1], f"{line} stops short")


def report_briefly(failures, most):
    """Prints one failure of each kind, and keeps its file. Returns how many there were in all."""
    kinds, folder = Counter(), None
    for failure in failures:
        kind = re.sub(r"\S*test\.game\S*|\d+", "", failure.complaint.splitlines()[0])
        if kind.startswith(("the texts", "the score")):
            kind = failure.title
        kinds[kind] += 1
        if kinds[kind] > 1:
            continue
        lines = [line[:240] for line in failure.complaint.splitlines()[:5]]
        if failure.source:
            folder = folder or tempfile.mkdtemp(prefix="differential-")
            path = Path(folder, f"{len(kinds)}.game")
            path.write_text(failure.source, encoding="utf-8")
            lines.append(str(path))
        print(f"{failure.title[:80]}:", "\n    ".join(lines), flush=True)
        if len(kinds) == most:
            break
    return kinds.total()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add, themes = parser.add_argument, list(random_code.THEMES)
    add("programs", type=Path, help="the folder with zermelo and zermelod")
    add("--first-seed", type=int, default=0)
    add("--seeds", type=int, default=4)
    add("--themes", nargs="+", choices=themes, default=themes, help="what the functions are about")
    add("--scored", type=int, default=len(themes), help="functions per seed that can run natively")
    add("--no-samples", action="store_true", help="skip tests/data/language")
    add("--keep-going", type=int, nargs="?", const=12, metavar="N", help="list N distinct failures")
    return parser.parse_args()


def main():
    args = parse_arguments()
    sys.set_int_max_str_digits(0)
    with tempfile.TemporaryDirectory() as folder, closing(Server(args.programs, folder)) as server:
        comparison = Comparison(args.programs / "zermelo", server, Path(folder, "test.game"))
        runs = [] if args.no_samples else [comparison.compare_samples(SAMPLES)]
        for seed in range(args.first_seed, args.first_seed + args.seeds):
            runs.append(comparison.compare_seed(seed, args.themes, args.scored))
        failures = filter(None, itertools.chain(*runs))
        if not args.keep_going:
            if failure := next(failures, None):
                sys.exit(f"{failure.source}\n{failure.title}: {failure.complaint}")
        elif count := report_briefly(failures, args.keep_going):
            sys.exit(f"{count} failures; agreed on {comparison.summary()}")
    print("agreed on", comparison.summary())


if __name__ == "__main__":
    main()
