"""The types of the keys that most programs read. Every other key of the JSON is there, as Any.

The subclasses of Record are for annotations alone: at run time, a nested object is a Record.
A `max` of None is UCX's "inf".
"""

from __future__ import annotations

from ._results import Record, Result


class Lane(Record):
    transport: str
    device: str
    share: int


class Range(Record):
    min: int
    max: int | None
    protocol: str | None
    estimate: bool
    description: str
    config: str
    lanes: list[Lane]
    traits: list[str]


class Gap(Record):
    min: int
    max: int | None


class Table(Record):
    op: str
    title: str
    ranges: list[Range]
    gaps: list[Gap]


class Tables(Result):
    ucx: str | None
    basis: str
    tables: list[Table]


class Selection(Tables, Table):
    """The tables of one operation, with the keys of that one table too."""


class Candidate(Record):
    protocol: str
    verdict: str
    reason: str
    estimated_seconds: float | None
    nested: list[Candidate]


class Explanation(Result):
    selected: Range | None
    candidates: list[Candidate]


class Violation(Record):
    rule: str
    severity: str
    op: str
    min: int
    max: int | None
    message: str
    explanation: str | None


class Check(Result):
    passed: bool
    tables_checked: int
    violations: list[Violation]


class Remedy(Record):
    kind: str
    name: str
    value: str | None
    text: str


class Fix(Result):
    outcome: str
    changes: list[Remedy]
    remaining: list[Violation]


class Change(Record):
    op: str
    min: int
    max: int | None
    severity: str
    before: Range | None
    after: Range | None


class Diff(Result):
    tables_compared: int
    changes: list[Change]


class Setting(Record):
    name: str
    value: str
    source: str


class LintFinding(Record):
    name: str
    level: str
    message: str


class Lint(Result):
    settings: list[Setting]
    findings: list[LintFinding]


class Finding(Record):
    severity: str
    summary: str
    cause: str
    fix: str


class Diagnosis(Result):
    findings: list[Finding]
    assumed: list[str]


class Protocols(Result):
    protocols: list[Record]
    still_copying: list[str]
    may_copy: list[str]
    mismatches: int
