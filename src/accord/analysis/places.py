"""Point at a line of a side."""

import re
from typing import Literal

from accord.analysis.changes.survey import Survey
from accord.analysis.results import Location
from accord.paths import is_env_file

_SECRET_SETTING = re.compile(r"(?i)(passw|secret|token|credential|api_?key)\w*[\"']?\s*[:=]|://\S+:\S+@")


def place(survey: Survey, path: str, line: int, note: str, role: Literal["change", "use"] = "change") -> Location:
    """With the line's text, unless it may hold a setting's secret value."""
    source = survey.project.source(path)
    text = source.excerpt(line) if source and not is_env_file(path) else ""
    return Location(survey.side.name, path, line, role, "" if _SECRET_SETTING.search(text) else text, note)
