"""The types that cTAKES has no name for."""

from ocpipe.typesystem.ctakes import IDENTIFIED_ANNOTATION, SEGMENT
from ocpipe.typesystem.declaration import (
    ANNOTATION,
    BOOLEAN,
    DOUBLE,
    INTEGER,
    INTEGER_ARRAY,
    STRING,
    STRING_ARRAY,
    TOP,
    ArrayOf,
    declare,
)

PREFIX = "org.ocpipe.type."

# Stands in XMI files only; a document has these as attributes.
# `preAnnotated` says that ocpipe's annotators ran on the note: its frames are evidence only inside REVIEWED text.
# XML cannot carry every character: the text has a space at each of `replacedOffsets` for one of `replacedCodes`.
NOTE = declare(
    PREFIX + "Note",
    TOP,
    formatVersion=INTEGER,
    noteId=STRING,
    patientId=STRING,
    date=STRING,
    noteType=STRING,
    preAnnotated=BOOLEAN,
    textLength=INTEGER,
    replacedOffsets=INTEGER_ARRAY,
    replacedCodes=INTEGER_ARRAY,
)
# Keeps what a feature of unknown range may refer to, since UIMA drops what it cannot reach.
KEPT = declare(PREFIX + "Kept", TOP, structures=ArrayOf(TOP))

# Text whose annotations a person has checked. Annotators add no frames or mentions there.
REVIEWED = declare(PREFIX + "Reviewed", ANNOTATION, basis=STRING)
# Its basis: they marked it so (also where unset), they changed something in it, or there is no telling if they did.
MARKED, EDITED, ASSUMED = "marked", "edited", "assumed"

HEADING = declare(PREFIX + "Heading", ANNOTATION, segment=SEGMENT)

# A mention that another tool or a person marked, under a label of theirs.
SPAN = declare(PREFIX + "Span", IDENTIFIED_ANNOTATION, label=STRING)

# A frame spans its lexical unit. Its elements are indexed too; `frameElements` is unset until they were looked for.
FRAME_ELEMENT = declare(PREFIX + "FrameElement", ANNOTATION, role=STRING)
FRAME = declare(PREFIX + "Frame", IDENTIFIED_ANNOTATION, frame=STRING, frameElements=ArrayOf(FRAME_ELEMENT))

# An event is a frame of the second schema. A `mention` has the concept under an element or a trigger.
# Dates are ISO 8601 to the year, month or day. "Two years later" is `daysAfter` the event that it comes `after`.
EVENT_ELEMENT = declare(PREFIX + "EventElement", ANNOTATION, role=STRING, mention=IDENTIFIED_ANNOTATION)
EVENT = declare(
    PREFIX + "Event",
    IDENTIFIED_ANNOTATION,
    frame=STRING,
    frameElements=ArrayOf(EVENT_ELEMENT),
    modality=STRING,
    mention=IDENTIFIED_ANNOTATION,
    date=STRING,
    endDate=STRING,
    after=PREFIX + "Event",
    daysAfter=INTEGER,
)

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

# The parts of a discontinuous `target`, as begin and end in turn. They count code points, also in XMI.
PIECES = declare(PREFIX + "Pieces", TOP, target=ANNOTATION, offsets=INTEGER_ARRAY)
# A line of a brat file that has no other home. Its `kind` is brat's letter: E, R, *, A, N or #.
# `roles` go with the `targets` of an event or a relation. An event with roles is also a `frame`.
BRAT_LINK = declare(
    PREFIX + "BratLink",
    TOP,
    kind=STRING,
    label=STRING,
    roles=STRING_ARRAY,
    targets=ArrayOf(TOP),
    value=STRING,
    comment=STRING,
    frame=FRAME,
)
