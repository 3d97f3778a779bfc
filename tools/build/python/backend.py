"""The build backend (PEP 517) of the Python package.

A wheel holds the module, and under its `_prefix` what `make install` gives. UCXPLAIN_PREFIX names
an install to take that from, in place of building one. Only the standard library is used, so pip
needs no index, which a cluster's nodes often cannot reach.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import stat
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MODULE = ROOT / "tools/lib/python/ucxplain"
FROM_PREFIX = ["bin/ucxplain", "lib/libucxplain.so.0", "libexec/ucxplain"]
SOURCES = ["LICENSE", "Makefile", "README.md", "pyproject.toml", "db", "docs", "engine"]
SOURCES += ["examples", "include", "mock", "policies", "tests", "tools"]


def _version() -> str:
    header = (ROOT / "engine/base/version.h").read_text()
    return str(re.findall(r'UX_VERSION "(.*)"', header)[0])


def _metadata() -> bytes:
    return (
        "Metadata-Version: 2.1\n"
        "Name: ucxplain\n"
        f"Version: {_version()}\n"
        "Summary: Predicts and explains the protocols that UCX picks\n"
        "Requires-Python: >=3.9\n"
        "Classifier: Operating System :: POSIX :: Linux\n"
        "Classifier: Typing :: Typed\n"
        "Description-Content-Type: text/markdown\n\n"
    ).encode() + (ROOT / "README.md").read_bytes()


def _files_under(path: Path) -> list[Path]:
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in found if not file.is_dir() and "__pycache__" not in file.parts]


def _install(prefix: Path) -> None:
    jobs = len(os.sched_getaffinity(0))
    command = ["make", f"--jobs={jobs}", "install", f"PREFIX={prefix}", "DESTDIR="]
    subprocess.run(command, cwd=ROOT, check=True)


def _contents(prefix: Path, info: str, tag: str) -> Iterator[tuple[str, bytes, bool]]:
    """Each member's name and bytes, and whether it is a program."""
    for file in _files_under(MODULE):
        yield f"ucxplain/{file.relative_to(MODULE)}", file.read_bytes(), False
    for part in FROM_PREFIX:
        for file in _files_under(prefix / part):
            yield f"ucxplain/_prefix/{file.relative_to(prefix)}", file.read_bytes(), True
    wheel = f"Wheel-Version: 1.0\nGenerator: ucxplain\nRoot-Is-Purelib: false\nTag: {tag}\n"
    scripts = "[console_scripts]\nucxplain = ucxplain.__main__:main\n"
    yield f"{info}/METADATA", _metadata(), False
    yield f"{info}/WHEEL", wheel.encode(), False
    yield f"{info}/entry_points.txt", scripts.encode(), False
    yield f"{info}/LICENSE", (ROOT / "LICENSE").read_bytes(), False


def _add(archive: zipfile.ZipFile, name: str, data: bytes, is_program: bool) -> None:
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFREG | (0o755 if is_program else 0o644)) << 16
    archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)


def _pack(prefix: Path, folder: Path) -> str:
    # ctypes needs no particular Python, but the programs are those of this platform.
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"ucxplain-{_version()}.dist-info"
    name = f"ucxplain-{_version()}-{tag}.whl"
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    members = list(_contents(prefix, info, tag))
    with zipfile.ZipFile(folder / name, "w") as archive:
        for member, data, is_program in members:
            _add(archive, member, data, is_program)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            rows.writerow([member, f"sha256={digest.decode()}", len(data)])
        rows.writerow([f"{info}/RECORD", "", ""])
        _add(archive, f"{info}/RECORD", record.getvalue().encode(), False)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if installed := os.environ.get("UCXPLAIN_PREFIX"):
        return _pack(Path(installed), Path(wheel_directory))
    with tempfile.TemporaryDirectory() as prefix:
        _install(Path(prefix))
        return _pack(Path(prefix), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"ucxplain-{_version()}"
    with tarfile.open(Path(sdist_directory) / f"{top}.tar.gz", "w:gz") as archive:
        for source in SOURCES:
            for file in _files_under(ROOT / source):
                archive.add(file, f"{top}/{file.relative_to(ROOT)}")
        metadata = _metadata()
        member = tarfile.TarInfo(f"{top}/PKG-INFO")
        member.size = len(metadata)
        archive.addfile(member, io.BytesIO(metadata))
    return f"{top}.tar.gz"
