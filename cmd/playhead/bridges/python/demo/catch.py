"""Catch the drops with the left and right keys."""

import random
from collections.abc import Callable

x, score = 42, 0
drop_x, drop_y = random.randrange(92), 0


def update(keys: list[str]) -> None:
    global x, score, drop_x, drop_y
    x = max(0, min(84, x + ("ArrowRight" in keys) - ("ArrowLeft" in keys)))
    drop_y += 1
    if drop_y == 58:
        if x - 4 < drop_x < x + 12:
            score += 1
            print("caught", score)
        drop_x, drop_y = random.randrange(92), 0


def draw(rectangle: Callable[..., None]) -> None:
    rectangle(0, 0, 96, 64, (20, 24, 48))
    rectangle(1, 1, 2 * score, 2, (255, 255, 255))
    rectangle(drop_x, drop_y, 4, 4, (90, 200, 255))
    rectangle(x, 60, 12, 3, (255, 200, 80))
