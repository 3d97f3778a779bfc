"""A job, and the questions that can be asked about it."""

from __future__ import annotations

import os
import pathlib
import weakref
from collections.abc import Mapping, Sequence
from ctypes import byref, c_uint64, c_void_p
from typing import Any, NamedTuple, Union, overload

from . import types
from ._errors import InputError
from ._library import (
    Text,
    call,
    encode,
    encode_optional,
    encode_options,
    encode_pairs,
    function,
    make,
    option_name,
    option_values,
    pair_option,
)
from ._results import ask

Path = Union[str, "os.PathLike[str]"]


class _Option(NamedTuple):
    """What one keyword has been given, whatever the caller does to its objects later."""

    values: tuple[object, ...]
    pairs: Mapping[str, bytes | None]


_UNSET = _Option((), {})


def _read(name: str, given: object) -> _Option:
    values: list[object] = []
    pairs: dict[str, bytes | None] = {}
    for value in option_values(name, given):
        if isinstance(value, Mapping):
            pairs |= encode_pairs(name, value)
        elif value is True or isinstance(value, Text):
            values.append(value)
        else:
            text = os.fsdecode(encode(value))
            # An install is opened for each question, perhaps from another directory.
            is_install = name.endswith("ucx-prefix") and pathlib.Path(text).is_dir()
            values.append(os.path.realpath(text) if is_install else text)
    if len(values) > 1 and (name == "machine" or any(isinstance(one, Text) for one in values)):
        raise InputError(f"{name}: a Text or a machine must stand alone, and not in a list")
    return _Option(tuple(values), pairs)


def _merges(given: object) -> bool:
    """Whether it is dicts alone, which leave the option's files as they are."""
    parts = list(option_values("", given))
    return bool(parts) and all(isinstance(part, Mapping) for part in parts)


class Scenario:
    """A job on a machine: a catalogue name, a machine file, or `ucx_info -d` text.

    Keywords are the options of `ucxplain select`, with underscores for dashes. A list repeats an
    option, and a dict gives NAME=VALUE pairs: `settings={"UCX_TLS": "rc"}`, `set={"nics": 1}`.
    Files are read now. The environment is never read. A scenario never changes, so threads may
    share it. Each question also takes these keywords, which it passes to `replace`.
    """

    def __init__(self, machine: Path, **options: object) -> None:
        first = _read("machine", machine)
        if isinstance(machine, Text):
            self._own(make("scenario_from_text", encode(str(machine))), {"machine": first})
        else:
            self._own(make("scenario_new", encode(machine)), {"machine": first})
        self._change(options)

    def _own(self, handle: c_void_p, options: dict[str, _Option]) -> None:
        self._handle, self._options = handle, options
        # At exit, another thread may still be asking.
        weakref.finalize(self, function("scenario_free"), handle).atexit = False

    def _set(self, name: str, value: bytes | None) -> None:
        call("scenario_set", self._handle, encode(name), value)

    def _set_pair(self, name: str, key: str, value: bytes | None) -> None:
        self._set(f"{pair_option(name)}.{key}".lstrip("."), value)

    def _set_values(self, name: str, values: Sequence[object]) -> None:
        if name != "machine" or not values:
            self._set(name, None)
        for value in values:
            if isinstance(value, Text):
                call("scenario_set_text", self._handle, encode(name), encode(str(value)))
            else:
                setter = "scenario_set" if name == "machine" else "scenario_add"
                call(setter, self._handle, encode(name), b"" if value is True else encode(value))

    def _change_one(self, name: str, given: object) -> None:
        old, new = self._options.get(name, _UNSET), _read(name, given)
        values = old.values if _merges(given) else new.values
        pairs = {**old.pairs, **new.pairs} if new != _UNSET or _merges(given) else {}
        if not _merges(given):
            self._set_values(name, values)
        for key, text in old.pairs.items():
            if text is not None and key not in pairs:
                self._set_pair(name, key, None)
        for key, text in new.pairs.items():
            if text is None and values and name != "settings" and key not in old.pairs:
                raise InputError(f"{name}: {key} is in no dict of it, so None cannot unset it")
            self._set_pair(name, key, text)
        self._options[name] = _Option(values, pairs)

    def _change(self, options: Mapping[str, object]) -> None:
        """Only for a scenario that nobody has seen yet."""
        # An install allows variables of its own, and the peer's files inherit the common ones.
        for keyword in sorted(options, key=lambda word: (word != "ucx_prefix", word != "settings")):
            self._change_one(option_name(keyword), options[keyword])
        settings, unset = self._options.get("settings", _UNSET), self._options.get("unset", _UNSET)
        dropped = [key for key, text in settings.pairs.items() if text is None]
        self._set_values("unset", [*unset.values, *dropped])

    def replace(self, **options: object) -> Scenario:
        """A scenario with these options in place of their namesakes; None removes one.

        A dict merges by name, and keeps the files. No file is read but those that are named here.
        """
        twin = object.__new__(type(self))
        twin._own(make("scenario_copy", self._handle), dict(self._options))
        twin._change(options)
        return twin

    def _with(self, options: Mapping[str, object]) -> Scenario:
        return self.replace(**options) if options else self

    def _overridden(self, keyword: str, given: object) -> object:
        """What `replace` would take from this scenario for that keyword."""
        name = option_name(keyword)
        old, new = self._options.get(name, _UNSET), _read(name, given)
        named = {key: text for key, text in old.pairs.items() if key in new.pairs}
        return named if _merges(given) else old if new == _UNSET else (old.values, named)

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
        size: int | str,
        *,
        why_not: str | None = None,
        all: bool = False,
        **options: object,
    ) -> types.Explanation:
        """Why a message of `size` bytes gets its protocol, and why not each other one."""
        job = self._with(options)
        count = c_uint64()
        call("parse_size", encode(size), byref(count))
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
        if not isinstance(after, Scenario):
            raise InputError(f'diff takes a Scenario, as in job.replace(ucx="1.18"), not {after!r}')
        for keyword, given in options.items():
            if self._overridden(keyword, given) != after._overridden(keyword, given):
                raise InputError(
                    f"the two sides differ in {keyword}, and the keyword would hide that"
                )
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

    def _keywords(self) -> dict[str, object]:
        keywords: dict[str, object] = {}
        for name, (values, pairs) in self._options.items():
            spelt = {
                key: None if text is None else os.fsdecode(text) for key, text in pairs.items()
            }
            if parts := [*values, spelt] if spelt else [*values]:
                keywords[name.replace("-", "_")] = parts if len(parts) > 1 else parts[0]
        return keywords

    def __repr__(self) -> str:
        return (
            f"Scenario({', '.join(f'{key}={value!r}' for key, value in self._keywords().items())})"
        )

    def __copy__(self) -> Scenario:
        return self

    def __deepcopy__(self, memo: object) -> Scenario:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._keywords(),)


def _restore(options: dict[str, Any]) -> Scenario:
    return Scenario(**options)
