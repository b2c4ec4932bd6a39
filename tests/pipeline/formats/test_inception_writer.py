import cassis

from ocpipe.pipeline.formats.inception_writer import PREFIX
from tests.annotated import clinic_note, report
from tests.formats import write
from tests.random_documents import random_document


def test_every_type_is_one_that_inception_takes_as_a_layer_or_a_link(tmp_path):
    types = cassis.load_typesystem(write("inception", [report()], tmp_path) / "TypeSystem.xml")
    layers = [each for each in types.get_types() if each.name.startswith(PREFIX) and not each.name.endswith("Link")]
    assert {layer.short_name for layer in layers} == {"Mention", "Value", "Frame", "Event", "Element"}
    for layer in layers:
        assert layer.supertype.name == "uima.tcas.Annotation"
        for feature in (each for each in layer.features if not types.is_primitive(each.rangeType)):
            link = types.get_type(feature.elementType.name)
            assert (link.supertype.name, [each.name for each in link.features]) == ("uima.cas.TOP", ["role", "target"])


def test_findings_have_their_concept_assertion_and_elements(tmp_path):
    types = cassis.load_typesystem(write("inception", [report(), clinic_note()], tmp_path) / "TypeSystem.xml")
    pathology, clinic = (cassis.load_cas_from_xmi(tmp_path / f"{name}.xmi", types) for name in (42, 43))
    mentions = [(each.get_covered_text(), each.cui, each.negated) for each in pathology.select(PREFIX + "Mention")]
    assert mentions == [("Ductal carcinoma", "C0007097", False), ("metastasis", None, True)]
    assert [each.value for each in pathology.select(PREFIX + "Value")] == ["left", "12 mm"]
    event = clinic.select(PREFIX + "Event")[1]
    assert (event.name, event.modality) == ("metastasis", "suspected")
    assert [(link.role, link.target.get_covered_text()) for link in event.links.elements] == [("SITE", "liver")]


def test_uima_loads_the_files_strictly(tmp_path, uima):
    write("inception", map(random_document, range(30)), tmp_path)
    assert uima("--quiet", tmp_path / "TypeSystem.xml", *tmp_path.rglob("*.xmi")).stdout.count("OK\t") == 30
