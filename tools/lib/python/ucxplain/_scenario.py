"""A job, and the questions that can be asked about it."""

from __future__ import annotations

import operator
import os
import weakref
from collections.abc import Mapping, Sequence
from ctypes import c_uint64
from typing import Any, Union, overload

from . import types
from ._errors import InputError
from ._library import (
    call,
    encode,
    encode_optional,
    encode_options,
    function,
    make,
    option_name,
    pair_option,
    pair_value,
)
from ._results import ask

Path = Union[str, "os.PathLike[str]"]


class Text(str):
    """The contents of a file, for any option that would name one."""

    __slots__ = ()


class Scenario:
    """A job on a machine: a catalogue name, a machine file, or `ucx_info -d` text.

    Keywords are the options of `ucxplain select`, with underscores for dashes. A list repeats an
    option, and a dict gives NAME=VALUE pairs: `settings={"UCX_TLS": "rc"}`, `set={"nics": 1}`.
    Files are read now. The environment is never read. A scenario never changes, so threads may
    share it. Each question also takes these keywords, which it passes to `replace`.
    """

    def __init__(self, machine: Path, **options: object) -> None:
        maker = "scenario_from_text" if isinstance(machine, Text) else "scenario_new"
        self._handle = make(maker, encode(machine))
        # At exit, another thread may still be asking.
        weakref.finalize(self, function("scenario_free"), self._handle).atexit = False
        self._options: dict[str, Any] = {"machine": machine}
        for keyword, value in options.items():
            self._options[keyword] = self._state(option_name(keyword), value)

    def _state(self, name: str, value: object) -> object:
        """Returns the value as it is now, whatever the caller does to it later."""
        if isinstance(value, (list, tuple)):
            if any(isinstance(item, Text) for item in value):
                raise InputError(f"{name}: a Text must stand alone, and not in a list")
            return [self._state(name, item) for item in value]
        if isinstance(value, Mapping):
            for key, item in value.items():
                dotted = f"{pair_option(name)}.{key}".lstrip(".")
                call("scenario_set", self._handle, encode(dotted), pair_value(key, item))
            return dict(value)
        if value is not None and value is not False:
            setter = "scenario_set_text" if isinstance(value, Text) else "scenario_add"
            call(setter, self._handle, encode(name), b"" if value is True else encode(value))
        return value

    def replace(self, **options: object) -> Scenario:
        """A scenario with these options in place of their namesakes; None removes one.

        It reads its files again.
        """
        return Scenario(**{**self._options, **options})

    def _with(self, options: Mapping[str, object]) -> Scenario:
        return self.replace(**options) if options else self

    @overload
    def select(self, op: str, **options: object) -> types.Selection: ...
    @overload
    def select(self, op: None = None, **options: object) -> types.Tables: ...
    def select(self, op: str | None = None, **options: object) -> types.Tables:
        """The table of one operation; or with none, the `tables` of the scenario's `op`."""
        job = self._with(options)
        kind = types.Tables if op is None else types.Selection
        result = ask(kind, "select_result", job._handle, encode_optional(op))
        if op is not None:
            vars(result).update(vars(result.tables[0]))
        return result

    def explain(
        self,
        op: str,
        size: int,
        *,
        why_not: str | None = None,
        all: bool = False,
        **options: object,
    ) -> types.Explanation:
        """Why a message of `size` bytes gets its protocol, and why not each other one."""
        job = self._with(options)
        count = c_uint64(operator.index(size))
        if count.value != size:
            raise InputError(f"size: {size} is no number of bytes")
        words = encode_options(why_not=why_not, all=all)
        return ask(types.Explanation, "explain", job._handle, encode(op), count, words)

    def check(
        self,
        policy: Path,
        *,
        size: int | str | None = None,
        all_gpus: bool = False,
        strict: bool = False,
        all: bool = False,
        **options: object,
    ) -> types.Check:
        """Holds the tables against a built-in policy or a file. The result is true if it passes."""
        job = self._with(options)
        words = encode_options(size=size, all_gpus=all_gpus, strict=strict, all=all)
        return ask(types.Check, "check", job._handle, encode(policy), words)

    def fix(
        self,
        policy: Path | None = None,
        *,
        want: str | Sequence[str] = (),
        avoid: str | Sequence[str] = (),
        size: int | str | None = None,
        all_gpus: bool = False,
        settings_only: bool = False,
        strict: bool = False,
        effort: int | None = None,
        all: bool = False,
        **options: object,
    ) -> types.Fix:
        """The smallest change that satisfies a policy, or that gets `want` and avoids `avoid`."""
        job = self._with(options)
        words = encode_options(
            want=want,
            avoid=avoid,
            size=size,
            all_gpus=all_gpus,
            settings_only=settings_only,
            strict=strict,
            effort=effort,
            all=all,
        )
        return ask(types.Fix, "fix", job._handle, encode_optional(policy), words)

    def diff(
        self, after: Scenario, *, all: bool = False, fail_on: str | None = None, **options: object
    ) -> types.Diff:
        """What changes from this scenario to another. The result is true if nothing fails."""
        before, after = self._with(options), after._with(options)
        words = encode_options(all=all, fail_on=fail_on)
        return ask(types.Diff, "diff", before._handle, after._handle, words)

    def lint(
        self,
        more: Mapping[str, object] | None = None,
        /,
        *,
        strict: bool = False,
        all: bool = False,
        **options: object,
    ) -> types.Lint:
        """As `ucxplain config`. `more` has further settings, whose names may be misspelt."""
        job = self._with(options)
        words = encode_options(settings=more, strict=strict, all=all)
        return ask(types.Lint, "lint", job._handle, words)

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{key}={value!r}' for key, value in self._options.items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._options,)


def _restore(options: dict[str, Any]) -> Scenario:
    return Scenario(**options)
