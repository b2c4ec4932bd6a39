"""The contract of an annotator. Checking, help and the reference page all derive from its one declaration."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

if TYPE_CHECKING:
    from ocpipe.pipeline.document import Document
    from ocpipe.pipeline.record import Record
    from ocpipe.typesystem.schema import FrameSchema


def parameter(
    default: Any = dataclasses.MISSING, *, help: str, built_in: Sequence[str] | None = None, follows: str | None = None
) -> Any:
    """Declares a parameter, of type bool, int, float, str, Path or a Literal, a tuple of these, or one `| None`.

    A string with `built_in` is one of those names or else a path; with an empty `built_in`, any name or a path.
    Paths start at the descriptor's folder, and a run records a hash of what is there.
    One that `follows` "annotator.parameter" takes that value unless it is given its own.
    """
    return dataclasses.field(default=default, metadata={"help": help, "built_in": built_in, "follows": follows})


@dataclass_transform(kw_only_default=True, field_specifiers=(parameter,))
class Annotator:
    """A subclass is a dataclass whose fields are its parameters; the first line of its docstring is its summary.

    `needs` are the types that an earlier annotator must add, and `adds` those that this one does. `assesses` are
    those whose features it sets: a descriptor that extends another puts a new annotator of them before this one.
    `__post_init__` may refuse a setting by raising OcpipeError. Anything slow belongs in `prepare`.
    """

    name: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()
    adds: ClassVar[tuple[str, ...]] = ()
    assesses: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        for declaration in ("needs", "adds", "assesses"):
            if isinstance(getattr(cls, declaration), str):
                raise TypeError(f"{cls.__name__}.{declaration} must be a tuple of types: write (TYPE,)")
        dataclasses.dataclass(cls, kw_only=True, eq=False)

    def prepare(self) -> None:
        """Loads rules and models, once in each process, before the first batch."""

    def process(self, documents: Sequence[Document]) -> None:
        """Annotates a batch. A document's result must not depend on the others, nor double what it already holds."""
        raise NotImplementedError

    def schema(self) -> FrameSchema | None:
        """Returns the schema of the frames that this annotator adds. Called after `prepare`."""
        return None

    def concludes(self) -> bool:
        """Tells whether `conclude` has work to do. Called without `prepare`, so it must be quick."""
        return False

    def conclude(self, records: Iterable[Record], folder: Path) -> None:
        """Works across notes at the end of a run. It sees every note's record once, and writes files into `folder`."""
        raise NotImplementedError
