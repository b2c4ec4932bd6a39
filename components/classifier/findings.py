"""The pipeline's findings as features. They describe any note: nothing here knows what is being predicted."""

from collections.abc import Iterable
from typing import Any


def finding_terms(record: dict[str, Any]) -> list[str]:
    return []


def value_numbers(records: Iterable[dict[str, Any]]) -> dict[str, float]:
    return {}
