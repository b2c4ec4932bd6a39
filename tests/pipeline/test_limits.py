"""Input past a limit is refused by a command whose memory and processor time are capped."""

import resource

import pytest

XMI = b'<?xml version="1.0"?>%s<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore">%s'
ENTITIES = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(12))
HUGE = 10**11


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("name", "content", "size", "cause"),
    [
        ("note.txt", b"", HUGE, "limit"),
        ("note.txt", b"mass " * 4_000_001, None, "limit"),
        ("note.xmi", XMI % (b"", b""), HUGE, "limit"),
        ("note.xmi", XMI % (b"", b'<cas:Sofa xmi:id="1">' + b"<a>" * 1_000_000), None, "nest|level|deep"),
        (
            "note.xmi",
            XMI % (b'<!DOCTYPE x [<!ENTITY e0 "x">%s]>' % ENTITIES, b"&e12;</xmi:XMI>"),
            None,
            "DOCTYPE|entit",
        ),
        ("notes.csv", b'note_id,text\n1,"', HUGE, "limit|not text|quote"),
        ("notes.jsonl", b'{"text": "', HUGE, "limit|not text"),
    ],
    ids=["huge file", "long note", "huge XMI", "deep XMI", "entity bomb", "endless cell", "endless line"],
)
def test_refused_within_the_caps(ocpipe_command, tmp_path, name, content, size, cause):
    with (tmp_path / name).open("wb") as file:
        file.write(content)
        file.truncate(size)
    done = ocpipe_command("process", "-d", "convert.yaml", name, cwd=tmp_path, preexec_fn=cap)
    assert done.returncode in (1, 2)
    assert "Traceback" not in done.stderr
    assert any(word in done.stderr for word in cause.split("|")), done.stderr
