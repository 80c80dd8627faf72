"""Tell what `--db`, ACCORD_DB or ACCORD_SERVER names: a file, a database or a server."""

import re

from accord.errors import AccordError, Code


def is_database(address: str | None) -> bool:
    return bool(address and address.startswith(("postgresql://", "postgres://")))


def is_server(address: str | None) -> bool:
    return bool(address and address.startswith(("http://", "https://")))


def checked(address: str) -> str:
    """No error repeats it, since it may hold a password."""
    address = address.strip() if "://" in address else address
    if re.search(r"://|^postgres(ql)?:|\b(host|dbname|password)=", address) and not (
        is_database(address) or is_server(address)
    ):
        hint = "Give a file's path, or a URL that starts with postgresql://"
        raise AccordError(Code.INVALID_INPUT, "That is no kind of store that Accord knows.", hint)
    # A driver would take the rest of the password for the host, and name it in its error.
    if is_database(address) and "@" in re.sub(r"^\w+://([^@/]*@)?", "", address):
        hint = "In a user or a password, write %40 for @ and %2F for /. Or put the password in PGPASSWORD."
        raise AccordError(Code.INVALID_INPUT, "The store's URL has an @ or a / out of place.", hint)
    return address


def without_password(url: str) -> str:
    bare = re.sub(r"^(\w+://[^:@/]*):[^@/]*@", r"\1@", url)
    return re.sub(r"(?<=[?&])\w*password=[^&]*&?", "", bare).rstrip("?&")
