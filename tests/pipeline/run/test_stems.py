import random
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from ocpipe.pipeline.run.stems import stem_of


@pytest.mark.parametrize("note_id", ["n1", "007", "p1/2021.03/note 1", "Müller_a.b"])
def test_a_safe_id_is_its_own_stem(note_id):
    assert stem_of(note_id) == note_id


def test_random_ids_give_distinct_stems_inside_the_folder():
    chance = random.Random(1)
    pieces = ["..", ".", "/", "\\", "a", "C:", " ", "\0", "%", "%2F", "nul", "é", "\n", "x" * 90, ".xmi", "~"]
    ids = {"".join(chance.choices(pieces, k=chance.randint(0, 6))) for _ in range(5000)}
    stems = {stem_of(note_id) for note_id in ids}
    assert len(stems) == len(ids)
    for stem in stems:
        assert PurePosixPath(stem).parts == PureWindowsPath(stem).parts == tuple(stem.split("/"))
        for part in stem.split("/"):
            assert 0 < len(part.encode()) < 200
            assert part.isprintable()
            assert part[0] not in ". "
            assert not PureWindowsPath(part).is_reserved()
