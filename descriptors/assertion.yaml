description: Assesses the mentions that came with the input, from brat or cTAKES.
pipeline:
  - sectionizer
  - sentences
  - assertion
