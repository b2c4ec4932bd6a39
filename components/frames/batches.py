"""Token sequences as padded tensors."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ocpipe.components.frames.topic import UNKNOWN
from ocpipe.components.frames.vectors import normal_form
from ocpipe.pipeline.tokens import Tokens

GAPS = 5  # what stands before a token: nothing, a space, several, a line break, an empty line
CASES = 4  # small letters, a lone capital, a first capital, all capitals
GRAM_BUCKETS = 1 << 14
_LONGEST_SPELLING = 24  # of a longer word, the start and the end are read
# torch compiles an LSTM anew for each shape of batch, which takes as long as running it. So shapes are kept few.
_ROUND = [1, 2, 4, 6, *(steps << doublings for doublings in range(1, 24) for steps in (4, 5, 6, 7))]
_PRIME = np.uint32(0x01000193)
_SCRAMBLE = np.uint32(0x9E3779B1)


class Hints(NamedTuple):
    """What the other annotators and the rest of the note tell the event tagger about a line."""

    tokens: NDArray[np.int64]  # for each token, the class of its concept and its assertion
    section: int
    note: NDArray[np.float32]  # the kind of note, and the events that the text around the line seems to hold


class Line(NamedTuple):
    """A run of tokens that the encoder reads at once."""

    words: list[str]
    gaps: list[int]
    topic: int
    hints: Hints | None = None


def read_line(text: str, tokens: Tokens, first: int, stop: int, topic: int = UNKNOWN) -> Line:
    begins, ends = tokens.begins[first:stop].tolist(), tokens.ends[first:stop].tolist()
    gaps = [text[end:begin] for end, begin in zip([*begins[:1], *ends], begins, strict=False)]
    return Line(
        [text[begin:end] for begin, end in zip(begins, ends, strict=True)],
        [1 if gap == " " else _gap_kind(gap) if gap else 0 for gap in gaps],
        topic,
    )


def _gap_kind(gap: str) -> int:
    breaks = gap.count("\n") or gap.count("\r")
    return 2 + min(breaks, 2) if breaks else min(len(gap), 2)


@dataclass(frozen=True)
class Words:
    """Distinct words: a row of each tensor for each. Zero is padding, and the row of a word without a vector."""

    rows: Tensor
    cases: Tensor
    letters: Tensor
    grams: Tensor

    @classmethod
    def of(cls, words: Sequence[str], vocabulary: Mapping[str, int], device: torch.device) -> "Words":
        forms = [normal_form(word) for word in words]
        half = _LONGEST_SPELLING // 2
        marked = [f"<{form if len(form) <= _LONGEST_SPELLING else form[:half] + form[-half:]}>" for form in forms]
        letters = np.array(marked).view(np.uint32).reshape(len(words), -1)
        columns = (
            [vocabulary.get(form, 0) for form in forms],
            [word.isupper() + 2 * (word[0].isupper() and len(word) > 1) for word in words],
            letters,
            _hashed_grams(letters),
        )
        return cls(*(torch.from_numpy(np.asarray(column, np.int64)).to(device) for column in columns))

    def with_vectors_hidden(self, share: float) -> "Words":
        """So that training learns to go by spelling, as it must for unseen words."""
        return replace(self, rows=self.rows * (torch.rand(len(self.rows), device=self.rows.device) >= share))


def _hashed_grams(letters: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Buckets of each word's runs of three and four letters, and of the whole word."""
    threes = (letters[:, :-2] * _PRIME + letters[:, 1:-1]) * _PRIME + letters[:, 2:]
    fours = threes[:, :-1] * _PRIME + letters[:, 3:]
    whole = (letters * _PRIME ** np.arange(1, letters.shape[1] + 1, dtype=np.uint32)).sum(1, np.uint32, keepdims=True)
    buckets = (np.hstack([threes, fours, whole]) * _SCRAMBLE >> np.uint32(8)) % np.uint32(GRAM_BUCKETS - 1) + 1
    complete = np.hstack([letters[:, 2:], letters[:, 3:], letters[:, :1]]) > 0
    return np.asarray(buckets * complete, np.uint32)


class Wording(NamedTuple):
    """The tokens of some lines, one after another, and one more for padding. `numbers` say which word each is."""

    words: Words
    numbers: Tensor
    gaps: Tensor

    @classmethod
    def of(cls, lines: Sequence[Line], vocabulary: Mapping[str, int], device: torch.device) -> "Wording":
        tokens = list(chain.from_iterable(line.words for line in lines))
        numbers = dict(zip(dict.fromkeys(tokens), count()))
        index = np.fromiter(chain(map(numbers.__getitem__, tokens), [0]), np.int64)
        gaps = np.fromiter(chain(chain.from_iterable(line.gaps for line in lines), [0]), np.int64)
        words = Words.of(list(numbers), vocabulary, device)
        return cls(words, torch.from_numpy(index).to(device), torch.from_numpy(gaps).to(device))

    def gather(self, of_words: Tensor, batch: "Batch") -> Tensor:
        """Returns, for each token of the batch, the row of its word."""
        return torch.nn.functional.embedding(self.numbers[batch.positions], of_words)


@dataclass(frozen=True)
class Batch:
    """Lines, padded on the right. `positions` counts the tokens of all lines, and padding lies past the last."""

    positions: Tensor
    mask: Tensor
    topics: Tensor
    hints: tuple[Tensor, ...] = ()  # the fields of Hints

    def gather(self, rows: Tensor) -> Tensor:
        return torch.nn.functional.embedding(self.positions, rows)

    def scatter(self, values: Tensor, rows: Tensor) -> None:
        rows.index_copy_(0, self.positions.flatten(), values.flatten(0, 1).to(rows.dtype))


class Lines:
    """Makes batches of lines. A tensor of `size` rows has one for each of their tokens, and one for padding."""

    def __init__(self, lines: Sequence[Line], device: torch.device) -> None:
        self.lengths = np.array([len(line.words) for line in lines])
        self.starts = self.lengths.cumsum() - self.lengths
        self.size = int(self.lengths.sum()) + 1
        self._device = device
        self._topics = np.array([line.topic for line in lines])
        self._hints = None
        if hints := [line.hints for line in lines if line.hints]:
            of_tokens, sections, notes = zip(*hints, strict=True)
            self._hints = np.concatenate([*of_tokens, [0]]), np.array(sections), np.array(notes)

    def batch(self, chosen: list[int] | slice = slice(None)) -> Batch:
        lengths = self.lengths[chosen, None]
        steps = np.arange(lengths.max())
        mask = steps < lengths
        positions = np.where(mask, self.starts[chosen, None] + steps, self.size - 1)
        hints = (self._hints[0][positions], self._hints[1][chosen], self._hints[2][chosen]) if self._hints else ()
        tensors = [torch.from_numpy(a).to(self._device) for a in (positions, mask, self._topics[chosen, None], *hints)]
        return Batch(tensors[0], tensors[1], tensors[2], tuple(tensors[3:]))

    def split(self, rows: Tensor) -> Sequence[Tensor]:
        """Returns each line's own rows."""
        return torch.split(rows[:-1], self.lengths.tolist())


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    padded = np.zeros((len(rows), lengths.max()), np.int64)
    padded[np.arange(lengths.max()) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(padded).to(device)


def by_length(lengths: Sequence[float], most_tokens: int) -> Iterator[list[int]]:
    """Yields groups of positions whose lengths are alike, so that little is padding. Their sizes are round numbers."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        rows = _ROUND[max(bisect_right(_ROUND, most_tokens / round_up(lengths[order[start]])) - 1, 0)]
        yield order[start : start + rows]
        start += rows


def round_up(size: float) -> int:
    return _ROUND[bisect_left(_ROUND, size)]


def reverse(values: Tensor, mask: Tensor) -> Tensor:
    """Returns each row backwards, its padding still on the right, where it cannot touch what is read before it."""
    rows, width = mask.shape
    order = (mask.sum(1, keepdim=True) - 1 - torch.arange(width, device=mask.device)) % width
    order += torch.arange(rows, device=mask.device)[:, None] * width
    return values.flatten(0, 1).index_select(0, order.flatten()).view(values.shape)
