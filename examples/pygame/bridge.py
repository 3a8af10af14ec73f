"""A Playhead bridge for unmodified pygame games. The game keeps its loop, and is served from inside display.flip()."""

import datetime
import json
import math
import os
import random
import socket
import sys
import time
import traceback
import types
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pygame

Message = dict[str, Any]

# SDL's names for the web's key codes, where taking off the prefix is not enough.
KEY_NAMES = dict(
    Enter="RETURN", Equal="EQUALS", BracketLeft="LEFTBRACKET", BracketRight="RIGHTBRACKET", NumpadEnter="KP_ENTER",
    ShiftLeft="LSHIFT", ShiftRight="RSHIFT", ControlLeft="LCTRL", ControlRight="RCTRL", AltLeft="LALT", AltRight="RALT",
    MetaLeft="LMETA", MetaRight="RMETA", NumpadAdd="KP_PLUS", NumpadSubtract="KP_MINUS", NumpadDecimal="KP_PERIOD")
MOUSE_BUTTONS = {1: 1, 4: 2, 2: 3}  # from Playhead's bit to pygame's number
LISTS: Any = (list, tuple, pygame.Rect, pygame.math.Vector2, pygame.sprite.AbstractGroup)

link = socket.create_connection(("127.0.0.1", int(os.environ["PLAYHEAD_PORT"])))
link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
link.sendall(os.environ["PLAYHEAD_SECRET"].encode() + b"\n")
lines = link.makefile("rb")
boot: Message = json.loads(lines.readline())
game = types.ModuleType("__main__")
status: Message = {"can": ["keys", "text", "mouse", "evaluate", "variables"],
                   "play_buttons": ["left", "right", "up", "down", "space"]}
shown = pygame.surface.Surface((320, 240), depth=32)
calls: list[types.FrameType] = []  # outermost first; most games keep their state in the locals of main()
now, frame_start, frame_ms, idle_calls = 0.0, 0.0, 1000 / 60, 0
timers: dict[int, tuple[float, int, int, Any]] = {}  # when due, period, loops left, event
held: Message = {"keys": [], "mod": 0, "pos": (0, 0), "rel": (0, 0), "buttons": 0}
sounds: list[str] = []


def plain(value: Any, depth: int) -> Any:
    if isinstance(value, str):  # these folders have new names in each process
        return value.replace(boot["folder"], ".").replace(boot["saves"], "[saves]")
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if depth > 0 and isinstance(value, LISTS):
        return [plain(item, depth - 1) for item in value]
    if depth > 0 and not callable(value) and (isinstance(value, dict) or hasattr(value, "__dict__")):
        members = value if isinstance(value, dict) else vars(value)
        return {str(plain(key, 1)): plain(item, depth - 1) for key, item in members.items()}
    return f"[{type(value).__name__}]"


def scope() -> Message:
    return vars(game) | {name: value for call in calls for name, value in call.f_locals.items()}


def value_of(expression: str, depth: int) -> Message:
    state = random.getstate()  # an expression must not use up the game's random numbers
    try:
        value = eval(expression, scope())
        return {"value": plain(value, depth), "holds": bool(value)}
    except (Exception, SystemExit) as error:
        return {"error": f"{type(error).__name__}: {error}", "malformed": isinstance(error, SyntaxError)}
    finally:
        random.setstate(state)


def send(answer: Message, data: bytes = b"") -> None:
    sys.stdout.flush()  # what the game has printed is its log
    link.sendall(json.dumps(answer).encode() + b"\n" + data)


def serve() -> Iterator[Message]:
    """Answers messages, and yields each frame's input. The game runs only between two turns of this generator."""
    send(status | {"fps": round(1000 / frame_ms)})
    del status["can"], status["play_buttons"]
    for message in map(json.loads, lines):
        depth = message.get("depth", 0)
        if message["do"] == "run":
            frames = 0
            for span in (span for span in message.get("spans", []) for _ in range(span["frames"])):
                frames += 1
                yield span.get("input", {})
                if status:
                    break
            send(status | {"frames": frames, "lists": {"sounds": sounds}})
            sounds.clear()
        elif message["do"] == "picture":
            data: Any = pygame.image.tostring(shown, "RGB")
            send({"width": shown.get_width(), "height": shown.get_height(), "format": "rgb", "bytes": len(data)}, data)
        elif message["do"] == "evaluate":
            send({"values": [value_of(expression, depth) for expression in message["expressions"]]})
        elif message["do"] == "variables":
            own = {name: value for name, value in scope().items() if not name.startswith("__") and not callable(value)
                   and not isinstance(value, types.ModuleType) and not (name.isupper() and hasattr(pygame, name))}
            send({"variables": plain(own, depth + 1)})
    os._exit(0)  # the game could catch a SystemExit


def post(kind: int, **members: Any) -> None:
    if pygame.display.get_init():
        pygame.event.post(pygame.event.Event(kind, members))


def key_of(code: str) -> int:
    name = KEY_NAMES.get(code) or code.removeprefix("Key").removeprefix("Digit").removeprefix("Arrow")
    name = name.lower() if len(name) == 1 else name.replace("Numpad", "KP_").upper()
    return int(getattr(pygame, "K_" + name))


def press(wanted: Message) -> None:
    keys, mouse = [key_of(code) for code in wanted.get("keys", [])], wanted.get("mouse", {})
    mod = sum(getattr(pygame, "KMOD_" + side + name) for side in "LR" for name in ("SHIFT", "CTRL", "ALT", "META")
              if getattr(pygame, "K_" + side + name) in keys)
    for kind, these, those in (pygame.KEYUP, held["keys"], keys), (pygame.KEYDOWN, keys, held["keys"]):
        for key in (key for key in these if key not in those):
            letter = chr(key) if key < 128 else ""
            post(kind, key=key, mod=mod, scancode=0, unicode=letter.upper() if mod & pygame.KMOD_SHIFT else letter)
    for letter in wanted.get("text", ""):  # older games read what is typed from KEYDOWN
        post(pygame.KEYDOWN, key=ord(letter.lower()[0]), mod=mod, scancode=0, unicode=letter)
        post(pygame.TEXTINPUT, text=letter)
        post(pygame.KEYUP, key=ord(letter.lower()[0]), mod=mod, scancode=0, unicode=letter)
    pos = (int(mouse.get("x", held["pos"][0])), int(mouse.get("y", held["pos"][1])))
    rel, buttons = (pos[0] - held["pos"][0], pos[1] - held["pos"][1]), mouse.get("buttons", 0)
    if any(rel):
        post(pygame.MOUSEMOTION, pos=pos, rel=rel, buttons=tuple(bool(held["buttons"] & bit) for bit in MOUSE_BUTTONS))
    for bit, button in MOUSE_BUTTONS.items():
        if (buttons ^ held["buttons"]) & bit:
            post(pygame.MOUSEBUTTONDOWN if buttons & bit else pygame.MOUSEBUTTONUP, pos=pos, button=button)
    if mouse.get("wheel"):
        post(pygame.MOUSEWHEEL, x=0, y=int(mouse["wheel"]), flipped=False)
    held.update(keys=keys, mod=mod, pos=pos, rel=rel, buttons=buttons)


def is_games(file: str) -> bool:
    return file.startswith(os.path.join(boot["folder"], ""))


def end_frame(*_: Any, show: bool = True) -> None:
    global shown, now, frame_start, idle_calls
    if show and pygame.display.get_surface():
        shown = pygame.display.get_surface().copy()  # the game may draw on, or quit, before a picture is asked for
    calls[:] = [call for call, _ in traceback.walk_stack(sys._getframe()) if is_games(call.f_code.co_filename)][::-1]
    wanted = next(inputs)
    now = frame_start = max(now, frame_start + frame_ms)
    idle_calls = 0
    press(wanted)
    for kind, (due, period, loops, event) in list(timers.items()):
        while due <= now and kind in timers:
            post(kind, **getattr(event, "dict", {}))
            due, loops = due + period, loops - 1
            timers[kind] = due, period, loops, event
            if loops == 0:
                del timers[kind]


def idle(result: Any) -> Any:
    """Ends a frame in a loop that waits without drawing, such as a pause screen, which would get no input otherwise."""
    global idle_calls
    idle_calls += 1
    if idle_calls > 200:
        end_frame(show=False)
    return result


def wait(ms: float) -> int:
    global now
    now += ms
    return int(idle(ms))


def wait_for_event(timeout: int = 0) -> Any:
    start = now
    while (event := pygame.event.poll()).type == pygame.NOEVENT and not 0 < timeout <= now - start:
        end_frame(show=False)
    return event


def set_timer(event: Any, millis: int, loops: int = 0) -> None:
    kind = getattr(event, "type", event)
    timers.pop(kind, None)
    if millis > 0:
        timers[kind] = now + millis, millis, loops, event


class Clock:
    def __init__(self) -> None:
        self.last, self.passed = int(now), 0

    def tick(self, framerate: float = 0) -> int:
        global frame_ms
        frame_ms = 1000 / framerate if framerate > 0 else frame_ms
        self.last, self.passed = int(now), int(now) - self.last or round(frame_ms)  # games divide by it
        return int(idle(self.passed))

    def get_time(self) -> int:
        return self.passed

    def get_fps(self) -> float:
        return 1000 / frame_ms

    tick_busy_loop, get_rawtime = tick, get_time


class Calendar(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Any:
        return cls.fromtimestamp(time.time(), tz)


class Channel:
    """Plays nothing and is never busy, as the mixer's thread would end a sound by the real clock."""

    def __init__(self, *_: Any) -> None:
        pass

    def play(self, sound: Any, *_: Any, **__: Any) -> None:
        sound.play()

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: 0


class Sound(pygame.mixer.Sound):
    def __init__(self, *args: Any, **named: Any) -> None:
        super().__init__(*args, **named)
        self.file = os.path.basename(args[0]) if args and isinstance(args[0], (str, os.PathLike)) else "sound"

    def play(self, *_: Any, **__: Any) -> Any:
        sounds.append(self.file)
        return Channel()


def replace(owner: Any, **members: Any) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


def take_over() -> None:
    get, poll, pump, seed = pygame.event.get, pygame.event.poll, pygame.event.pump, random.Random.seed
    replace(pygame.display, flip=end_frame, update=end_frame)
    replace(pygame.event, get=lambda *args, **named: idle(get)(*args, **named), poll=lambda: idle(poll)(),
            pump=lambda: idle(pump)(), wait=wait_for_event)
    replace(pygame.key, get_pressed=lambda: defaultdict(bool, dict.fromkeys(held["keys"], True)),
            get_mods=lambda: held["mod"], get_focused=lambda: True)
    replace(pygame.mouse, get_pos=lambda: held["pos"], get_rel=lambda: held["rel"], get_focused=lambda: True,
            get_pressed=lambda num_buttons=3: tuple(bool(held["buttons"] & b) for b in (1, 4, 2, 8, 16)[:num_buttons]))
    replace(pygame.joystick, get_count=lambda: 0)
    replace(pygame.mixer, Sound=Sound, Channel=Channel, find_channel=lambda force=False: Channel())
    replace(pygame.mixer.music, play=lambda *_, **__: None)
    replace(pygame.time, Clock=Clock, get_ticks=lambda: int(now), wait=wait, delay=wait, set_timer=set_timer)
    for name, start in ("time", boot["date"]), ("monotonic", 0), ("perf_counter", 0):
        replace(time, **{name: lambda s=start: s + now / 1000, name + "_ns": lambda s=start: int(s * 1e9 + now * 1e6)})
    replace(time, sleep=lambda seconds: wait(seconds * 1000))
    replace(datetime, datetime=Calendar)
    seeds = random.Random(boot.get("seed", 0))  # for generators that would seed themselves from the system
    replace(random.Random, seed=lambda self, a=None, version=2: seed(self, seeds.random() if a is None else a, version))
    replace(random, seed=getattr(random, "_inst").seed)
    random.seed()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seeds.getrandbits(32))
    os.environ.update({name: boot["saves"] for name in ("HOME", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME")})


def failure(error: BaseException) -> Message:
    steps = [(call, line) for call, line in traceback.walk_tb(error.__traceback__) if is_games(call.f_code.co_filename)]
    calls[:] = [call for call, _ in steps]
    places = [(call.f_code.co_name, call.f_code.co_filename, line) for call, line in reversed(steps)]
    if isinstance(error, SyntaxError) and is_games(error.filename or ""):
        places.insert(0, ("<module>", error.filename or "", error.lineno or 0))
    places = [(name, os.path.relpath(file, boot["folder"]).replace(os.sep, "/"), line) for name, file, line in places]
    found: Message = {"file": places[0][1], "line": places[0][2]} if places else {}
    return found | {"message": f"{type(error).__name__}: {error}", "unbuilt": isinstance(error, SyntaxError),
                    "stack": [f"{name} ({file}:{line})" for name, file, line in places]}


inputs = serve()
take_over()
path = os.path.join(boot["path"], "main.py") if os.path.isdir(boot["path"]) else boot["path"]
game.__file__, sys.argv, sys.path[0], sys.modules["__main__"] = path, [path], boot["folder"], game
try:
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(game))
    status["state"] = "ended"
except SystemExit:
    status["state"] = "ended"
except BaseException as error:
    status["error"] = failure(error)
for _ in inputs:  # Playhead still asks for pictures and values
    pass
