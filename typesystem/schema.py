"""The frame schema: which frames there are, and which roles each may have."""

from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class FrameSchema:
    """`frames` gives each frame's roles, the master frame's included.

    Where `lexical_units` lists words for a frame, only those can evoke it.
    """

    frames: dict[str, tuple[str, ...]]
    lexical_units: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(role for roles in self.frames.values() for role in roles))

    def allows(self, frame: str, role: str) -> bool:
        return role in self.frames.get(frame, ())

    def to_data(self) -> dict[str, Any]:
        return {
            "frames": {
                name: {"roles": list(roles), "lexical_units": list(self.lexical_units.get(name, ()))}
                for name, roles in self.frames.items()
            }
        }

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """From the content of a schema file. Raises ValueError with the cause."""
        content = _mapping(data, "the schema", {"master", "frames"})
        if not isinstance(content.get("frames"), dict) or not content["frames"]:
            raise ValueError("'frames' must map each frame's name to its roles")
        inherited = _words(_mapping(content.get("master"), "master", {"roles"}), "roles", "master")
        frames, lexical_units = {}, {}
        for name, body in content["frames"].items():
            frame = _mapping(body, name, {"roles", "lexical_units"})
            frames[name] = tuple(dict.fromkeys(inherited + _words(frame, "roles", name)))
            if words := _words(frame, "lexical_units", name):
                lexical_units[name] = words
            for label in (name, *frames[name]):
                if not (str(label).isascii() and str(label).replace("-", "_").isidentifier()):
                    raise ValueError(f"'{label}' must be a name of letters, digits, _ and -, as brat requires")
        return cls(frames, lexical_units)


def _mapping(data: Any, owner: str, keys: set[str]) -> dict[str, Any]:
    if data is None:
        return {}
    if not isinstance(data, dict) or not set(data) <= keys:
        raise ValueError(f"{owner} must be a mapping with no keys but {' and '.join(sorted(keys))}")
    return data


def _words(content: dict[str, Any], key: str, owner: str) -> tuple[str, ...]:
    words = content.get(key) or []
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ValueError(f"the {key} of {owner} must be a list of names")
    return tuple(words)
