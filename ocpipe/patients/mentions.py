"""A note's mentions in the built-in lexicon's categories, whichever lexicon its run used."""

import re
from functools import cache
from operator import itemgetter

from ocpipe.patients.findings import is_reviewed
from ocpipe.pipeline.descriptor import built_in_descriptors, load_descriptor
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import Record, to_record

_BUILT_IN_CODE = re.compile(r"[a-z\-]+:")  # "cancer-drug:tamoxifen", but not "DOID:162"


def categorised_mentions(record: Record) -> list[Record]:
    """In order, each with a `code` that is never None.

    No outside code tells a cancer drug or a metastasis from any other drug or disease. So where the mentions come
    from another lexicon or from cTAKES, or there are none, the built-in lexicon reads the note again.
    """
    own = [mention for mention in record["mentions"] if _BUILT_IN_CODE.match(mention["code"] or "")]
    foreign = [
        mention | {"code": ""} for mention in record["mentions"] if not _BUILT_IN_CODE.match(mention["code"] or "")
    ]
    if own and not foreign:
        return own
    found = [
        mention for mention in to_record(_concepts()(record["text"]))["mentions"] if not is_reviewed(record, mention)
    ]
    return sorted(with_uncovered(with_uncovered(own, found), foreign), key=itemgetter("begin"))


def with_uncovered(findings: list[Record], others: list[Record]) -> list[Record]:
    """The findings, and those of the others that overlap none of them."""
    covered = {offset for finding in findings for offset in range(finding["begin"], finding["end"])}
    return findings + [other for other in others if covered.isdisjoint(range(other["begin"], other["end"]))]


@cache
def _concepts() -> Pipeline:
    return Pipeline(load_descriptor(built_in_descriptors()["concepts.yaml"]))
