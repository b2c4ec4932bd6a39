import random

from ocpipe.pipeline.offsets import Utf16Offsets


def test_offsets_agree_with_the_utf16_codec():
    chance = random.Random(3)
    for _ in range(200):
        text = "".join(chance.choices("a é中🙂𝒳\r\n", k=chance.randint(0, 30)))
        offsets = Utf16Offsets(text)
        for offset in range(len(text) + 1):
            units = len(text[:offset].encode("utf-16-le")) // 2
            assert offsets.python_to_external(offset) == units
            assert offsets.external_to_python(units) == offset
