"""The built-in annotators. Each module or package here is searched for `Annotator` subclasses."""
