"""Which messages make one conversation."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

_PREFIXES = re.compile(
    r"(?:\s*(?:\[[^\]]{0,40}\]\s*)?(?:re|fwd?|aw|wg|sv|tr|回复|回覆|答复|答覆|转发|轉寄|轉發)(?:\[\d+\])?\s*[:：])*"
    r"\s*(?:\[[^\]]{0,40}\]\s*(?=\S))?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]+")


def base_subject(subject: str) -> str:
    """Without "Re:", "转发：", a mailing list's tag and the like."""
    return _PREFIXES.sub("", subject, count=1)


def name_of(sender: str) -> str:
    """From `Ines <ines@example.org>` or `ines@example.org (Ines)`; the address if there is no name."""
    commented = re.fullmatch(r"[^<>()]+ \((.+)\)", sender)
    return commented[1] if commented else re.sub(r'<[^<>]*>|"', "", sender).strip() or sender.strip("<>")


def thread_key(subject: str, otherwise: str) -> str:
    """The same for every message of a conversation. `otherwise` tells apart those that have no subject."""
    return sha256((base_subject(subject).casefold() or otherwise).encode(errors="replace")).hexdigest()[:16]


def conversations(messages: Sequence[tuple[str, Mapping[str, Any]]]) -> list[int]:
    """A number for each (subject, meta) of one base subject, oldest first. One conversation has one number.

    Messages are linked by the ids that they cite. A reply that cites none of them joins the latest of its people.
    """
    parents = list(range(len(messages)))
    first_with_id: dict[str, int] = {}
    latest_with_person: dict[str, int] = {}

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    for number, (subject, meta) in enumerate(messages):
        cited = str(meta.get("references") or "").split()
        linked = [first_with_id.setdefault(id_, number) for id_ in (*cited, meta.get("message_id")) if id_]
        named = [str(meta.get(field) or "").casefold() for field in ("author", "from", "to", "cc")]
        people = _ADDRESS.findall(" ".join(named)) + list(filter(None, named))
        if (cited or is_reply(subject)) and not any(other < number for other in linked):
            linked.append(
                max((latest_with_person[each] for each in people if each in latest_with_person), default=number)
            )
        for other in linked:
            parents[root(number)] = root(other)
        latest_with_person |= dict.fromkeys(people, number)
    return [root(number) for number in range(len(messages))]


def is_reply(subject: str) -> bool:
    return re.search("[:：]", subject.removesuffix(base_subject(subject))) is not None
