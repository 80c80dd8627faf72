import pytest

from accord.config import parse_settings
from accord.errors import AccordError

SAMPLE = """\
target = "main"

[checks]
test = "pytest -q"
lint = { run = ["ruff", "check", "."], timeout = 120, paths = ["*.py"] }

[queue]
strategy = "squash"
"""


@pytest.mark.parametrize(
    "saved", [SAMPLE.encode("utf-8-sig"), SAMPLE.replace("\n", "\r\n").encode(), SAMPLE.strip().encode()]
)
def test_a_file_as_editors_save_it_reads_the_same(saved):
    assert parse_settings(saved, "file") == parse_settings(SAMPLE.encode(), "file")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"[check]\n", "Did you mean `checks`?"),
        (b"[gate]\nreveiw = true", "Did you mean `review`?"),
        (b"review = true", "belongs under [gate]"),
        (b"[queue]\ntarget = 'x'", "top of the file"),
        (b"[checks]\ntest = { cmd = 'x' }", "`checks.test.cmd` is not a setting"),
        (b"[queue]\nstrategy = 'rebas'", "Did you mean `rebase`?"),
        (b"[queue]\nslots = 0", "queue.slots"),
        (b"[checks]\ntest = ' '", "not blank"),
        ("target = \u201cmain\u201d".encode(), "straight quotes"),
        (SAMPLE.encode("utf-16"), "Save it as UTF-8"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * 300_000, "over 256 KiB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_is_named_with_its_remedy(content, complaint):
    with pytest.raises(AccordError) as raised:
        parse_settings(content, "file")
    assert complaint in " ".join([raised.value.message, *raised.value.hints])


def test_the_target_can_be_named(repo):
    repo.git("branch", "develop")
    repo.write({"accord.toml": 'target = "develop"'})
    assert repo.accord("check").data["target"] == "develop"
    repo.write({"accord.toml": 'target = "devlop"'})
    assert repo.accord("check").error["code"] == "NOT_FOUND"
