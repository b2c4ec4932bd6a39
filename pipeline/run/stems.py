"""Makes a note's id into a path that is safe on Linux, macOS and Windows."""

import hashlib
import re
import unicodedata

_MAX_BYTES = 180
# What some system forbids, and %, which brat decodes. Also a dot, space or ~ in front, and a dot or space at the end.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*%\ud800-\udfff]|\A[. ~]|[. ]\Z')
# Windows's devices, such as nul.txt, and the page that lists all notes.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?|index", re.IGNORECASE | re.DOTALL)
# A folder by such a name could collide with another note's file.
_LIKE_A_FILE = re.compile(r".*\.(xmi|xml|txt|ann|conf|html|js|css)", re.IGNORECASE)


def stem_of(note_id: str) -> str:
    """Returns the id as a path without extension. Slashes make folders, and a colon, say, becomes =3A."""
    *folders, name = note_id.split("/")
    if not name or any(not folder or _escape(folder) != folder or _LIKE_A_FILE.fullmatch(folder) for folder in folders):
        folders, name = [], note_id
    stem = "/".join([*folders, _escape(name)])
    return stem if 0 < len(stem.encode()) <= _MAX_BYTES else distinct_stem_of(note_id)


def distinct_stem_of(note_id: str) -> str:
    """Returns a stem with a hash, for an id that is too long or whose stem another id has taken."""
    start = _escape(note_id).encode()[: _MAX_BYTES // 2].decode(errors="ignore")
    return f"{start or 'note'}~{hashlib.sha256(note_id.encode(errors='surrogatepass')).hexdigest()[:16]}"


def collision_key(stem: str) -> str:
    """Returns a key that is equal for stems that some file system takes for the same."""
    return unicodedata.normalize("NFC", stem).casefold()


def _escape(name: str) -> str:
    if _RESERVED.fullmatch(name):
        return _in_hex(name[0]) + _UNSAFE.sub(lambda match: _in_hex(match[0]), name[1:])
    return _UNSAFE.sub(lambda match: _in_hex(match[0]), name)


def _in_hex(character: str) -> str:
    return "".join(f"={byte:02X}" for byte in character.encode(errors="surrogatepass"))
