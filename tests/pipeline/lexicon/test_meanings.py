import csv
import re

import pytest

import ocpipe
from ocpipe import OcpipeError
from ocpipe.pipeline.crosswalk import ICDO_MORPHOLOGY, ICDO_TOPOGRAPHY, read_crosswalks
from ocpipe.pipeline.lexicon import Meanings, built_in, organ_named, organs
from ocpipe.pipeline.lexicon.meanings import BUILT_IN
from ocpipe.pipeline.lexicon.wording import meaning_of_short_form, meaning_of_treatment, refine

CONCEPTS = built_in.concepts().values()


def histology(slug):
    return BUILT_IN.of_code(f"cancer:{slug}").histology


def meanings_in(text, lexicon="oncology"):
    record = ocpipe.to_record(ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": lexicon})(text))
    return [Meanings.of_record(record).of_mention(mention) for mention in record["mentions"]]


def test_a_mention_tells_its_site_histology_and_drugs():
    lobe, cancer, operation, regimen, brand = meanings_in("RUL; lung adenocarcinoma; Whipple; FOLFOX; Lonsurf")
    assert (lobe.site.organ.name, lobe.site.side, lobe.site.within[-1]) == ("lung", "right", "site:lung")
    assert (cancer.site, cancer.histology.name) == (organ_named("lung").site, "adenocarcinoma")
    assert operation.site.organ.name == "pancreas"
    assert regimen.drugs == ("fluorouracil", "leucovorin", "oxaliplatin")
    assert regimen.anticancer_drugs == ("fluorouracil", "oxaliplatin")
    assert brand.drugs == ("trifluridine", "tipiracil")


def test_another_tools_mention_is_known_by_its_cui():
    mention = {"code": "372244006", "cui": built_in.concepts()["cancer:melanoma"].cui, "name": "Melanoma"}
    assert BUILT_IN.of_mention(mention).histology.usual_organ.name == "skin"
    assert BUILT_IN.of_mention({"code": None, "cui": None, "name": None}).category == ""


def test_histologies_agree_where_one_only_says_more():
    assert histology("invasive-ductal-carcinoma").agrees_with(histology("adenocarcinoma"))
    assert histology("ductal-carcinoma-in-situ").agrees_with(histology("invasive-ductal-carcinoma"))
    assert not histology("invasive-ductal-carcinoma").agrees_with(histology("invasive-lobular-carcinoma"))
    assert not histology("small-cell-carcinoma").agrees_with(histology("non-small-cell-carcinoma"))
    assert histology("papillary-carcinoma").in_organ(organ_named("kidney")).name == "papillary renal cell carcinoma"


@pytest.mark.parametrize(
    ("head", "phrase", "expected"),
    [
        ("carcinoma", "carcinoma, invasive, poorly differentiated, ductal type", "invasive-ductal-carcinoma"),
        ("renal-cell-carcinoma", "RCC, clear cell type", "clear-cell-renal-cell-carcinoma"),
        ("squamous-cell-carcinoma", "non-keratinizing invasive SCC", "non-keratinizing-squamous-cell-carcinoma"),
        ("carcinoma", "Invasive ductal and partially mucinous carcinoma", "mixed-ductal-and-mucinous-carcinoma"),
        ("astrocytoma", "astrocytoma, WHO grade III", "anaplastic-astrocytoma"),
        ("thymoma", "thymoma, type B2", "type-b2-thymoma"),
        ("invasive-ductal-carcinoma", "invasive ductal carcinoma with lobular features", "invasive-ductal-carcinoma"),
        ("melanoma", "melanoma, not of the nodular type", "melanoma"),
        ("adenocarcinoma", "adenocarcinoma, tubular and mucinous", "adenocarcinoma"),
        (None, "Invasive ductal carciannaa", "invasive-ductal-carcinoma"),
        (None, "invasive cancer", None),
        (None, "blorptoma", None),
    ],
)
def test_a_diagnosis_is_as_specific_as_its_words(head, phrase, expected):
    assert refine(head and histology(head), phrase) == (expected and histology(expected))


def test_an_ambiguous_abbreviation_has_a_meaning_only_when_asked():
    assert meaning_of_short_form("UC").histology == histology("urothelial-carcinoma")
    assert meaning_of_treatment("Cis").drugs == ("cisplatin",)
    assert meaning_of_treatment("GnP").drugs == ("gemcitabine", "paclitaxel")
    assert meanings_in("UC, cis") == []


def test_every_fact_names_what_the_lexicon_has():
    targets = {"site": ["site"], "part_of": ["site"], "usual_site": ["site"], "drugs": ["cancer-drug", "drug"]}
    targets |= dict.fromkeys(("is_a", "histology"), ("cancer", "neoplasm"))
    named = [
        (slug, targets[fact])
        for c in CONCEPTS
        for fact in targets.keys() & c.facts
        for slug in c.facts[fact].split(",")
    ]
    named += [
        (slug, ["cancer"])
        for organ in organs().values()
        for slug in (*organ.typical_histologies, *organ.histologies, *organ.histologies.values())
    ]
    named += [(code[5:], ["site"]) for organ in organs().values() for pair in organ.subsites.items() for code in pair]
    assert [
        slug for slug, among in named if slug not in ("none", "bcg", "car-t") and not built_in.code_of(slug, *among)
    ] == []
    assert all(BUILT_IN.of_code(c.code).site for c in CONCEPTS if c.facts.keys() & {"site", "part_of"})
    assert all(len(BUILT_IN.of_code(c.code).drugs) > 0 for c in CONCEPTS if c.code.startswith("regimen:"))
    assert {name for o in organs().values() for name in (*o.spreads_to, *o.lies_against)} <= organs().keys()


def test_every_ncit_code_is_in_the_open_terminologies(shared):
    files = [path for path in (shared / "terminology").glob("*/*") if path.suffix in (".csv", ".obo", ".json")]
    known = {code for path in files for code in re.findall(r"\bC\d{3,6}\b", path.read_text("utf-8", "replace"))}
    ours = {concept.facts[fact] for concept in CONCEPTS for fact in ("ncit", "coded_as") if fact in concept.facts}
    assert len(ours) > 600
    assert ours <= known


def test_ncis_own_maps_code_every_organ_and_nearly_every_cancer(shared):
    paths = sorted((shared / "terminology/ncit-icdo").glob("*.csv"))
    crosswalk = read_crosswalks(paths)
    assert all(crosswalk.find(ICDO_TOPOGRAPHY, *organ.site.codes) for organ in organs().values())
    cancers = [histology(c.code[7:]) for c in CONCEPTS if c.code.startswith("cancer:") and "is_a" in c.facts]
    assert sum(not crosswalk.find(ICDO_MORPHOLOGY, *cancer.codes) for cancer in cancers) < len(cancers) / 50
    with paths[0].open(encoding="utf-8") as file:
        melanoma = {row["icdo3"] for row in csv.DictReader(file) if row["ncit_term"] == "Melanoma"}
    assert {crosswalk.find(ICDO_MORPHOLOGY, *histology("melanoma").codes)} == melanoma


TERMS = """name,kind,organ,is_a,drugs,ncit,side,sides
azygos lobe,site,Lung,,,,Right,
middle ear,site,,,,C12274,,separate
oddoma,,Thyroid,papillary carcinoma,,C99999,,
ZexCap,,,,Xeloda + Zexitinib,,,
zexitinib,cancer-drug,,,,,,
"""


def test_a_sites_own_table_says_the_same_things(tmp_path):
    (tmp_path / "terms.csv").write_text(TERMS)
    text = "azygos lobe; middle ear; oddoma; ZexCap; zexitinib"
    lobe, ear, cancer, regimen, drug = meanings_in(text, str(tmp_path / "terms.csv"))
    assert (lobe.site.organ.name, lobe.site.side, lobe.site.code) == ("lung", "right", organ_named("lung").site.code)
    assert (ear.site.organ.name, ear.site.organ.sides, ear.site.code) == ("middle ear", "separate", "C12274")
    assert (cancer.category, cancer.site.organ.name, cancer.histology.lineage) == ("cancer", "thyroid", "carcinoma")
    assert cancer.histology.codes[:2] == ("C99999", histology("papillary-carcinoma").code)
    assert (regimen.category, regimen.drugs) == ("regimen", ("capecitabine", "zexitinib"))
    assert (drug.category, drug.drugs) == ("cancer-drug", ("zexitinib",))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,site\noddoma,lugn", "line 2: site is 'lugn'.*Did you mean 'lung'"),
        ("name,is_a\noddoma,lung", "no histology of that name"),
        ("name,side\nodd lobe,up", "must be one of left, right"),
        ("name,ncit\noddoma,8000", "no NCI Thesaurus code"),
    ],
)
def test_a_fact_that_names_nothing_is_refused(tmp_path, table, message):
    (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(OcpipeError, match=message):
        meanings_in("text", str(tmp_path / "terms.csv"))
