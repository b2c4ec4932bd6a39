description: Sections, sentences and concepts with their assertion. No neural network.
pipeline:
  - sectionizer
  - sentences
  - cui_mapper
  - assertion
