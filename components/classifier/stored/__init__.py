"""What is kept on disk: the folder of a trained classifier, and the annotated notes of a study."""
