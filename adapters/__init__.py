"""Group chat as one interface, and the platforms behind it.

`chat` is the interface, and `platforms` has one record for each platform. `telegram` and `discord`
put the real client libraries behind it. `local` has servers on loopback that speak the platforms'
protocols, and `memory` is a group with no sockets, for play in virtual time. The other modules hold
what the platforms share: handles, text, attachments, retrying and certificates.
"""
