"""Usage: serving_test.py PROGRAMS [TEST...]

What `zermelo explore` answers and refuses, with no browser.
"""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from browser import LIMITS, exploring

PROGRAMS = Path(sys.argv.pop(1))


def ask(address, path=None, body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)
    connection.request("GET" if body is None else "POST", path or parts.path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.headers, response.read().decode()


def call(address, name, request):
    return json.loads(ask(address + name, body=json.dumps(request))[2].splitlines()[-1])


class Serving(unittest.TestCase):
    def test_only_the_secret_address_on_loopback_is_answered(self):
        with exploring(PROGRAMS, "hundred") as address, exploring(PROGRAMS, "hundred") as other:
            self.assertRegex(address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
            parts = urlsplit(address)
            listening = [
                line.split()[1]
                for line in Path("/proc/net/tcp").read_text().splitlines()
                if line.split()[3] == "0A"
            ]
            self.assertEqual(
                [at for at in listening if at.endswith(f":{parts.port:04X}")],
                [f"0100007F:{parts.port:04X}"],
            )
            status, headers, _ = ask(address)
            self.assertEqual(status, 200)
            self.assertRegex(
                headers["Content-Security-Policy"],
                r"^default-src 'none'; script-src 'sha256-[^ ]*';",
            )
            self.assertEqual(ask(address[:-1])[1]["Location"], parts.path)
            self.assertEqual(ask(address, Host=f"localhost:{parts.port}")[0], 200)
            self.assertEqual(
                ask(address + "session", body="", Origin=f"http://{parts.netloc}")[0], 200
            )
            for path in ("/", "/session", urlsplit(other).path, parts.path[:-2] + "/"):
                self.assertEqual(
                    (ask(address, path)[0], ask(address, path, "")[0]), (403, 403), path
                )
            for headers in (
                {"Host": f"example.test:{parts.port}"},
                {"Origin": "http://example.test"},
                {"Origin": "null"},
            ):
                self.assertEqual(
                    (ask(address, **headers)[0], ask(address + "session", body="", **headers)[0]),
                    (403, 403),
                    headers,
                )

    def test_the_page_cannot_choose_the_game_or_the_verb(self):
        with exploring(PROGRAMS, "hundred") as address:
            answer = call(address, "run", {"game": {"name": "nim"}, "look": {}})
            self.assertEqual(answer["result"]["subject"]["start"], "total=0")
            self.assertIn(
                "may only look", call(address, "run", {"build_table": {}})["error"]["message"]
            )
            self.assertIn("not a Query", call(address, "run", {"nonsense": 1})["error"]["message"])

    def test_the_browser_is_given_an_address_that_works_once(self):
        with tempfile.TemporaryDirectory() as folder:
            opened, program = Path(folder, "opened"), Path(folder, "xdg-open")
            os.mkfifo(opened)
            program.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
            program.chmod(0o700)
            with exploring(PROGRAMS, "hundred", env={**os.environ, "PATH": folder}) as address:
                once = opened.read_text().strip()
                self.assertEqual(ask(once)[1]["Location"], urlsplit(address).path)
                self.assertEqual(ask(once)[0], 403)

    def test_a_named_server_and_a_fixed_port(self):
        command = [PROGRAMS / "zermelod", "--listen", "127.0.0.1:0", "--log-level", "off"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                named = ("hundred", "--server", server.stderr.readline().split()[-1])
                with exploring(PROGRAMS, *named) as address:
                    port = str(urlsplit(address).port)
                    self.assertIn("the port is in use", self.refusal("hundred", "--port", port))
                with exploring(PROGRAMS, *named, "--port", port) as address:
                    self.assertIn(f":{port}/", address)
                    self.assertEqual(
                        call(address, "run", {"evaluate": {}})["result"]["evaluate"]["best_move"],
                        "1",
                    )
                    server.kill()
                    server.wait()
                    self.assertIn(
                        "cannot reach the server",
                        call(address, "run", {"look": {}})["error"]["message"],
                    )
            finally:
                server.kill()

    def test_refusals(self):
        self.assertIn("did you mean", self.refusal("hundrd"))
        self.assertIn("not a legal move", self.refusal("hundred", "--after", "11"))
        self.assertIn("ends in .html", self.refusal("hundred", "--html", "my.game"))
        with tempfile.TemporaryDirectory() as folder:
            self.assertIn(
                "cannot write the page", self.refusal("hundred", "--html", f"{folder}/no/a.html")
            )
            too_large = ("hundred", "pool=1000", "target=200000", "--html", f"{folder}/a.html")
            self.assertIn("begin later in the game with --after", self.refusal(*too_large))
            self.assertEqual(os.listdir(folder), [])

    def refusal(self, *words):
        command = [PROGRAMS / "zermelo", "explore", *words, "--no-open", *LIMITS]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        self.assertEqual((ended.returncode, ended.stdout), (2, ""))
        return ended.stderr


if __name__ == "__main__":
    unittest.main()
