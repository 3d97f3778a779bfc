"""Calls into libucxplain. ucxplain.h describes each function."""

from __future__ import annotations

import ctypes
import functools
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BY_STATUS, InputError

# What `make install` would put under a prefix.
PREFIX = Path(__file__).resolve().parent / "_prefix"

_RETURNS = {
    "version": c_char_p,
    "error_message": c_char_p,
    "result_text": c_char_p,
    "result_json": c_char_p,
    "result_warning": c_char_p,
    "error_free": None,
    "result_free": None,
    "scenario_free": None,
}


class Text(str):
    """The contents of a file, for any option of a Scenario that would name one."""

    __slots__ = ()


@functools.cache
def function(name: str) -> Any:
    """The C function ucxplain_NAME. Arguments other than bytes and None need their C type."""
    found = ctypes.CDLL(str(PREFIX / "lib" / "libucxplain.so.0"))[f"ucxplain_{name}"]
    found.restype = _RETURNS.get(name, ctypes.c_int)
    return found


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode(value: object) -> bytes:
    if isinstance(value, Text):
        raise InputError("only a Scenario's own options take a Text; write it to a file here")
    if not isinstance(value, (str, bytes, os.PathLike, numbers.Number)):
        raise InputError(f"{value!r:.200} is no string, number or path")
    text = os.fsencode(str(value) if isinstance(value, numbers.Number) else value)
    if b"\0" in text:
        raise InputError(f"{text[:200]!r} holds a null character")
    return text


def encode_optional(value: object) -> bytes | None:
    return None if value is None else encode(value)


def encode_list(values: Iterable[object]) -> Any:
    """A C array of strings that ends with NULL."""
    texts = [encode(value) for value in values]
    return (c_char_p * (len(texts) + 1))(*texts)


def option_name(keyword: str) -> str:
    if "UCX_" in keyword:
        raise InputError(f'{keyword} is no keyword; write settings={{"{keyword}": ...}}')
    return keyword.replace("_", "-")


def option_values(name: str, value: object) -> Iterator[object]:
    """One keyword's values, with lists flattened, and without None and False."""
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from option_values(name, item)
    elif isinstance(value, float) and name in ("ucx", "remote-ucx"):
        raise InputError(f"{name}: write it as a string, since Python reads 1.20 as 1.2")
    elif value is not None and value is not False:
        yield value


def pair_option(name: str) -> str:
    """The option that takes one NAME=VALUE of a dict. UCX's own variables need none."""
    return "" if name == "settings" else name.removesuffix("s")


def encode_pairs(name: str, pairs: Mapping[str, object]) -> dict[str, bytes | None]:
    """A dict's values as UCX or a machine file spells them."""
    for key in pairs:
        if name.endswith("settings") and not re.fullmatch(r"(?i)(\w+_)?UCX_\w+", str(key)):
            raise InputError(f"{name}: {key!r} is no UCX_ variable; an option is a keyword")
    return {key: None if item is None else _spell(str(key), item) for key, item in pairs.items()}


def _spell(key: str, value: object) -> bytes:
    if isinstance(value, (list, tuple)):
        return b",".join(_spell(key, item) for item in value)
    words = ("n", "y") if "UCX_" in key else ("false", "true")
    return encode(words[value] if isinstance(value, bool) else value)


def _words(name: str, values: object) -> Iterator[bytes]:
    for value in option_values(name, values):
        if isinstance(value, Mapping):
            for key, text in encode_pairs(name, value).items():
                if text is not None:
                    yield encode(f"{pair_option(name)}={key}=".lstrip("=")) + text
        else:
            yield encode(name) if value is True else encode(f"{name}=") + encode(value)


def encode_options(**options: object) -> Any:
    """A question's keywords as its words: strict=True is "strict", and a list repeats."""
    return encode_list(
        word for keyword, value in options.items() for word in _words(option_name(keyword), value)
    )


def call(name: str, *arguments: object) -> None:
    """Calls a function whose last parameter receives an error, and raises that."""
    error = c_void_p()
    status = function(name)(*arguments, byref(error))
    if status != 0:
        message = decode(function("error_message")(error))
        function("error_free")(error)
        raise BY_STATUS[status](message)


def make(name: str, *arguments: object) -> c_void_p:
    """Calls a function that makes an object, which the caller must free."""
    made = c_void_p()
    call(name, *arguments, byref(made))
    return made


def version() -> str:
    """The version of ucxplain, as in "0.1.0"."""
    return decode(function("version")())
