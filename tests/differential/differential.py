"""Runs generated code and games through both Zermelo and CPython, and fails where they differ."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import brute_force
import random_code
import random_games
import reference

FUNCTIONS_PER_SEED = 100
SCORED_PER_SEED = 4
FAILURES_PER_SEED = 4  # Each takes a run of its own.
GAMES_PER_SEED = 3
BAD_INPUT = 2  # The client's exit status.
NO_GAME = "\nclass State:\n    n: int = 0\n\ndef moves(s):\n    return []\n"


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


class Comparison:
    def __init__(self, client, address, path):
        self.client, self.address, self.path, self.counts = client, address, path, Counter()

    def load(self, source, **settings):
        self.path.write_text(source, encoding="utf-8")
        return reference.Game(self.path, settings)

    def run(self, verb, *options):
        command = [self.client, verb, self.path, "--server", self.address, *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    def ask(self, verb, *options):
        done = self.run(verb, "--json", *options)
        require(done.returncode == 0, f"{verb} {options} failed: {done.stderr}")
        return plain(json.loads(done.stdout))

    def load_showing(self, functions):
        shown = "".join(f"        {name}(),\n" for name in functions)
        show = f"\ndef show(s):\n    return '\\n'.join([\n{shown}    ])\n"
        return self.load(random_code.HELPERS + "".join(functions.values()) + NO_GAME + show)

    def compare_code(self, rng):
        names = [f"case{i}" for i in range(FUNCTIONS_PER_SEED)]
        functions = {name: random_code.function(rng, name) for name in names}
        rules = self.load_showing(functions).rules
        expected, failing = {}, []
        for name in names:
            try:
                expected[name] = rules[name]()
            except (ArithmeticError, IndexError, ValueError):
                failing.append(name)
        self.load_showing({name: functions[name] for name in expected})
        lines = self.ask("solve")["end"].split("\n")
        for (name, wanted), line in zip(expected.items(), lines, strict=True):
            require(line == wanted, f"{name} gives {line}, not {wanted}")
            self.counts["functions"] += 1
        self.compare_scoring({name: functions[name] for name in list(expected)[:SCORED_PER_SEED]})
        for name in failing[:FAILURES_PER_SEED]:
            self.load_showing({name: functions[name]})
            done = self.run("solve")
            failed_running = done.returncode == BAD_INPUT and "position: n=0" in done.stderr
            require(failed_running, f"{name} should fail as it runs: {done.stdout}{done.stderr}")
            self.counts["failing functions"] += 1

    def compare_scoring(self, functions):
        """Native code leaves show to the interpreter, so these texts become a score."""
        text = " + ".join(f"{name}()" for name in functions)
        score = f"sum(i * ord(c) for i, c in enumerate({text}, 1))"
        result = f"\ndef result(s):\n    if s.n == 0:\n        return {score}\n"
        game = self.load(random_code.HELPERS + "".join(functions.values()) + NO_GAME + result)
        got, wanted = self.ask("solve")["score"], str(game.rules["result"](game.start))
        require(got == wanted, f"the score is {got}, not {wanted}")
        self.counts["scores"] += 1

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
            for key, value in wanted.items():
                require(got.get(key) == value, f"{verb} {options}: {key} {got.get(key)} != {value}")
        self.counts["games"] += 1

    def compare_samples(self, folder):
        """Their top levels assert what each feature gives."""
        for sample in sorted(folder.glob("*.game")):
            self.load(sample.read_text(encoding="utf-8"))
            self.ask("solve")
            self.counts["samples"] += 1


def check_line(game, played, line, winner):
    """With no distance to settle ties, any line will do in which nobody errs."""
    solved = brute_force.solve_graph(brute_force.explore(game, game.start), scored=False)
    for plies in range(len(line) + 1):
        s, totals = game.after(played + line[:plies])
        verdict = brute_force.verdict(game, s, totals, *solved[game.key(s)], fastest=False)
        require(verdict["winner"] == winner, f"move {plies} of {line} is a mistake")
    require(winner == "WINNER_DRAW" or not game.expand(s)[1], f"{line} stops short")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with zermelo and zermelod")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=12)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        address = f"unix:{folder}/socket"
        command = [args.programs / "zermelod", "--listen", address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            comparison = Comparison(args.programs / "zermelo", address, Path(folder, "test.game"))
            seed = None
            try:
                require("listening" in server.stderr.readline(), "the server did not start")
                comparison.compare_samples(Path(__file__).parent.parent / "data" / "language")
                for seed in range(args.first_seed, args.first_seed + args.seeds):
                    rng = random.Random(seed)
                    comparison.compare_code(rng)
                    for _ in range(GAMES_PER_SEED):
                        comparison.compare_game(rng)
            except Mismatch as mismatch:
                sys.exit(f"{comparison.path.read_text(encoding='utf-8')}\nseed {seed}: {mismatch}")
            finally:
                server.terminate()
    print("agreed on", ", ".join(f"{n} {what}" for what, n in comparison.counts.items()))


if __name__ == "__main__":
    main()
