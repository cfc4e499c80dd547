"""Argon2, off the reactor."""

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from twisted.internet.defer import Deferred

from tickhold_server.scheduling.worker import Worker

# OWASP's profile of 19 MiB and two passes, on one lane so that it never takes a second core.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Passwords:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def hash(self, password: str) -> Deferred[str]:
        return self._worker.run(lambda: HASHER.hash(password))

    def matches(self, password_hash: str | None, password: str) -> Deferred[bool]:
        return self._worker.run(lambda: _matches(password_hash, password))


def _matches(password_hash: str | None, password: str) -> bool:
    try:
        return password_hash is not None and HASHER.verify(password_hash, password)
    except (VerificationError, InvalidHashError):
        return False
