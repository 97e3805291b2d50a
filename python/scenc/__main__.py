"""The `scenc` command, also run as `python -m scenc`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only sets a flag, which the command never reads. A background job keeps ignoring Ctrl-C.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
