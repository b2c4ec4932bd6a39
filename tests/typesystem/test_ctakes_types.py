import pytest

from ocpipe.pipeline.formats.xmi import types
from ocpipe.pipeline.formats.xmi.ctakes_types import ctakes_types
from ocpipe.pipeline.formats.xmi.type_files import read_types
from ocpipe.typesystem import ctakes


@pytest.fixture(scope="module")
def real(shared):
    return lambda name: read_types(shared / "interop" / "ctakes" / "typesystem" / f"{name}.xml")


def test_what_we_declare_under_the_names_of_ctakes_is_as_it_declares_it(real):
    six = real("TypeSystem-6.0.0")
    ours = {name: info for name, info in types.declared_types().items() if name.startswith(ctakes.PREFIX)}
    assert ctakes.IDENTIFIED_ANNOTATION in ours
    for name, info in ours.items():
        assert info.supertype == six[name].supertype
        assert info.features.items() <= six[name].features.items()


def test_the_list_of_its_types_is_whole_and_right(real):
    six, four, module = map(real, ("TypeSystem-6.0.0", "TypeSystem-4.0.0", "modules/ctakes-coreference"))
    del module["org.apache.ctakes.coreference.type.Pair"]
    assert ctakes_types() == six | module
    assert ctakes_types(as_in_4_0=True) == {
        name: info._replace(features=dict(info.features.items() & four[name].features.items()))
        for name, info in six.items()
        if name in four
    }
