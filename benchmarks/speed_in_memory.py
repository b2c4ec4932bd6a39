"""Times one tool's sections, sentences, look-up and assertion, start-up left out. Runs in that tool's environment."""

import csv
import json
import sys
import time
from pathlib import Path


def names_by_cui(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["cui"]: [row["name"], *filter(None, row["synonyms"].split("|"))] for row in rows}


def medspacy(names, _lexicon):
    """Its quickest set-up: spaCy's sentencizer in place of PyRuSH."""
    import medspacy
    from medspacy.ner import TargetRule

    nlp = medspacy.load(medspacy_enable=["medspacy_target_matcher", "medspacy_context"])
    nlp.add_pipe("sentencizer", first=True)
    nlp.add_pipe("medspacy_sectionizer")
    rules = [TargetRule(name, "CONCEPT") for synonyms in names_by_cui(names).values() for name in synonyms]
    nlp.get_pipe("medspacy_target_matcher").add(rules)
    return lambda texts: sum(len(doc.ents) for doc in nlp.pipe(texts))


def edsnlp(names, _lexicon):
    import edsnlp

    nlp = edsnlp.blank("eds")
    for name in ("normalizer", "sentences", "sections"):
        nlp.add_pipe(f"eds.{name}")
    terms = [name for synonyms in names_by_cui(names).values() for name in synonyms]
    nlp.add_pipe("eds.matcher", config={"terms": {"concept": terms}, "attr": "NORM"})
    for name in ("negation", "hypothesis", "family", "history"):
        nlp.add_pipe(f"eds.{name}")
    return lambda texts: sum(len(doc.ents) for doc in nlp.pipe(texts))


def ocpipe(_names, lexicon):
    import ocpipe

    pipeline = ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": lexicon})
    return lambda texts: sum(len(document.mentions()) for document in pipeline.pipe(texts))


if __name__ == "__main__":
    tool, texts_file, *vocabulary = sys.argv[1:]
    texts = json.loads(Path(texts_file).read_text())
    annotate = {"medspacy": medspacy, "edsnlp": edsnlp, "ocpipe": ocpipe}[tool](*vocabulary)
    annotate(texts["warm_up"])
    started = time.perf_counter()
    mentions = annotate(texts["timed"])
    rate = sum(len(text.split()) for text in texts["timed"]) / (time.perf_counter() - started)
    print(json.dumps({"words_a_second": round(rate), "mentions": mentions}))
