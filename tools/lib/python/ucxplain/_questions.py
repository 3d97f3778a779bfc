"""The questions that need no scenario."""

from __future__ import annotations

from . import types
from ._library import encode_list, encode_optional, encode_options
from ._results import ask
from ._scenario import Path


def import_logs(*files: Path) -> types.Tables:
    """The tables in logs of UCX_PROTO_INFO=y, as `ucxplain import` reads them."""
    return ask(types.Tables, "import", encode_list(files))


def diagnose(*files: Path, **options: object) -> types.Diagnosis:
    """What is wrong with a job, from its logs, scripts, manifests and dumps.

    A scenario's keywords, and `machine`, add what the files lack.
    """
    return ask(types.Diagnosis, "diagnose", encode_list(files), encode_options(**options))


def protocols(glob: str | None = None, **options: object) -> types.Protocols:
    """Every protocol by memory type. Keywords: ucx, ucx_prefix, oracle, overlay and mem."""
    return ask(types.Protocols, "protocols", encode_optional(glob), encode_options(**options))
