"""The types that cTAKES has no name for."""

from ocpipe.typesystem.ctakes import IDENTIFIED_ANNOTATION, SEGMENT
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, DOUBLE, INTEGER, STRING, TOP, ArrayOf, declare

PREFIX = "org.ocpipe.type."

# `preAnnotated` says that ocpipe's annotators ran on the note: its frames are evidence only inside REVIEWED text.
NOTE = declare(
    PREFIX + "Note", TOP, formatVersion=INTEGER, patientId=STRING, date=STRING, noteType=STRING, preAnnotated=BOOLEAN
)
# Text whose annotations a person has checked. Annotators add no frames or mentions there.
REVIEWED = declare(PREFIX + "Reviewed", ANNOTATION)

HEADING = declare(PREFIX + "Heading", ANNOTATION, segment=SEGMENT)

# A mention that another tool or a person marked, under a label of theirs.
SPAN = declare(PREFIX + "Span", IDENTIFIED_ANNOTATION, label=STRING)

# A frame spans its lexical unit. Its elements are indexed too; `frameElements` is unset until they were looked for.
FRAME_ELEMENT = declare(PREFIX + "FrameElement", ANNOTATION, role=STRING)
FRAME = declare(PREFIX + "Frame", IDENTIFIED_ANNOTATION, frame=STRING, frameElements=ArrayOf(FRAME_ELEMENT))

# A value is a `number` or else a string `value`. `part` names a specimen part; `details` is a JSON object.
VALUE = declare(
    PREFIX + "Value",
    IDENTIFIED_ANNOTATION,
    kind=STRING,
    value=STRING,
    number=DOUBLE,
    frame=FRAME,
    part=STRING,
    details=STRING,
)

# The words that decided one `attribute` (negated, uncertain, historical, conditional, subject) of their target.
CUE = declare(PREFIX + "AssertionCue", ANNOTATION, attribute=STRING, target=IDENTIFIED_ANNOTATION)

KEYWORD_WINDOW = declare(PREFIX + "KeywordWindow", ANNOTATION, keyword=STRING)
LABEL = declare(PREFIX + "Label", TOP, name=STRING, value=STRING, score=DOUBLE)
