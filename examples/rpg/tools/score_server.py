"""Serves the score board on this machine: python3 score_server.py [FILE]. Without a file, scores last until it stops.

GET /scores gives {"scores": [{"name", "coins", "seconds"}, ...]}, best first. POST /scores takes one such score, and
gives the same list.
"""

import argparse
import contextlib
import json
import threading
import unicodedata
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

ADDRESS = ("127.0.0.1", 8642)
# The first three are also in scripts/scores.lua.
MOST_SCORES, LONGEST_NAME, LARGEST_NUMBER, LARGEST_BODY = 50, 48, 999_999, 1024


class Score(NamedTuple):
    name: str
    coins: int
    seconds: int


def parse(data: object) -> Score:
    """Raises ValueError for anything but a score."""
    match data:
        case {"name": str(name), "coins": coins, "seconds": seconds}:
            if not name.strip() or len(name) > LONGEST_NAME:
                raise ValueError(f"a name has 1 to {LONGEST_NAME} characters")
            if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
                raise ValueError("a name is one line of text")
            if any(type(number) is not int or not 0 <= number <= LARGEST_NUMBER for number in (coins, seconds)):
                raise ValueError(f"coins and seconds are whole numbers from 0 to {LARGEST_NUMBER}")
            return Score(name, coins, seconds)
    raise ValueError("a score has a name, coins and seconds")


class Board:
    def __init__(self, path: Path | None) -> None:
        self.path, self.lock = path, threading.Lock()
        self.scores = [parse(data) for data in json.loads(path.read_bytes())] if path and path.exists() else []

    def as_json(self) -> list[dict[str, object]]:
        return [score._asdict() for score in self.scores]

    def add(self, score: Score) -> None:
        """A score that is sent again counts once, since the game retries when a reply is lost."""
        with self.lock:
            ranked = sorted({*self.scores, score}, key=lambda entry: (-entry.coins, entry.seconds, entry.name))
            self.scores = ranked[:MOST_SCORES]
            if self.path:
                draft = self.path.with_name(self.path.name + ".new")
                draft.write_text(json.dumps(self.as_json()), "utf-8")
                draft.replace(self.path)


class Handler(BaseHTTPRequestHandler):
    board: Board
    timeout = 5

    def answer(self, status: HTTPStatus, **fields: object) -> None:
        body = json.dumps(fields).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def read_score(self) -> Score:
        length = int(self.headers.get("Content-Length", 0))
        if not 0 < length <= LARGEST_BODY:
            raise ValueError(f"a body has 1 to {LARGEST_BODY} bytes")
        body = self.rfile.read(length)
        # A web page cannot send this type here without the server's leave.
        if self.headers.get_content_type() != "application/json":
            raise ValueError("a body is application/json")
        return parse(json.loads(body))

    def do_GET(self) -> None:
        if self.path == "/scores":
            self.answer(HTTPStatus.OK, scores=self.board.as_json())
        else:
            self.answer(HTTPStatus.NOT_FOUND, error="there is only /scores")

    def do_POST(self) -> None:
        try:
            if self.path == "/scores":
                self.board.add(self.read_score())
        except (ValueError, RecursionError) as error:
            self.answer(HTTPStatus.BAD_REQUEST, error=str(error))
        else:
            self.do_GET()


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves Emberfall's score board.")
    parser.add_argument("file", nargs="?", type=Path, help="keeps the scores between runs")
    path = parser.parse_args().file
    try:
        Handler.board = Board(path)
    except (OSError, TypeError, ValueError) as error:
        parser.error(f"cannot read {path}: {error}")
    with ThreadingHTTPServer(ADDRESS, Handler) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving http://localhost:{ADDRESS[1]}/scores", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
