"""Installs what is needed and runs the tests. Arguments go to pytest."""

import sys

from environment import ROOT, run, set_up

if __name__ == "__main__":
    set_up("dev")
    sys.exit(
        # The tests start many processes. Where Python is told to write no bytecode, as in many
        # containers, each of them would otherwise compile the whole source again.
        run("-m", "compileall", "-q", "arena", "adapters", folder=ROOT)
        or run("-c", "from arena import sandbox; sandbox.build(print)")
        # Four workers even on two cores, since the tests over real sockets mostly wait.
        or run("-m", "pytest", "-q", "-n", "4", "--dist=worksteal", *sys.argv[1:], folder=ROOT)
    )
