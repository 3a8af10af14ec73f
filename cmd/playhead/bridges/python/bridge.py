"""A Playhead bridge for a tiny engine: a game is a Python file with update(keys) and draw(rectangle).

Put your own engine in place of boot, run and picture. Playhead's docs/bridge.md has every message.
"""

import json
import os
import random
import socket
import sys
import traceback
from typing import Any

Message = dict[str, Any]

WIDTH, HEIGHT = 96, 64
pixels = bytearray(WIDTH * HEIGHT * 3)
game: dict[str, Any] = {}  # its globals


def rectangle(x: int, y: int, width: int, height: int, color: tuple[int, int, int]) -> None:
    left, right = max(x, 0), min(x + width, WIDTH)
    for row in range(max(y, 0), min(y + height, HEIGHT)) if left < right else ():
        pixels[(row * WIDTH + left) * 3 : (row * WIDTH + right) * 3] = bytes(color) * (right - left)


def failure(error: Exception) -> Message:
    calls = [call for call in reversed(traceback.extract_tb(error.__traceback__)) if call.filename != __file__]
    file, line = (calls[0].filename, calls[0].lineno) if calls else (None, None)
    if isinstance(error, SyntaxError):
        file, line = error.filename, error.lineno
    stack = [f"{call.name} ({call.filename}:{call.lineno})" for call in calls]
    return {"message": f"{type(error).__name__}: {error}", "file": file, "line": line, "stack": stack}


def boot(message: Message) -> Message:
    answer: Message = {"can": ["keys", "evaluate"], "play_buttons": ["left", "right"]}
    random.seed(message["seed"])
    try:
        with open(message["path"], "rb") as file:
            exec(compile(file.read(), os.path.basename(message["path"]), "exec"), game)
    except Exception as error:
        answer["error"] = failure(error)
    return answer


def run(message: Message) -> Message:
    frames = 0
    try:
        for span in message["spans"]:
            for _ in range(span["frames"]):
                frames += 1
                game["update"](span["input"].get("keys", []))
                game["draw"](rectangle)
    except Exception as error:
        return {"frames": frames, "error": failure(error)}
    return {"frames": frames}


def picture(_: Message) -> Message:
    return {"width": WIDTH, "height": HEIGHT, "format": "rgb", "bytes": len(pixels)}


def value_of(expression: str) -> Message:
    try:
        value = eval(expression, game)
        plain = json.loads(json.dumps(value, default=lambda other: f"[{type(other).__name__}]"), parse_constant=str)
        return {"value": plain, "holds": bool(value)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}", "malformed": isinstance(error, SyntaxError)}


def evaluate(message: Message) -> Message:
    return {"values": [value_of(expression) for expression in message["expressions"]]}


def serve() -> None:
    handlers = {"boot": boot, "run": run, "picture": picture, "evaluate": evaluate}
    link = socket.create_connection(("127.0.0.1", int(os.environ["PLAYHEAD_PORT"])))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(os.environ["PLAYHEAD_SECRET"].encode() + b"\n")
    for line in link.makefile("rb"):
        message = json.loads(line)
        answer = handlers[message["do"]](message)
        sys.stdout.flush()  # what the game has printed is its log
        link.sendall(json.dumps(answer).encode() + b"\n" + (pixels if "bytes" in answer else b""))


serve()
