"""A result: the command's JSON as attributes, and its text."""

from __future__ import annotations

import html
import itertools
import json
import warnings
from ctypes import c_size_t
from types import SimpleNamespace
from typing import Any, TypeVar

from ._errors import UcxplainWarning
from ._library import decode, function, make


class Record(SimpleNamespace):
    """A JSON object, whose keys are attributes. `vars(record)` gives them as a dict."""


class Result(Record):
    """The answer to a question. It prints as the command does, and is true if that would exit 0."""

    __slots__ = ("_json", "_ok", "_text")

    def __init__(self, json_text: str, text: str, ok: bool) -> None:
        super().__init__(**vars(json.loads(json_text, object_hook=lambda keys: Record(**keys))))
        self._json, self._text, self._ok = json_text, text, ok

    def to_json(self) -> str:
        """What the command prints with --json."""
        return self._json

    def __bool__(self) -> bool:
        return self._ok

    def __repr__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._json, self._text, self._ok), vars(self)


AnyResult = TypeVar("AnyResult", bound=Result)


def ask(kind: type[AnyResult], question: str, *arguments: object) -> AnyResult:
    """For a public function to call directly, so that a warning names the line of its caller."""
    result = make(question, *arguments)
    try:
        for index in itertools.count():
            warning = function("result_warning")(result, c_size_t(index))
            if warning is None:
                break
            warnings.warn(decode(warning), UcxplainWarning, stacklevel=3)
        return kind(
            decode(function("result_json")(result)),
            decode(function("result_text")(result)),
            function("result_status")(result) == 0,
        )
    finally:
        function("result_free")(result)
