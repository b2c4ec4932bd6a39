"""The kinds of finding that a person can review: mentions, frames and events, under their names in a record.

Text that was reviewed in an export without events says nothing about events, and so for each kind.
"""

from collections.abc import Iterable
from typing import Any

from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import is_a
from ocpipe.typesystem.frame_kinds import FRAME_KINDS, FRAMES

MENTIONS = "mentions"
# Reviewed text that names no kinds was stored before there were events.
UNSTATED_KINDS = frozenset({MENTIONS, FRAMES.name})

_MENTION_TYPES = (own.SPAN, ctakes.EVENT_MENTION, ctakes.ENTITY_MENTION)


def kinds_under_review(reviewed: Any) -> frozenset[str]:
    """Returns the kinds of finding that were checked in the text of an `own.REVIEWED`."""
    return UNSTATED_KINDS if reviewed.kinds is None else frozenset(reviewed.kinds.split())


def kinds_feature(kinds: Iterable[str]) -> str:
    """Returns the kinds as the string that a feature holds."""
    return " ".join(sorted(kinds))


def kinds_added(type_names: Iterable[str]) -> set[str]:
    """Returns the kinds of finding among the types that annotators add."""
    kinds = set()
    for name in type_names:
        kinds |= {kind.name for kind in FRAME_KINDS if is_a(name, kind.frame_type)}
        if name == ctakes.IDENTIFIED_ANNOTATION or any(is_a(name, mention) for mention in _MENTION_TYPES):
            kinds.add(MENTIONS)
    return kinds
