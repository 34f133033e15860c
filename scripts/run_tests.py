"""Installs what is needed and runs the tests. Arguments go to pytest."""

import os
import sys

from environment import ROOT, run, set_up

if __name__ == "__main__":
    set_up("dev")
    # Many containers set this. Each process that a test starts would then compile the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.exit(
        run("-c", "from arena import sandbox; sandbox.build(print)")
        # Four workers even on two cores, since the tests over real sockets mostly wait.
        or run("-m", "pytest", "-q", "-n", "4", "--dist=worksteal", *sys.argv[1:], folder=ROOT)
    )
