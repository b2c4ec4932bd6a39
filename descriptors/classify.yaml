description: Labels notes or patients with a trained classifier (--set classifier.model=MODEL).
# The model brings the pipeline that it was trained on, so no other annotator is needed.
pipeline:
  - classifier
