"""The secrets in people's links. The log keeps only their hashes."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_hex(24)


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
