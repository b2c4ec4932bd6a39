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
# `dateOrder` is dmy or mdy where the order of day and month in its source is known.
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
    soughtKinds=STRING,
    dateOrder=STRING,
    textLength=INTEGER,
    replacedOffsets=INTEGER_ARRAY,
    replacedCodes=INTEGER_ARRAY,
)
# Keeps what a feature of unknown range may refer to, since UIMA drops what it cannot reach.
KEPT = declare(PREFIX + "Kept", TOP, structures=ArrayOf(TOP))

# Text whose annotations a person has checked. Annotators add no frames or mentions there.
# `kinds` are the kinds of finding that were under review, joined by spaces: see finding_kinds.py.
REVIEWED = declare(PREFIX + "Reviewed", ANNOTATION, basis=STRING, kinds=STRING)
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
# `qualifiers` are words parted by spaces, such as why a drug ended.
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
    qualifiers=STRING,
)

# A `site` or `histology` below is the code of a concept in the lexicon, and a `side` is left, right or bilateral.
# The kind of a note is pathology, radiology or clinic.
NOTE_KIND = declare(PREFIX + "NoteKind", TOP, kind=STRING)
PATHOLOGY, RADIOLOGY, CLINIC = "pathology", "radiology", "clinic"

# A part of a pathology report. It begins with its `heading`, which names the specimen.
SPECIMEN_HEADING = declare(PREFIX + "SpecimenHeading", ANNOTATION)
SPECIMEN_PART = declare(
    PREFIX + "SpecimenPart",
    ANNOTATION,
    label=STRING,
    heading=SPECIMEN_HEADING,
    site=STRING,
    side=STRING,
    sampling=STRING,
)
RESECTION, BIOPSY, NEEDLE = "resection", "biopsy", "needle"

# A cancer that a note names, with an event's `modality`. Its elements are the words for its SITE and SIDE.
# `siteBasis` says how the site is known, and `confidence` how likely it is the site of the primary.
DIAGNOSIS_ELEMENT = declare(PREFIX + "DiagnosisElement", ANNOTATION, role=STRING)
DIAGNOSIS = declare(
    PREFIX + "Diagnosis",
    ANNOTATION,
    modality=STRING,
    histology=STRING,
    site=STRING,
    siteBasis=STRING,
    confidence=DOUBLE,
    side=STRING,
    status=STRING,
    historical=BOOLEAN,
    event=EVENT,
    frameElements=ArrayOf(DIAGNOSIS_ELEMENT),
)
# The site is called the cancer's own, is where it was found, or is inferred from the rest of the note.
NAMED, FOUND, INFERRED = "named", "found", "inferred"
# What a diagnosis is said to be, if anything.
METASTATIC, RECURRENT, RESIDUAL, NEW_PRIMARY = "metastatic", "recurrent", "residual", "new primary"

# What a report takes back. A corrected side or site spans the new words, and has the old value in `was` if it is told.
# `parts` are the labels of the specimen parts that it names, parted by spaces.
AMENDMENT = declare(PREFIX + "Amendment", ANNOTATION, kind=STRING, value=STRING, was=STRING, parts=STRING)
SIDE, SITE, REISSUE = "side", "site", "reissue"
# A passage that corrects a detail, gives a new diagnosis, or replaces the report's cancer by something benign.
CORRECTION, NEW_DIAGNOSIS, WITHDRAWAL = "correction", "diagnosis", "withdrawal"

# A value is a `number` or else a string `value`. `part` names a specimen part; `details` is a JSON object.
# It is said of a `diagnosis`, or of something at a `site` and `side`. `about` names what it describes, if no cancer.
# Outside pathology, a size or a grade has in `ofPrimary` the chance that it is a primary tumour's at diagnosis.
VALUE = declare(
    PREFIX + "Value",
    IDENTIFIED_ANNOTATION,
    kind=STRING,
    value=STRING,
    number=DOUBLE,
    frame=FRAME,
    part=STRING,
    details=STRING,
    diagnosis=DIAGNOSIS,
    site=STRING,
    side=STRING,
    about=STRING,
    ofPrimary=DOUBLE,
)

# What a site's own lexicon says of one of its concepts in this note; `details` is a JSON object.
CONCEPT_FACTS = declare(PREFIX + "ConceptFacts", TOP, code=STRING, details=STRING)
# Words that a site's lexicon says to ignore. No mention, frame or event may stand on them.
IGNORED = declare(PREFIX + "Ignored", ANNOTATION)
# Words whose assertion a site's cue file decides: the `attribute` of that file is "given" or "lifted", says `value`.
CUE_SCOPE = declare(PREFIX + "CueScope", ANNOTATION, attribute=STRING, value=STRING)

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
