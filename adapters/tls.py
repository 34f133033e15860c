"""The certificates that outgoing connections trust."""

import ssl
from functools import cache

import certifi


@cache
def trusted_certificates() -> ssl.SSLContext:
    """The system's and certifi's, because python.org's Python for macOS finds none of its own."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
