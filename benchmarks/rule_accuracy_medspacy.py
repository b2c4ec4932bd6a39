"""medspaCy's side of rule_accuracy.py, with its default rules. Runs in medspaCy's own environment."""

import json
import sys

import medspacy
from loguru import logger
from medspacy.context import ConText
from medspacy.section_detection import Sectionizer

logger.remove()  # PyRuSH logs every token
nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_pyrush"])
context = ConText(nlp, input_span_type="group")  # a group may hold spans that overlap
sectionizer = Sectionizer(nlp)


def negated(text: str, spans: list[list[int]]) -> list[list[int]]:
    doc = nlp(text)
    found = [doc.char_span(begin, end, "FINDING", alignment_mode="expand") for begin, end in spans]
    doc.spans["medspacy_spans"] = found
    context(doc)
    return [span for span, finding in zip(spans, found, strict=True) if finding._.is_negated]


def headings(text: str) -> list[list[int]]:
    doc = sectionizer(nlp.make_doc(text))
    titles = [doc[section.title_start : section.title_end] for section in doc._.sections]
    return [[title.start_char, title.end_char] for title in titles if len(title)]


examples = json.load(sys.stdin)
print(json.dumps([headings(e["text"]) if e["spans"] is None else negated(e["text"], e["spans"]) for e in examples]))
