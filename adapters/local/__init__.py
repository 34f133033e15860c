"""Servers on loopback that speak the platforms' protocols, for demos, practice and tests.

The real client libraries connect to `telegram` and `discord` unchanged. `platform` is what the two
have in common: listening on a port, the interface by which a host adds accounts and rooms and acts
as a person, and the faults that a test can order.
"""
