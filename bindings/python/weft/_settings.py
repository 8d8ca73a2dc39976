"""The settings in force, and a space for each combination of settings, device and stream."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

import threadpoolctl

from ._errors import ConfigError, Error
from ._weft import Space, version

Settings: TypeAlias = frozenset[tuple[str, str]]
_NO_SETTINGS: Settings = frozenset()
_GPU_SPACES = ("cuda", "auto")

_current: ContextVar[Settings] = ContextVar("weft.settings", default=_NO_SETTINGS)
_thread_limit: int | None = None  # from threadpoolctl, for the whole process


@dataclass(frozen=True)
class Stream:
    address: int
    owner: object = field(default=None, compare=False)  # whose end would destroy the stream


def _text(chosen: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in chosen.items())


@lru_cache(maxsize=64)
def _host_space(given: Settings, thread_limit: int | None) -> Space:
    chosen = dict(given)
    if os.environ.get("WEFT_SPACE", "").strip().lower() in _GPU_SPACES:
        chosen.setdefault("space", "host")
    if thread_limit is not None:
        own = _host_space(given, None).num_threads if "num_threads" in chosen else thread_limit
        chosen["num_threads"] = str(min(own, thread_limit))
    return Space(_text(chosen))


@lru_cache(maxsize=64)
def _device_space(given: Settings, device: int, stream: Stream | None) -> Space:
    text = _text(dict(given, space="cuda", device_id=str(device)))
    return Space(text) if stream is None else Space(text, stream.address, stream.owner)


def host_space() -> Space:
    return _host_space(_current.get(), _thread_limit)


def device_space(device: int, stream: Stream | None = None) -> Space:
    """With no stream, the space has one of its own."""
    return _device_space(_current.get(), device, stream)


@contextmanager
def settings(**changes: str | int | None) -> Iterator[None]:
    """Changes settings for the calls inside a `with`, on this thread or task alone.

    The keys are those of docs/settings.md. A value of None undoes an enclosing `with`.
    """
    chosen = dict(_current.get())
    for name, value in changes.items():
        key, text = name.strip().lower(), "" if value is None else str(value).strip().lower()
        if any(mark in key + text for mark in ",=\0"):
            raise ConfigError(f"{name} is {value!r}; give each setting as its own keyword")
        if key == "device_id" or (key == "space" and text in _GPU_SPACES):
            raise ConfigError(f"{name} is {value!r}, but a call runs on the device of its arrays")
        chosen[key] = text
    _host_space(frozenset(chosen.items()), None)  # which refuses a bad key or value now
    token = _current.set(frozenset(item for item in chosen.items() if item[1]))
    try:
        yield
    finally:
        _current.reset(token)


def current_settings() -> dict[str, str]:
    """Every setting that a call on the CPU would now have."""
    return dict(item.split("=") for item in host_space().settings.split(","))


class _Controller(threadpoolctl.LibController):  # type: ignore[misc]
    user_api = "blas"
    internal_api = "weft"
    filename_prefixes = ("_weft.",)
    check_symbols = ("PyInit__weft",)

    @staticmethod
    def _default() -> int:
        try:
            return _host_space(_NO_SETTINGS, None).num_threads
        except Error:  # A bad WEFT_ variable is for Weft's own calls to report.
            return 1

    def get_num_threads(self) -> int:
        return _thread_limit or self._default()

    def set_num_threads(self, num_threads: int) -> None:
        """threadpoolctl ends a limit by setting the count that it first read."""
        global _thread_limit
        _thread_limit = None if num_threads < 1 or num_threads == self._default() else num_threads

    def get_version(self) -> str:
        return version


threadpoolctl.register(_Controller)
