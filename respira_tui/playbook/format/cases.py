"""The test cases that are kept beside a playbook, in NAME.test.json."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import CASES_ENDING, read_playbook
from respira_tui.playbook.format.pointers import to_pointer


class _Strict(BaseModel):
    # A misspelt expectation must not pass by being ignored.
    model_config = ConfigDict(extra="forbid", strict=True)


class ExpectedChange(_Strict):
    action: Literal["created", "updated", "deleted"] | None = None
    label: str = ""  # part of it
    fields: dict[str, str | None] = {}  # their new values


class ExpectedPage(_Strict):
    path: str = Field("", pattern=r"^/([^/\\]|$)")
    result: str = ""  # in place of `path`, the key of the result that holds the address
    status: int = 0  # unless given, 200 or any redirect
    redirects_to: str = ""
    shows: list[str] = []
    hides: list[str] = []
    source: list[str] = []

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.path) == bool(self.result):
            raise ValueError('give either "path" or "result"')
        return self


class Case(_Strict):
    name: str
    setup: list[dict[str, Any]] = []
    inputs: dict[str, Any] = {}
    result: dict[str, Any] = {}
    changes: int | list[ExpectedChange] | None = None
    refusal: str = ""
    pages: list[ExpectedPage] = []
    second_run_changes_nothing: bool = False


class Cases(_Strict):
    plugins: list[str] = []  # their folders' names
    cases: list[Case] = Field(min_length=1)


def cases_file(playbook_file: Path) -> Path:
    return playbook_file.with_name(playbook_file.stem + CASES_ENDING)


def read_cases(file: Path) -> Cases:
    try:
        return Cases.model_validate(read_playbook(file))
    except ValidationError as error:
        problems = [
            {
                "pointer": to_pointer(problem["loc"]),
                "message": "This key is unknown." if problem["type"] == "extra_forbidden" else problem["msg"],
            }
            for problem in error.errors()
        ]
        message = f"{file} does not hold test cases."
        raise RespiraError("respira_invalid_cases", message, data={"problems": problems}) from None
