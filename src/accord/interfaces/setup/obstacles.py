"""Find what would make a client skip a hook that is wired, which none of them reports. Accord lifts none of these."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from accord.interfaces.setup.files import read_settings, unreadable
from accord.interfaces.setup.jsonc import lookup, parse
from accord.interfaces.setup.parts import Hooks, Part


class Obstacle(NamedTuple):
    cause: str
    remedy: str
    is_certain: bool = True


def in_claude(parts: Sequence[Part], checkouts: Sequence[Path]) -> Iterator[Obstacle]:
    own = _hooks_among(parts).file
    yield from _unless_strict_json(own, "utf-8-sig", "Remove its comments and trailing commas.")
    names = ("settings.json", "settings.local.json")
    for file in (own, *(checkout / ".claude" / name for checkout in checkouts for name in names)):
        if _read(file).get("disableAllHooks"):
            yield _switched_off(file, "disableAllHooks")


def in_codex(parts: Sequence[Part], checkouts: Sequence[Path]) -> Iterator[Obstacle]:
    hooks = _hooks_among(parts)
    yield from _unless_strict_json(hooks.file, "utf-8", "Save it with no comment, trailing comma or byte order mark.")
    own = hooks.file.with_name("config.toml")
    for file in (own, *(checkout / ".codex/config.toml" for checkout in checkouts)):
        settings = _read(file)
        yield from (
            _switched_off(file, f"features.{name}")
            for name in ("hooks", "codex_hooks")
            if lookup(settings, ("features", name)) is False
        )
    yield from _unapproved_in_codex(hooks, lookup(_read(own), ("hooks", "state")))


def _unapproved_in_codex(hooks: Hooks, states: object) -> Iterator[Obstacle]:
    settings, remedy = _read(hooks.file), "Start Codex, enter /hooks, and approve and enable each of Accord's."
    missing, changed = [], []
    for event in hooks.events:
        name = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
        path = next(hooks.find(settings, event), None)
        state = path and lookup(states, (f"{hooks.file.resolve()}:{name}:{path[2]}:{path[4]}",))
        approved = lookup(state, ("trusted_hash",))
        if not path or not approved or lookup(state, ("enabled",)) is False:
            missing.append(event)
        elif approved != _codex_hash(name, lookup(settings, path[:3]), lookup(settings, path)):
            changed.append(event)
    if missing:
        yield Obstacle(f"Codex silently skips a hook until you approve it: {', '.join(missing)}.", remedy)
    if changed:  # How Codex computes the hash is its own affair, and may change.
        yield Obstacle(f"These hooks seem to have changed since their approval: {', '.join(changed)}.", remedy, False)


def _codex_hash(event: str, group: dict[str, Any], handler: dict[str, Any]) -> str:
    identity = {**group, "event_name": event, "hooks": [{"async": False, **handler}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"


def in_gemini(parts: Sequence[Part], checkouts: Sequence[Path]) -> Iterator[Obstacle]:
    hooks = _hooks_among(parts)
    for file in (hooks.file, *(checkout / ".gemini/settings.json" for checkout in checkouts)):
        settings = _read(file)
        if lookup(settings, ("hooksConfig", "enabled")) is False:
            yield _switched_off(file, "hooksConfig.enabled")
        if hooks.handler["command"] in (lookup(settings, ("hooksConfig", "disabled")) or ()):
            yield _switched_off(file, "hooksConfig.disabled")
    if untrusted := _untrusted_by_gemini(hooks.file, checkouts):
        more = f" and {len(untrusted) - 1} more" if len(untrusted) > 1 else ""
        yield Obstacle(
            f"Gemini CLI runs no hook or MCP server in a folder that it does not trust: {untrusted[0]}{more}.",
            "Start Gemini CLI there and trust the folder, or the parent folder of all your worktrees.",
            is_certain=False,  # It may never be run there, and an editor can vouch for a folder too.
        )


def _untrusted_by_gemini(settings: Path, checkouts: Sequence[Path]) -> list[Path]:
    asks = lookup(_read(settings), ("security", "folderTrust", "enabled")) is not False
    if not asks or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return []
    file = Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or settings.with_name("trustedFolders.json"))
    is_trusted = {
        Path(folder).parent if rule == "TRUST_PARENT" else Path(folder): rule != "DO_NOT_TRUST"
        for folder, rule in _read(file).items()
    }

    def nearest_rule(checkout: Path) -> bool:
        return next((is_trusted[each] for each in (checkout, *checkout.parents) if each in is_trusted), False)

    return [checkout for checkout in checkouts if not nearest_rule(checkout)]


def _switched_off(file: Path, setting: str) -> Obstacle:
    return Obstacle(f"`{setting}` in {file} turns the hooks off.", f"Take `{setting}` out of that file.")


def _hooks_among(parts: Sequence[Part]) -> Hooks:
    return next(part for part in parts if isinstance(part, Hooks))


def _unless_strict_json(file: Path, encoding: str, remedy: str) -> Iterator[Obstacle]:
    try:
        if (content := read_settings(file)) is not None:
            json.loads(content.decode(encoding))
    except ValueError:
        yield Obstacle(f"All of {file} is ignored, since it is not strict JSON.", remedy)


def _read(file: Path) -> dict[str, Any]:
    try:
        text = (read_settings(file) or b"").decode("utf-8-sig") if file.is_file() else ""
        return tomllib.loads(text) if file.suffix == ".toml" or not text.strip() else parse(text)
    except (ValueError, RecursionError) as error:
        raise unreadable(file, error) from None
