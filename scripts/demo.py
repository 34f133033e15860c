"""Installs what is needed and plays the demo. Arguments go to `arena demo`."""

import sys

from environment import run, set_up

if __name__ == "__main__":
    set_up()
    status = run("-m", "arena", "demo", *sys.argv[1:])
    print("To use `arena` in this shell: source .venv/bin/activate", file=sys.stderr)
    sys.exit(status)
