"""The fault run: real referee processes, killed and cut off, on the local servers.

The `harness` hosts a server, the house bots and the processes. `scenarios` says what each referee
is put through, and `checks` what must hold afterwards.
"""
