"""Documents, the annotator contract, descriptors and the runner."""
