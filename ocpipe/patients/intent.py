"""Whether a treatment took place, or was only planned, talked of or turned down."""

import re

from ocpipe.patients.dating import lies_ahead, stated_date
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.sources import Rank
from ocpipe.pipeline.record import Record

DRUGS = ("cancer-drug:", "regimen:", "drug-class:")
_TREATMENTS = (*DRUGS, "surgery:", "therapy:")
_INTENDED = (
    r"will|would|shall|should|may(?! of|,? \d)|might|could(?! not tol)|schedul\w+|plan(?:s|ned|ning)?(?! \d)(?!:)"
    r"|to (?:undergo|have|start|begin|receive|discuss|be seen)|anticipat\w+|await\w*|appointment|proceed"
    r"|(?:wants?|wishes|hopes?|agree[sd]) (?:to|for)"
)
_TALKED_OF = (
    r"recommend\w*|consider\w*|discuss\w*|candidate|option\w*|offer\w*|refer\w*|consult\w*"
    r"|(?:we|i) (?:\w+ )?reviewed(?! (?:the|her|his) (?:path|slide|record|imag))|reviewed (?:the )?side effects"
)
_TURNED_DOWN = r"declin\w+|refus\w+|allerg\w+|too \w+ for|(?:unfit|ineligible) for|rather than|instead of"
_DONE = r"s/p|status post|after|continue|completed|following|underwent|received|and (?:had|started|began)"
# "We will start ", but not "she was referred after ".
_NOT_YET = re.compile(rf"\b(?:{_INTENDED}|{_TALKED_OF}|{_TURNED_DOWN})\b(?:(?!\b(?:{_DONE})\b)[^;])*\Z")
# " would be an option", " and trametinib are reserved", " if symptoms worsen"
_NOT_YET_AFTER = re.compile(
    r"""(?:[ ](?:and|or|plus)[ ][a-z\-]+|,[ ]which)?[ ]
          (?: (?:would|could|can|may|might)[ ]be[ ](?!continu|contribut|caus|stop|held|resum|the[ ]cause)
            | (?:is|are|was|were|remains?)[ ]
                (?:an[ ](?:option|alternative)|reserved|planned|scheduled|set[ ]for|recommended|offered|discussed)
            | (?:is[ ]|are[ ])?to[ ](?:begin|start|follow) | if\b | at[ ]progression )
      | [a-z, ]{1,25}(?:not|never)[ ](?:yet[ ])?(?:started|begun|filled|took)[ ](?:it|this|yet)\b""",
    re.VERBOSE,
)
_WAS_DISCUSSED = re.compile(r"\b(?:was|were) (?:all |also )?(?:discussed|explained)")
# Without one of these, an item of the plan is only intended: "1. Lumpectomy. 2. Radiation."
_UNDER_WAY = re.compile(
    r"\b(?:cont(?:inu\w+)?|start\w*|beg[aiu]n|resum\w+|switch\w*|stop\w*|discontinu\w+|complet\w+|finish\w+|s/p|post|on"
    r"|underwent|receiv\w+|had|tak\w+|tolerat\w+|cycle|c\d+(?:d\d+)?|today|given|refill|increase|reduce|her|his"
    r"|performed|since|show\w+|reveal\w+|done|x ?\d+)\b"
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have)\b")
# "radiation oncology", "platinum-sensitive", "methotrexate for her arthritis"
_NOT_A_TREATMENT = re.compile(
    r"[ \-](?:consult|planning|oncolog|scar|incision|site|bed|cavity|specimen|margin|naive|teaching|education|exposure"
    r"|sensitive|dose(?: reduction tech|: (?:dlp|ctdi))|carries "
    r"|for (?:her |his )?(?:rheumat|ra\b|psoria|lupus|crohn|ectopic|arthritis|vasculitis|multiple sclerosis|acne))"
)
_WAS_GIVEN = re.compile(
    r"\b(?:post|after|following|neo-?adjuvant|pre-?operative|underwent|received|effects?|changes)\b"
)
_ITEM_OPENS = re.compile(r"[\W\d]*(?:(?:neo)?adjuvant )?")
_REACH = 150


def is_remark_of_pathologist(therapy: Evidence) -> bool:
    """Outside the history, a report names drugs to say what a result predicts, unless it says that they were given."""
    return therapy.rank >= Rank.GROSS and not (therapy.is_past or _WAS_GIVEN.search(therapy.wording))


def took_place(finding: Record, evidence: Evidence) -> bool:
    note, begin, end = evidence
    stopped = any(cue["text"].lower().startswith("no longer") for cue in finding["cues"])
    if not is_affirmed(finding | {"negated": False} if stopped else finding) or note.section(begin) == "allergies":
        return False
    if evidence.is_unticked or _NOT_A_TREATMENT.match(note.low, end) or note.low.endswith("pre-", 0, begin):
        return False
    if _NOT_YET.search(evidence.lead(_REACH)) or _NOT_YET_AFTER.match(note.low, end):
        return False
    if _WAS_DISCUSSED.search(note.low, end, evidence.sentence[1]) and not _UNDER_WAY.search(evidence.lead(_REACH)):
        return False
    if date := stated_date(evidence):
        return not (lies_ahead(date) or date.evidence.words.startswith(("next", "in ")))
    return not _is_item_of_plan(evidence)


def _is_item_of_plan(evidence: Evidence) -> bool:
    """In an assessment, an item is a sentence that opens with a treatment and has no verb."""
    note, (first, _), section = evidence.note, evidence.sentence, evidence.note.section(evidence.begin)
    if section not in ("plan", "assessment", "assessment_and_plan") or note.is_report:
        return False
    if _UNDER_WAY.search(evidence.wording) or re.search(r"\bafter\b", evidence.lead(_REACH)):
        return False
    if section == "plan":
        return True
    named = [mention for mention in note.mentions_in(first, evidence.end) if mention["code"].startswith(_TREATMENTS)]
    return bool(
        named and _ITEM_OPENS.fullmatch(note.low, first, named[0]["begin"]) and not _VERB.search(evidence.wording)
    )
