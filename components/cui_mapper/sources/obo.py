"""OBO 1.2 and 1.4: each live term's name and exact synonyms, and its UMLS cross-references."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.components.cui_mapper.sources.fields import for_each_cui, numbered_lines, tui_of
from ocpipe.pipeline.errors import OcpipeError

# OBO has no semantic types: a term gets its ontology's, or T191 if it descends from a root of the neoplasms.
_TYPE_OF_ONTOLOGY = {"DOID": "T047", "MONDO": "T047", "HP": "T033", "UBERON": "T017", "CL": "T025", "CHEBI": "T103"}
_NEOPLASM_ROOTS = ("DOID:162", "DOID:14566", "MONDO:0005070", "HP:0002664")

_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_SYNONYM = re.compile(_QUOTED + r"\s*(\w*)")  # "hemangiosarcoma" EXACT []
_UNQUOTED = re.compile(r"(?:[^!{\\]|\\.)*")  # up to a comment or modifiers
_CUI = re.compile(r'(?:UMLS(?:_CUI)?:|NCIT:P207 ")(\w+)')
_STATED_TYPE = re.compile("NCIT:P106 " + _QUOTED)

_Term = defaultdict[str, list[str]]


def read(path: Path) -> Iterator[Entry]:
    terms = {_plain(term["id"][0]): term for term in _terms(path) if term["id"] and term["name"]}
    neoplasms = _descendants(terms)
    for code, term in terms.items():
        if "true" in map(_plain, term["is_obsolete"]):
            continue
        names = [_plain(term["name"][0])]
        names += (_unescaped(m[1]) for m in map(_SYNONYM.match, term["synonym"]) if m and m[2] == "EXACT")
        cuis = [m[1] for m in map(_CUI.match, term["xref"] + term["property_value"]) if m]
        scheme = code.partition(":")[0]
        stated = [tui_of(m[1]) for m in map(_STATED_TYPE.match, term["property_value"]) if m]
        tuis = stated or ["T191" if code in neoplasms else _TYPE_OF_ONTOLOGY.get(scheme)]
        yield from for_each_cui(Concept(names[0], "", tuple(filter(None, tuis)), code, scheme), cuis, names)


def _terms(path: Path) -> list[_Term]:
    terms = []
    stanza: _Term = defaultdict(list)
    for number, line in numbered_lines(path):
        line = line.strip()
        if line.startswith("["):
            stanza = defaultdict(list)
            if line.startswith("[Term]"):
                terms.append(stanza)
        elif not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise OcpipeError(f"{path}, line {number}: expected 'tag: value'. Is the file OBO, and whole?")
            stanza[tag].append(value.strip())
    return terms


def _descendants(terms: dict[str, _Term]) -> set[str]:
    children = defaultdict(list)
    for code, term in terms.items():
        for parent in term["is_a"]:
            children[_plain(parent)].append(code)
    found, waiting = set(), list(_NEOPLASM_ROOTS)
    while waiting:
        found.add(code := waiting.pop())
        waiting += children.pop(code, [])
    return found


def _plain(value: str) -> str:
    return _unescaped(_UNQUOTED.findall(value)[0]).strip()


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntW" else escape[1], value)
