"""The `ucxplain` command: the package's own copy of the program takes over this process."""

import os
import signal
import sys

from ._library import PREFIX


def main() -> None:
    # Python ignores these two, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(PREFIX / "bin" / "ucxplain", ["ucxplain", *sys.argv[1:]])


if __name__ == "__main__":
    main()
