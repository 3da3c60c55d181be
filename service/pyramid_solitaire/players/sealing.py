"""Stores a secret so that only the client who holds another secret can get it back."""

from hashlib import shake_256


def xor_with(key: bytes, data: bytes) -> bytes:
    """Encrypts and decrypts. One `key` must never encrypt two different values."""
    mask = shake_256(key).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))
