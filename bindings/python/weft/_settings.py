"""The settings in force, and a space for each combination of settings, device and stream."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TypeAlias

import threadpoolctl

from ._errors import ConfigError, Error
from ._weft import Space, version

Settings: TypeAlias = frozenset[tuple[str, str]]
_GPU_SPACES = ("cuda", "auto")

_current: ContextVar[Settings] = ContextVar("weft.settings", default=frozenset())
_thread_limit: int | None = None  # from threadpoolctl, for the whole process


@dataclass(frozen=True)
class Stream:
    address: int
    owner: object = field(default=None, compare=False)  # whose end would destroy the stream


def _listed(space: Space) -> dict[str, str]:
    return dict(item.split("=") for item in space.settings.split(","))


def _text(given: Settings, **more: str) -> str:
    """It names every key, so that the environment is read only once, for the default space."""
    chosen = dict(given) | more
    defaults = {} if "env" in chosen else _listed(_default_space())
    if "space" in chosen:
        defaults.pop("num_threads", None)
    return ",".join(f"{key}={value}" for key, value in (defaults | chosen).items())


@cache
def _default_space() -> Space:
    wants_gpu = os.environ.get("WEFT_SPACE", "").strip().lower() in _GPU_SPACES
    return Space("host" if wants_gpu else "")


@lru_cache(maxsize=64)
def _host_space(given: Settings, thread_limit: int | None) -> Space:
    if thread_limit is not None and "num_threads" not in dict(given):
        return Space(_text(given, num_threads=str(thread_limit)))
    return Space(_text(given)) if given else _default_space()


@lru_cache(maxsize=64)
def _device_space(given: Settings, device: int, stream: Stream | None) -> Space:
    text = _text(given, space="cuda", device_id=str(device))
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
        if (key == "device_id" and text != "auto") or (key == "space" and text in _GPU_SPACES):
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
    return _listed(host_space())


class _Controller(threadpoolctl.LibController):  # type: ignore[misc]
    user_api = "blas"
    internal_api = "weft"
    filename_prefixes = ("_weft.",)
    check_symbols = ("PyInit__weft",)

    @staticmethod
    def _default() -> int:
        try:
            return _default_space().num_threads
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
