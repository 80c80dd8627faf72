"""Remember what the user asked their client for, and tell a question from a request."""

import re

from msgspec import Struct

from accord.store.database import Store

MAX_GOAL_LENGTH = 20_000
_WORDS_IN_A_REPLY = 4
_REFERS_BACK = re.compile(
    r"(?i)\b(yes|yep|yeah|ok|okay|sure|go|proceed|continue|it|that|this|them|those|these|both|all|again|option|one)\b"
    r"|^\S*$|\b(so|good|do)\W*$"
)

_SENTENCE_END = re.compile(r"(?<=[.!?\uff1f\u3002;])\s+|\n|, (?=(?:and|then|please)\b)")
_OPENING = r"(?:(?:ok|okay|yes|so|now|then|and|also|please|just|first|next|if so|if not|let's|lets)\b[, ]*)*"
_TO_TELL = "explain|describe|tell|show|summari[sz]e|list|compare|review|find|look|check|see|read|walk"
_TO_CHANGE = (
    "add|build|change|clean|convert|correct|create|delete|do it|do that|document|drop|extract|fix|go ahead|implement"
    "|improve|make|migrate|move|port|refactor|remove|rename|replace|rewrite|split|update|upgrade|write"
)
_ASKING = "what|why|how|where|when|which|who|is|are|does|did|should"
_POLITELY = "(?:(?:can|could|would|will) (?:you|we) (?:please |also )?)?"
_ASKS = re.compile(rf"(?i){_OPENING}(?:{_ASKING}|{_TO_TELL})\b|.*[?\uff1f]$")
_REQUESTS = re.compile(rf"(?i){_OPENING}{_POLITELY}(?:{_TO_CHANGE})\b|.*\band (?:then )?fix\b")


class Wish(Struct):
    host: str
    goal: str
    is_question: bool


def is_question(prompt: str) -> bool:
    """Something is asked and no change is requested. "How would I fix it?" is one, and "Can you fix it?" is not."""
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(prompt)]
    return any(map(_ASKS.match, sentences)) and not any(map(_REQUESTS.match, sentences))


def _is_reply(prompt: str) -> bool:
    """Such as "Yes, do that", which means nothing without what came before it. "Fix the login" stands alone."""
    return len(prompt.split()) <= _WORDS_IN_A_REPLY and bool(_REFERS_BACK.search(prompt))


def remember(store: Store, host: str, prompt: str) -> None:
    prompt = prompt.replace("\0", "").strip()[:MAX_GOAL_LENGTH]
    with store.transaction():
        earlier = wish_of(store, host) if _is_reply(prompt) else None
        goal = f"{earlier.goal}\n\n{prompt}"[-MAX_GOAL_LENGTH:] if earlier else prompt
        store.insert("wishes", Wish(host, goal, is_question(prompt)), replace_by="host")


def wish_of(store: Store, host: str) -> Wish | None:
    return store.first(Wish, "SELECT * FROM wishes WHERE host = ?", host)
