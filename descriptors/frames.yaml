description: Everything that needs no training. Sections, concepts, cancer frames and values, each with its assertion.
pipeline:
  - sectionizer
  - sentences
  - cui_mapper
  - lexical_units
  - frame_elements
  - values
  - assertion
