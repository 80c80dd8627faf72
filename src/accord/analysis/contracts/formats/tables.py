"""What a migration does to tables and columns, whatever it is written in."""

from accord.analysis.contracts.terms import Definition, Family, Names, Use


def declared(names: Names, line: int) -> Definition:
    return Definition(Family.COLUMN, _lowered(names), line)


def created(names: Names, line: int, *, is_required: bool = False) -> Definition:
    names = _lowered(names)
    return Definition(Family.COLUMN, names, line, slot=".".join(names), is_required=is_required, is_step=True)


def dropped(names: Names, line: int, new_name: str = "") -> Definition:
    return Definition(Family.COLUMN, _lowered(names), line, new_name.lower(), is_step=True, is_dropped=True)


def renamed(names: Names, new_name: str, line: int) -> list[Definition]:
    return [dropped(names, line, new_name), created((*names[:-1], new_name), line)]


def used(names: Names, line: int, *, is_sure: bool = True) -> Use:
    return Use(Family.COLUMN, _lowered(names), line, is_sure)


def _lowered(names: Names) -> Names:
    return tuple(name.lower() for name in names)
