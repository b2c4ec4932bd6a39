"""A sentence as words, with the phrases of the cue file marked in it."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, compress, count
from typing import NamedTuple

from ocpipe.components.assertion.cues import TOKEN, Cues, Phrase

MAX_MARKS = 120  # a cue reaches past no more phrases than this, which keeps the work linear
JOINTS = ("comma", "and", "or")
PLACES = ("place", "of", "unchanged")
SEPARATORS = frozenset(":=-–—?([")


class Stretch(NamedTuple):
    """Words that a cue reaches. Where `located`, a place was named before them: "no mass in the liver or spleen"."""

    first: int
    stop: int
    located: bool = False


class Mark(NamedTuple):
    """A phrase found in a sentence: words `first` up to, but without, `stop`."""

    first: int
    stop: int
    role: str
    phrase: Phrase


class Sentence:
    __slots__ = ("begins", "ends", "length", "lists", "marks", "text", "words")

    def __init__(self, text: str, begin: int, end: int, cues: Cues) -> None:
        self.text = text
        self.lists = cues.words
        # Only "İ" changes its length in lower case.
        parts = TOKEN.split(text[begin:end].replace("İ", "i").lower())
        offsets = list(accumulate(map(len, parts), initial=begin))
        self.begins, self.ends = offsets[1:-1:2], offsets[2::2]
        self.length = len(self.ends)
        # The empty word stands after the last, and so also (at -1) before the first.
        self.words = [*parts[1::2], ""]
        self.marks = self._find_marks(cues.tree)

    def _find_marks(self, tree: dict[str, Phrase]) -> list[Mark]:
        words, fillers = self.words, self.lists["fillers"]
        marks: list[Mark] = []
        stop = 0
        for first in compress(count(), map(tree.__contains__, words)):
            if first < stop:
                continue
            node = longest = tree[words[first]]
            position = last = first + 1
            while following := node.next:
                word = words[position]
                position += 1
                if word in following:
                    node = following[word]
                    if node.role:
                        longest, last = node, position
                elif word not in fillers:
                    break
            if longest.role:
                stop = last
                marks.append(tuple.__new__(Mark, (first, stop, longest.role, longest)))
        return marks

    def words_of(self, begin: int, end: int) -> tuple[int, int]:
        """The first word that a span of text overlaps, and the one after its last."""
        return bisect_right(self.ends, begin), bisect_left(self.begins, end)

    def span_of(self, mark: Mark) -> tuple[int, int]:
        return self.begins[mark.first], self.ends[mark.stop - 1]

    def marks_after(self, index: int) -> tuple[list[Mark], int]:
        """The phrases that the cue `marks[index]` may reach past, and the word where it stops if none stops it."""
        beyond = index + MAX_MARKS
        return self.marks[index + 1 : beyond], self.marks[beyond].first if beyond < len(self.marks) else self.length

    def marks_before(self, index: int) -> tuple[list[Mark], int]:
        """The same, for a cue that looks back."""
        if index <= MAX_MARKS:
            return self.marks[:index], 0
        return self.marks[index - MAX_MARKS : index], self.marks[index - MAX_MARKS].first

    def starts_mark(self, position: int) -> bool:
        index = bisect_left(self.marks, (position,))
        return index < len(self.marks) and self.marks[index].first == position

    def next_word(self, position: int) -> int:
        """The first position from this one on that holds no filler."""
        while self.words[position] in self.lists["fillers"]:
            position += 1
        return position

    def previous_word(self, position: int) -> int:
        """The last position before this one that holds no filler; -1 if there is none."""
        position -= 1
        while self.words[position] in self.lists["fillers"]:
            position -= 1
        return position

    def is_set_apart(self, position: int) -> bool:
        """Whether more than a space parts a word from the one before: a line break, a tab, a stop or a wide gap."""
        return position > 0 and self.text[self.ends[position - 1] : self.begins[position]] not in ("", " ", "-")

    def label_start(self, colon: int, earliest: int) -> int:
        """Where the label of a field starts, if other text runs into it: "no tumor Perineural invasion:"."""
        text, begins = self.text, self.begins
        start = colon
        for position in range(colon - 1, max(earliest, colon - 6) - 1, -1):
            if self.is_set_apart(position):
                return position
            if text[begins[position]].isupper():
                start = position
            elif start < colon:
                break
        return start
