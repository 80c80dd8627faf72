"""`accord completion`. The scripts know no command, so one that is installed never goes stale."""

from pathlib import Path
from typing import Literal

from accord.context import Context
from accord.operations import operation


@operation("completion", positional=("shell", "typed"), read_only=True, local=True, is_yes=bool)
def completion(context: Context, shell: Literal["bash", "zsh", "fish"], typed: list[str] = []) -> list[str]:
    """Print the script that completes commands, flags, branches and ids when you press Tab.

    Install it once:

        accord completion bash >> ~/.bashrc
        accord completion zsh >> ~/.zshrc
        accord completion fish > ~/.config/fish/completions/accord.fish

    Args:
        shell: bash, zsh or fish.
        typed: For the script's own use: after `--`, the words so far, to be answered with what the last may become.
    """
    from accord.interfaces.cli.completion.candidates import candidates

    if not typed:
        return (Path(__file__).parent / f"accord.{shell}").read_text().splitlines()
    if shell == "bash":
        return [word for word, _ in candidates(context, _without_equals_signs(typed))]
    *before, last = typed
    flag, equals, value = last.partition("=") if last.startswith("--") else ("", "", last)
    lead = f"{flag}=" if equals else ""
    found = candidates(context, [*before, flag, value] if equals else typed)
    line = _for_zsh if shell == "zsh" else "{}\t{}".format
    return [line(lead + word, " ".join(description.split())[:80]) for word, description in found]


def _without_equals_signs(typed: list[str]) -> list[str]:
    """Bash makes three words of `--target=main`, and replaces only the last."""
    *before, last = typed
    return [*(word for word in before if word != "="), "" if last == "=" else last]


def _for_zsh(word: str, description: str) -> str:
    escaped = word.replace("\\", "\\\\").replace(":", "\\:")
    return f"{escaped}:{description}" if description else escaped
