"""The part of cTAKES 6.0's type system that ocpipe writes, under cTAKES's names and with its conventions."""

from ocpipe.typesystem.declaration import (
    ANNOTATION,
    BOOLEAN,
    DOUBLE,
    FLOAT,
    INTEGER,
    LONG,
    STRING,
    TOP,
    ArrayOf,
    declare,
)

PREFIX = "org.apache.ctakes.typesystem.type."

# A segment spans a section's body, without its heading.
SEGMENT = declare(PREFIX + "textspan.Segment", ANNOTATION, id=STRING, preferredText=STRING, tagText=STRING)
SIMPLE_SEGMENT = "SIMPLE_SEGMENT"  # the id of text that stands under no heading
SENTENCE = declare(PREFIX + "textspan.Sentence", ANNOTATION, sentenceNumber=INTEGER, segmentId=STRING)

BASE_TOKEN = declare(
    PREFIX + "syntax.BaseToken", ANNOTATION, tokenNumber=INTEGER, normalizedForm=STRING, partOfSpeech=STRING
)
WORD_TOKEN = declare(
    PREFIX + "syntax.WordToken", BASE_TOKEN, capitalization=INTEGER, numPosition=INTEGER, canonicalForm=STRING
)
NUM_TOKEN = declare(PREFIX + "syntax.NumToken", BASE_TOKEN, numType=INTEGER)
PUNCTUATION_TOKEN = declare(PREFIX + "syntax.PunctuationToken", BASE_TOKEN)
SYMBOL_TOKEN = declare(PREFIX + "syntax.SymbolToken", BASE_TOKEN)
NEWLINE_TOKEN = declare(PREFIX + "syntax.NewlineToken", BASE_TOKEN)

ONTOLOGY_CONCEPT = declare(
    PREFIX + "refsem.OntologyConcept",
    TOP,
    codingScheme=STRING,
    code=STRING,
    oid=STRING,
    oui=STRING,
    score=DOUBLE,
    disambiguated=BOOLEAN,
)
UMLS_CONCEPT = declare(PREFIX + "refsem.UmlsConcept", ONTOLOGY_CONCEPT, cui=STRING, tui=STRING, preferredText=STRING)

IDENTIFIED_ANNOTATION = declare(
    PREFIX + "textsem.IdentifiedAnnotation",
    ANNOTATION,
    id=INTEGER,
    ontologyConceptArr=ArrayOf(ONTOLOGY_CONCEPT),
    typeID=INTEGER,
    segmentID=STRING,
    sentenceID=STRING,
    discoveryTechnique=INTEGER,
    confidence=FLOAT,
    polarity=INTEGER,
    uncertainty=INTEGER,
    conditional=BOOLEAN,
    generic=BOOLEAN,
    subject=STRING,
    historyOf=INTEGER,
)
NEGATED, AFFIRMED = -1, 1  # polarity; 0 or unset means never assessed
BY_DICTIONARY, BY_REVIEWER, BY_ENGINE = 1, 2, 3  # discoveryTechnique
PATIENT, FAMILY_MEMBER, OTHER = "patient", "family_member", "other"  # subject

EVENT_MENTION = declare(PREFIX + "textsem.EventMention", IDENTIFIED_ANNOTATION)
ENTITY_MENTION = declare(PREFIX + "textsem.EntityMention", IDENTIFIED_ANNOTATION)
DISEASE_DISORDER_MENTION = declare(PREFIX + "textsem.DiseaseDisorderMention", EVENT_MENTION)
SIGN_SYMPTOM_MENTION = declare(PREFIX + "textsem.SignSymptomMention", EVENT_MENTION)
PROCEDURE_MENTION = declare(PREFIX + "textsem.ProcedureMention", EVENT_MENTION)
MEDICATION_MENTION = declare(PREFIX + "textsem.MedicationMention", EVENT_MENTION)
LAB_MENTION = declare(PREFIX + "textsem.LabMention", EVENT_MENTION)
ANATOMICAL_SITE_MENTION = declare(PREFIX + "textsem.AnatomicalSiteMention", ENTITY_MENTION)
TIME_ANNOTATION = declare(PREFIX + "textsem.TimeAnnotation", IDENTIFIED_ANNOTATION)
PERSON_TITLE_ANNOTATION = declare(PREFIX + "textsem.PersonTitleAnnotation", IDENTIFIED_ANNOTATION)
MODIFIER = declare(PREFIX + "textsem.Modifier", IDENTIFIED_ANNOTATION, category=STRING)
SUBJECT_MODIFIER = declare(PREFIX + "textsem.SubjectModifier", MODIFIER)
LAB_VALUE_MODIFIER = declare(PREFIX + "textsem.LabValueModifier", MODIFIER)

# cTAKES's other subtypes of IdentifiedAnnotation (dates, numerals, temporal events) are mentions only with a concept.
CLINICAL_MENTIONS = frozenset(
    {
        DISEASE_DISORDER_MENTION,
        SIGN_SYMPTOM_MENTION,
        PROCEDURE_MENTION,
        MEDICATION_MENTION,
        LAB_MENTION,
        ANATOMICAL_SITE_MENTION,
        ENTITY_MENTION,
    }
)

DOCUMENT_ID = declare(PREFIX + "structured.DocumentID", TOP, documentID=STRING)
DOCUMENT_ID_PREFIX = declare(PREFIX + "structured.DocumentIdPrefix", TOP, documentIdPrefix=STRING)
SOURCE_DATA = declare(PREFIX + "structured.SourceData", TOP, noteTypeCode=STRING, sourceOriginalDate=STRING)
METADATA = declare(
    PREFIX + "structured.Metadata", TOP, patientIdentifier=STRING, patientID=LONG, sourceData=SOURCE_DATA
)
