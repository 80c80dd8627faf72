"""Point at a line of a side, and quote it unless it may hold a secret."""

import re
from typing import Literal

from accord.analysis.changes.survey import Survey
from accord.analysis.eligibility import other_language
from accord.analysis.languages import language_for
from accord.analysis.results import Location
from accord.analysis.source import Source
from accord.paths import is_env_file

Role = Literal["change", "use"]

_SECRET = r"(?i:passw|secret|token|credential|api_?key)\w*[\"']?\s*"
_ADDRESS_WITH_PASSWORD = r"://\S+:\S+@"
_IN_DATA = rf"{_SECRET}[:=]|{_ADDRESS_WITH_PASSWORD}"
# Code is full of variables with such names, so there it takes a string: given outright, or anywhere in a constant.
_IN_CODE = (
    rf"{_SECRET}(:\s*\w+\s*=|:=|[:=])\s*\w?[\"'`]|^(?=[A-Z_\d]+\b)\w*{_SECRET}[:=].*[\"'`]|{_ADDRESS_WITH_PASSWORD}"
)


def place(survey: Survey, path: str, line: int, note: str, role: Role = "change") -> Location:
    return place_in(survey.project.source(path), survey.side.name, path, line, note, role)


def place_in(source: Source | None, side: str, path: str, line: int, note: str, role: Role = "change") -> Location:
    text = source.excerpt(line) if source and not is_env_file(path) else ""
    is_secret = re.search(_IN_CODE if language_for(path) or other_language(path) else _IN_DATA, text)
    return Location(side, path, line, role, "" if is_secret else text, note)
