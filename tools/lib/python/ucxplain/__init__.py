"""Which protocol UCX picks, and why, with no UCX and no hardware.

Keywords are the command's options, and results have the keys of its JSON as attributes:

    job = ucxplain.Scenario("dgx-h100", peer="inter", mem="cuda")
    job.select("get").ranges[-1].protocol
"""

from ._errors import Error, InputError, RefusedError, UcxplainWarning, UnavailableError
from ._library import Text, version
from ._questions import diagnose, import_logs, protocols
from ._results import Record, Result
from ._scenario import Scenario

__version__ = version()

__all__ = [
    "Error",
    "InputError",
    "Record",
    "RefusedError",
    "Result",
    "Scenario",
    "Text",
    "UcxplainWarning",
    "UnavailableError",
    "__version__",
    "diagnose",
    "import_logs",
    "protocols",
    "version",
]
