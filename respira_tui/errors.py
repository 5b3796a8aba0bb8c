"""Failures that a person can act on. Every front shows these without a traceback."""

from typing import Any


class RespiraError(Exception):
    """Something was refused or failed. `data["problems"]` lists each fault where there are several."""

    exit_code = 1

    def __init__(
        self, code: str, message: str, *, hint: str = "", data: dict[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.data = data or {}

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "hint": self.hint, "data": self.data}


class ConnectError(RespiraError):
    """The request did not reach the bridge."""

    exit_code = 4


class ReplyLostError(ConnectError):
    """The request may have reached the bridge, but no reply came."""
