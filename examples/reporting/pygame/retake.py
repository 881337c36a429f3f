"""Reports a game's values to Retake, and reads its tweaks. Without Retake it does nothing."""

import json
import os
from functools import cache, partial
from typing import TypeVar, cast

Value = TypeVar("Value", bool, int, float, str)
_path = os.environ.get("RETAKE_REPORT")
_report = open(_path, "a", buffering=1, encoding="utf-8") if _path else None  # noqa: SIM115


def _write(verb: str, name: str, *values: object) -> None:
    if _report:
        words = [json.dumps(word, default=str) for word in (name, *values)]
        _report.write(f"{verb} {' '.join(words)}\n")


state = partial(_write, "state")  # name, value
statistic = partial(_write, "statistic")  # name, value
marker = partial(_write, "marker")  # name
position = partial(_write, "position")  # track, distance
_declare = cache(partial(_write, "tweak"))


def tweak(name: str, default: Value) -> Value:
    if not _report:
        return default
    _declare(name, default)
    with open(os.environ["RETAKE_TWEAKS"], encoding="utf-8") as tweaks:
        return cast(Value, json.load(tweaks).get(name, default))
