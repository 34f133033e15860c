"""Installs what is needed and runs the tests. Arguments go to pytest."""

import sys

from environment import ROOT, run, set_up

# Four workers even on two cores, since the tests over real sockets mostly wait.
if __name__ == "__main__":
    set_up("dev")
    sys.exit(
        run("-c", "from arena import sandbox; sandbox.build(print)")
        or run("-m", "pytest", "-q", "-n", "4", "--dist=worksteal", *sys.argv[1:], folder=ROOT)
    )
