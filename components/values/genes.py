"""Gene variants with their result."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import find_names
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.results import Grammar, Result, read_results
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.layout import Layout

_HYPHENATED = ("k ras", "n ras", "b raf", "ros 1", "brafv*", "idh 1", "idh 2", "brca 1", "brca 2")
_AMINO = "[acdefghiklmnpqrstvwy]"
# "V600E", "p.E746_A750del", "exon 19 deletion", "c.68_69delAG"
_CHANGE = (
    rf"(?:p\.)?(?:{_AMINO}|[a-z]{{3}}(?=\d+[a-z]{{3}}))\d{{2,4}}(?:_{_AMINO}\d{{2,4}})?"
    rf"(?:del\w*|ins\w*|dup|fs\w*|[a-z]{{3}}|{_AMINO}|\*)(?!\w)"
    r"|exon ?\d{1,2} (?:deletion|del|insertion|ins|skipping)\b"
    r"|c\.\d[\w>+\-]{2,20}|\d{2,4}(?:del|ins)[acgt]+|itd\b|tkd\b"
)
_ALTERATION = r"(?:mutations?|variants?|alterations?|rearrangements?|fusions?|translocations?|amplification|deletion)"
_PASSED_WORDS = rf"""
    {_ALTERATION} | mutational | gene | genetic | germline | somatic | pathogenic | activating | promoter | status
    | analysis | test | testing | results? | by | pcr | fish | ngs | ihc | immuno\w+ | stain\w* | sequencing
    | is | was | are | were | has | been | a | an | the | all | both | showed | shows | revealed | came | back
"""
_PASSED = rf"(?:[\s:=,\-]|\([^()]{{0,40}}\)|(?:{_PASSED_WORDS})\b)"
_GRAMMAR = Grammar(
    # "did not show an activating ", "no mutations were detected in "
    lead=re.compile(
        rf"""\b(?: (?P<negative>negative[ ]+for | no(?:[ ]evidence(?:[ ]of)?)? | without | absence[ ]of
                    | not[ ](?:show|reveal|detect|demonstrate|harbou?r|identify|have|carry|find) | not(?=[ ]an?[ ])
                    | wild[ \-]?type(?:[ ]for)?)
                 | (?P<positive>positive[ ]+for|mutated|mutant|harbou?r(?:s|ing)|carrier[ ]of|carries) )
             [ ]+(?:(?: an? | the | any | detectable | activating | pathogenic | deleterious | germline | actionable
                      | familial | known
                      | {_ALTERATION}[ ](?:(?:was|were|is|are)[ ])?(?:(?:detected|identified|found)[ ])?(?:in|of)
                    )[ ]+){{0,4}}\Z""",
        re.VERBOSE,
    ),
    result=re.compile(
        rf"""[ ]?(?P<plus>\+|\(\+\))|(?P<minus>[ ]?\(-\)|-(?=[,;/)\n]|\Z))
           | (?:{_PASSED}|(?:exon|codon)s?[ ]\d+(?:/\d+)?\b){{0,24}}?
             (?: (?P<negative>neg(?:ative)? | wild[ \-]?type | wt | absent | unmutated | non-?mutated
                    | not[ ]+(?:detected|identified|found|present|mutated|rearranged|amplified|seen)
                    | no[ ](?:evidence[ ]of[ ])?(?:\w+[ ])?{_ALTERATION})
               | (?P<uncertain>vus|of[ ](?:uncertain|unknown)[ ]significance)
               | (?P<positive>pos(?:itive)? | mutated | mutant | detected | identified | present | found | rearranged
                    | amplified | carrier)
               | (?P<pending>pending|ordered|sent|requested|performed|unknown|not[ ]done|insufficient) )\b""",
        re.VERBOSE,
    ),
)
# " germline mutation", but not " mutation analysis". Mutations in the plural are those of tumours at large.
_BARE_ALTERATION = re.compile(
    rf"[ \-](?:(?:gene|germline|promoter|pathogenic|activating) )?{_ALTERATION}(?<!s)"
    r"(?![ a-z]{0,8}(?:analys|test|stud|status|assay|panel|screen|detection|are|is |occur|have|has))\b"
)
_NO_RESULT_YET = re.compile(
    r"\b(?:for|test\w*|check|assess|evaluat\w+|order\w*|send|sent|detect|whether|await\w*|pending|codons?|covers?"
    r"|panel includes)\b[^\n;:]*\Z"
)
_SAID_OF_PATIENT = re.compile(
    r"\b(?:has|had|have|show(?:s|ed)|reveal(?:s|ed)|demonstrat(?:es|ed)|her|his|(?:cancer|[a-z]+oma|nsclc),?(?: with)?)"
    r"(?: (?:an?|the|known|germline|somatic|activating|pathogenic))* \Z"
)
# A laboratory's background text, with its references.
_BACKGROUND = re.compile(
    r"associat|correlat|predict|prognos|leads? to|sensitive to|mutually exclusive|known to|most common|et al\b"
    r"|(?:detection|analysis|presence|use) of|false[ \-]positive|approximately \d|\d ?% of|\bmarker|resulting in"
)
# What makes a result a definition or a rate: ": greater than 15%", " as follows", " in about 30% of".
_NO_FINDING_AFTER = re.compile(
    r": (?:greater|more than|>|high polysomy|gene amplification:)| as follows| to [bh]e "
    r"| in (?:approximately |about |more than )?[\d\-]+ ?%(?! of (?:the )?(?:cells|reads|nuclei|tumou?r cells))"
)
_STAINED = re.compile(r"immuno|stain|cd117|ihc|expression|[23]\+")
_ANY_CHANGE = re.compile(rf"\b(?:{_CHANGE})")
_ANY_ALTERATION = re.compile(_ALTERATION)
_REGION = re.compile(r"(?:exon|codon)s? \d+(?:/\d+)?")
_NEXT_ITEM = re.compile(r"[,;\n] ?[a-z]{3}")
_SIGNS = {"plus": "positive", "minus": "negative"}
_CONTEXT = 110


class Variants:
    """The value is the gene and its result, as in "BRAF positive"; the detail is the change, such as V600E."""

    def __init__(self, wording: Wording) -> None:
        entry = wording.entries["variant"]
        self._only_in_capitals, self._also_stained = entry.weak_names, wording.words["also_stained"]
        genes = sorted([*entry.names, *entry.weak_names], key=len, reverse=True)
        self._anchors = Phrases([*genes, *_HYPHENATED]).anchors()
        self._gene = re.compile(
            r"(?P<gene>[knb]-ra[sf]|ros-1|brca[ \-]?[12](?: ?(?:/|and|or) ?2\b)?|(?:idh|ntrk)[ \-]?[123](?:/2)?"
            rf"|{'|'.join('[ -]'.join(map(re.escape, gene.split())) for gene in genes)})"
            rf"(?:[ \-:(]{{0,3}}(?P<change>{_CHANGE})\)?|\b)"
        )

    def find(self, layout: Layout) -> Iterator[Value]:
        names = [name for name in find_names(layout, self._anchors, self._gene) if self._is_gene(layout, name)]
        results = list(read_results(layout, names, _GRAMMAR))
        tested = set()
        for result in results:
            status = result.said.lastgroup or ""
            if (
                status != "pending"
                and not self._is_about_testing(layout, result)
                and not _is_background(layout, result)
            ):
                tested.add(_symbol(result.name))
                yield _variant(layout, result.name, _SIGNS.get(status, status), result.begin, result.end)
        settled = {result.name.start() for result in results}
        for name in names:
            # Beside a gene's stated result, a bare "KRAS mutation" is the name of the test or a remark on it.
            if name.start() not in settled and (name["change"] or _symbol(name) not in tested):
                yield from _named_without_result(layout, name)

    def _is_gene(self, layout: Layout, name: re.Match[str]) -> bool:
        written = layout.cased[name.start() : name.end("gene")]
        return name["gene"] not in self._only_in_capitals or (
            written.isupper() and not layout.low.startswith((" phos", " in ", " of "), name.end())
        )

    def _is_about_testing(self, layout: Layout, result: Result) -> bool:
        """Whether it is like "no EGFR testing was done", or a stain for the protein, which says nothing of the gene."""
        low, name = layout.low, result.name
        if result.begin < name.start() and low.startswith((" test", " inhibitor", " analysis", " result"), name.end()):
            return True
        if name["gene"] not in self._also_stained or name["change"]:
            return False
        sentence = layout.clause_start(name.start(), 80), layout.clause_end(result.end, 20)
        return not _ANY_ALTERATION.search(low, name.end(), result.end) and bool(_STAINED.search(low, *sentence))


def _named_without_result(layout: Layout, name: re.Match[str]) -> Iterator[Value]:
    """Words such as "BRAF V600E" and "an EGFR mutation" say that the variant is there."""
    altered = _BARE_ALTERATION.match(layout.low, name.end())
    if (altered or name["change"]) and not layout.before(_NO_RESULT_YET, name.start(), 60):
        end = (altered or name).end()
        if not _is_in_background(layout, name.start(), end):
            yield _variant(layout, name, "positive", name.start(), end)


def _variant(layout: Layout, name: re.Match[str], status: str, begin: int, end: int) -> Value:
    return Value("variant", f"{_symbol(name)} {status}", begin, end, _change(layout, name, end))


def _is_background(layout: Layout, result: Result) -> bool:
    if _NO_FINDING_AFTER.match(layout.low, result.end) or layout.low.endswith("% of cells ", 0, result.begin):
        return True
    if layout.low.startswith("amplified by pcr", result.end - len("amplified")):
        return True
    is_loosely_worded = result.said.lastgroup == "plus" or result.said[0].startswith("harbo")
    return is_loosely_worded and _is_in_background(layout, result.begin, result.end)


def _is_in_background(layout: Layout, begin: int, end: int) -> bool:
    """In a scanned report a full stop may fall anywhere, so the sentence before counts too."""
    if layout.before(_SAID_OF_PATIENT, begin, 50):
        return False
    return bool(_BACKGROUND.search(layout.low, max(0, begin - _CONTEXT // 2), layout.clause_end(end + 20, _CONTEXT)))


def _symbol(name: re.Match[str]) -> str:
    return re.sub(r" ?(?:and|or|/) ?", "/", name["gene"]).replace("-", "").replace(" ", "").upper()


def _change(layout: Layout, name: re.Match[str], end: int) -> str | None:
    if name["change"]:
        return layout.cased[name.start("change") : name.end("change")]
    nearby = _ANY_CHANGE.search(layout.low, name.end("gene"), end + 30)
    if nearby and not _NEXT_ITEM.search(layout.low, end, nearby.start()):
        return layout.cased[nearby.start() : nearby.end()]
    if region := _REGION.search(layout.low, name.end(), end):
        return region[0]
    kind = _ANY_ALTERATION.search(layout.low, name.end(), max(end, name.end() + 15))
    return kind[0].removesuffix("s") if kind else None
