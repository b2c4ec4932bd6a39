description: Everything that needs no training. Sections, concepts, frames, values, events and diagnoses.
pipeline:
  - sectionizer
  - sentences
  - cui_mapper
  - lexical_units
  - frame_elements
  - values
  - assertion
  - events
  - event_qualifiers
  - specimens
  - diagnoses
  - amendments
