"""The PIN that keeps the app on the pen pad. It is a file, so it holds in every tab."""

import hashlib
import hmac
import os
import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core.errors import InputError
from workbench.storage.home import data_folder
from workbench.storage.output import write_file

SHORTEST_PIN = 4
FREE_TRIES = 5
WAIT_S = 30  # after each further wrong PIN


class Lock(BaseModel, frozen=True):
    format: Literal[1] = 1
    salt: str
    pin_hash: str
    wrong_tries: int = 0
    last_try: float = 0

    @classmethod
    def of(cls, pin: str) -> Lock:
        if len(pin) < SHORTEST_PIN:
            raise InputError(f"Choose a PIN of at least {SHORTEST_PIN} characters.")
        salt = os.urandom(16).hex()
        return cls(salt=salt, pin_hash=_hash(pin, salt))

    def close(self) -> None:
        write_file(lock_path(), self.model_dump_json().encode())

    def check(self, pin: str) -> None:
        """Raises unless this is the PIN, and counts a wrong one."""
        if self.wrong_tries >= FREE_TRIES and 0 <= time.time() - self.last_try < WAIT_S:
            raise InputError(f"Too many wrong PINs. Wait {WAIT_S} seconds.")
        if not hmac.compare_digest(_hash(pin, self.salt).encode(), self.pin_hash.encode()):
            tried = {"wrong_tries": self.wrong_tries + 1, "last_try": time.time()}
            self.model_copy(update=tried).close()
            raise InputError("That is not the PIN.")


def lock_path() -> Path:
    return data_folder() / "collect-lock.json"


def is_locked() -> bool:
    return lock_path().exists()


def _hash(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()
