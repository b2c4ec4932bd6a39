description: No annotator. Changes the format of the notes and of the annotations that they bring.
pipeline: []
