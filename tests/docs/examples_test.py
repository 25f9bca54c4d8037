"""Runs the examples in Markdown pages and compares what they print.

    examples_test.py FOLDER_OF_PROGRAMS [PAGE.md ...]

The default pages are README.md and docs/*.md. Each gets an empty folder of its own, in which its
fenced blocks take effect from top to bottom. A block opts in by the words after its language:

    ```python file=NAME         is saved as NAME, replacing any earlier one (any language will do)
    ```console test             each "$ " line is a command that must succeed and print the lines
                                below it, standard output and error together
    ```console test status=2    the same, but the commands must end with that status

Commands run in bash, so pipes and quotes work; a line that ends in a backslash goes on to the next.
In the expected output, a line of "..." stands for any number of lines, and "..." within a line for
any text on it. Times, counts of visited positions and spaces at the ends of lines are not compared.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECONDS_PER_COMMAND = 120

BLOCK = re.compile(r"^```\w* *(?P<options>.*)\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(
    r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)",
    re.MULTILINE,
)
VARYING = [
    (r"\b(under 1 ms|\d+ min \d+ s|\d+(\.\d+)? m?s)\b", "TIME"),
    (r"Visited [\d,]+ positions? in TIME", "Took TIME"),
    (r'"(seconds|visited)": ?"?[-+.\de]+"?', r'"\1"'),
    (r'"(engine|native)": ?("[^"]*"|true|false)', r'"\1"'),
]


def steady_lines(text: str) -> list[str]:
    """The lines of `text` without what may differ from run to run."""
    for pattern, replacement in VARYING:
        text = re.sub(pattern, replacement, text)
    return [line.rstrip() for line in text.rstrip().splitlines()]


def matches(expected: list[str], printed: list[str]) -> bool:
    pattern = "".join(
        r"(.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in expected
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None


def check(command: str, output: str, status: int, folder: Path) -> str | None:
    """Runs one command, and says what is wrong with it, if anything."""
    run = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=SECONDS_PER_COMMAND,
    )
    if run.returncode != status:
        return f"$ {command}\nended with status {run.returncode}, not {status}:\n{run.stdout}"
    expected, printed = steady_lines(output), steady_lines(run.stdout)
    if matches(expected, printed):
        return None
    difference = difflib.unified_diff(expected, printed, "the page", "printed", lineterm="")
    return "\n".join([f"$ {command}", *difference])


def run_page(page: Path, folder: Path) -> Iterator[tuple[int, str | None]]:
    """Yields, for each command, the line on which its block starts and its fault or None."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        options, body = block["options"], block["body"]
        if saved := re.fullmatch(r"file=([\w.-]+)", options):
            (folder / saved[1]).write_text(body, encoding="utf-8")
        elif test := re.fullmatch(r"test(?: status=(\d+))?", options):
            if not body.startswith("$ "):
                yield line, 'a test must start with "$ "'
            for example in COMMAND.finditer(body):
                yield line, check(example["command"], example["output"], int(test[1] or 0), folder)
        elif options:
            yield line, f'"{options}" is none of file=NAME, test and test status=N'


def main(programs: str, *names: str) -> int:
    os.environ["PATH"] = f"{Path(programs).resolve()}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("ZERMELO_SERVER", None)
    os.environ["ZERMELO_DATA_DIR"] = "data"  # In each page's own folder.
    pages = [Path(name) for name in names] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    passed = failed = 0
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            for line, fault in run_page(page, Path(folder)):
                if fault is None:
                    passed += 1
                else:
                    failed += 1
                    print(f"{page}:{line}: {fault}\n", flush=True)
    print(f"{passed} examples passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
