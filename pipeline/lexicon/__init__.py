"""The oncology lexicon, and what it knows of a concept: its organ, its histology, its drugs and their codes."""

from ocpipe.pipeline.lexicon.anatomy import Organ, Site, organ_named, organs
from ocpipe.pipeline.lexicon.meanings import Histology, Meaning, Meanings

__all__ = ["Histology", "Meaning", "Meanings", "Organ", "Site", "organ_named", "organs"]
