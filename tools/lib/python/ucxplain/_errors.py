"""The library's failures, as exceptions that carry its message."""


class Error(Exception):
    """A question has no answer."""


class RefusedError(Error):
    """UCX would refuse the settings, or find no transport to the peer."""


class InputError(Error, ValueError):
    """An option, a value or a file is wrong."""


class UnavailableError(Error):
    """It could not be checked, as when `ucx_prefix` names no install."""


class UcxplainWarning(UserWarning):
    """What the command would print on standard error beside its answer."""


BY_STATUS: dict[int, type[Exception]] = {
    1: RefusedError,
    2: InputError,
    3: MemoryError,
    4: UnavailableError,
}
