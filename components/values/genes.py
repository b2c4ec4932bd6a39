"""Gene variants with their result."""

import re
from collections.abc import Iterator

from ocpipe.components.values.anchors import Anchors
from ocpipe.components.values.results import Wording, find_names, read_results
from ocpipe.components.values.scan import Scan
from ocpipe.components.values.value import Value

_GENES = (
    *("akt1", "alk", "apc", "atm", "atrx", "bap1", "braf", "brca", "brca1", "brca2", "cdh1"),
    *("cdkn2a", "chek2", "ctnnb1", "egfr", "esr1", "fgfr1", "fgfr2", "fgfr3", "flt3", "hras", "idh"),
    *("idh1", "idh2", "jak2", "kit", "kras", "met", "myc", "myd88", "nf1", "npm1", "nras"),
    *("nrg1", "ntrk", "ntrk1", "ntrk2", "ntrk3", "palb2", "pdgfra", "pik3ca", "pole", "pten", "ras"),
    *("rb1", "ret", "ros1", "smad4", "stk11", "tert", "tp53", "vhl"),
)
# These are ordinary words too, and eGFR is a kidney test.
_ONLY_IN_CAPITALS = {"met", "kit", "ret", "pole", "ras", "atm", "apc", "egfr", "alk"}
_GENE_ANCHORS = Anchors(*(f" {gene} " for gene in _GENES), " k ras ", " n ras ", " b raf ", " ros 1 ", " brafv")
_AMINO = "[acdefghiklmnpqrstvwy]"
# "V600E", "p.E746_A750del", "exon 19 deletion", "c.68_69delAG"
_CHANGE = (
    rf"(?:p\.)?(?:{_AMINO}|[a-z]{{3}}(?=\d+[a-z]{{3}}))\d{{2,4}}(?:_{_AMINO}\d{{2,4}})?"
    rf"(?:del\w*|ins\w*|dup|fs\w*|[a-z]{{3}}|{_AMINO}|\*)(?!\w)"
    r"|exon ?\d{1,2} (?:deletion|del|insertion|ins|skipping)\b|c\.\d[\w>+\-]{2,20}|\d{2,4}(?:del|ins)[acgt]+|itd\b"
    r"|tkd\b"
)
_ALTERATION = r"(?:mutations?|variants?|alterations?|rearrangements?|fusions?|translocations?|amplification|deletion)"
_GENE = re.compile(
    r"(?P<gene>[knb]-ra[sf]|ros-1|brca[ \-]?[12](?: ?(?:/|and|or) ?2\b)?|(?:idh|ntrk)[ \-]?[123](?:/2)?"
    rf"|{'|'.join(sorted(_GENES, key=len, reverse=True))})"
    rf"(?:[ \-:(]{{0,3}}(?P<change>{_CHANGE})\)?|\b)"
)
_FILLER = (
    rf"(?:[\s:=,\-]|\([^()]{{0,40}}\)|(?:{_ALTERATION}|mutational|gene|genetic|germline|somatic|pathogenic|activating"
    r"|promoter|status|analysis|test|testing"
    r"|results?|by|pcr|fish|ngs|ihc|immuno\w+|stain\w*|sequencing|is|was|are|were|has|been|a|an|the|all|both|showed|shows|revealed|came"
    r"|back|(?:exon|codon)s? \d+)\b)"
)
_GENE_WORDING = Wording(
    lead=re.compile(
        rf"""\b(?: (?P<negative>negative[ ]+for|no(?:[ ]evidence[ ]of)?|not[ ]
              (?:show|reveal|detect|demonstrate|harbou?r|identify|have|carry|find)|not(?=[ ]an?[ ])|without
                      |wild[ \-]?type(?:[ ]for)?
                    |absence[ ]of)
                 | (?P<positive>positive[ ]+for|mutated|mutant|harbou?r(?:s|ing)|carrier[ ]of|carries) )
             [ ]+(?:(?:an?|the|any|detectable|activating|pathogenic|deleterious|germline|actionable|familial|known
                   |{_ALTERATION}[ ](?:(?:was|were|is|are)[ ])?(?:(?:detected|identified|found)[ ])?(?:in
                           |of))[ ]+){{0,4}}\Z""",
        re.VERBOSE,
    ),
    result=re.compile(
        rf"""[ ]?(?P<plus>\+|\(\+\))|(?P<minus>[ ]?\(-\)|-(?=[,;/)\n]))
           | {_FILLER}{{0,24}}?
             (?: (?P<negative>neg(?:ative)?|wild[ \-]?type|wt|not[ ]+
                   (?:detected|identified|found|present|mutated|rearranged|amplified|seen)
                    | absent|unmutated|non-?mutated|no[ ](?:evidence[ ]of[ ])?(?:\w+[ ])?{_ALTERATION})
               | (?P<uncertain>vus|of[ ](?:uncertain|unknown)[ ]significance)
               | (?P<positive>pos(?:itive)?|mutated|mutant|detected|identified|present|found|rearranged|amplified
                     |carrier)
               | (?P<pending>pending|ordered|sent|requested|performed|unknown|not[ ]done|insufficient) )\b""",
        re.VERBOSE,
    ),
)
_BARE_ALTERATION = re.compile(
    rf"[ \-](?:(?:gene|germline|promoter|pathogenic|activating) )?{_ALTERATION}"
    rf"(?![ a-z]{{0,8}}(?:analys|test|stud|status|assay|panel|screen|are|is |occur|have|has))\b"
)
_NO_RESULT_YET = re.compile(
    r"\b(?:for|test\w*|check|assess|evaluat\w+|order\w*|send|sent|detect|whether|await\w*|pending|codons?|covers?"
    r"|panel includes)\b[^\n;:]*\Z"
)
_ANY_CHANGE = re.compile(rf"\b(?:{_CHANGE})")
_ANY_ALTERATION = re.compile(_ALTERATION)


def find_variants(scan: Scan) -> Iterator[Value]:
    """The value is the gene and its result, as in "BRAF positive"; the detail is the change, such as V600E."""
    names = [name for name in find_names(scan, _GENE_ANCHORS, _GENE) if _is_gene(scan, name)]
    settled = set()
    for result in read_results(scan, names, _GENE_WORDING):
        settled.add(result.name.start())
        status = result.wording.lastgroup
        if status != "pending" and not _is_about_testing(scan, result.name, result.wording):
            status = {"plus": "positive", "minus": "negative"}.get(status or "", status)
            yield Value(
                "variant",
                f"{_symbol(result.name)} {status}",
                result.begin,
                result.end,
                _change(scan, result.name, result.end),
            )
    for name in names:
        altered = _BARE_ALTERATION.match(scan.low, name.end())
        if name.start() in settled or not (altered or name["change"]) or scan.before(_NO_RESULT_YET, name.start(), 60):
            continue
        end = (altered or name).end()
        yield Value("variant", f"{_symbol(name)} positive", name.start(), end, _change(scan, name, end))


def _is_gene(scan: Scan, name: re.Match[str]) -> bool:
    written = scan.cased[name.start() : name.end("gene")]
    return name["gene"] not in _ONLY_IN_CAPITALS or (
        written.isupper() and not scan.low.startswith((" phos", " in ", " of "), name.end())
    )


def _is_about_testing(scan: Scan, name: re.Match[str], wording: re.Match[str]) -> bool:
    """ "No EGFR testing was done", and a stain for the protein, which says nothing of the gene."""
    if wording.start() < name.start() and scan.low.startswith(
        (" test", " inhibitor", " analysis", " result"), name.end()
    ):
        return True
    stained = name["gene"] in ("egfr", "kit", "myc", "pten", "atrx") and not name["change"]
    return stained and bool(
        re.search(
            "immuno|stain|cd117|ihc", scan.low[scan.clause_start(name.start(), 80) : max(name.start(), wording.end())]
        )
    )


def _symbol(name: re.Match[str]) -> str:
    return re.sub(r" ?(?:and|or|/) ?", "/", name["gene"]).replace("-", "").replace(" ", "").upper()


def _change(scan: Scan, name: re.Match[str], end: int) -> str | None:
    nearby = _ANY_CHANGE.search(scan.low, name.end("gene"), end + 30) or (
        name["change"] and _ANY_CHANGE.search(name["change"])
    )
    if name["change"]:
        return scan.cased[name.start("change") : name.end("change")]
    if nearby and not re.search(r"[,;\n] ?[a-z]{3}", scan.low[end : nearby.start()]):
        return scan.cased[nearby.start() : nearby.end()]
    kind = _ANY_ALTERATION.search(scan.low, name.end(), max(end, name.end() + 15))
    return kind[0].removesuffix("s") if kind else None
