from pathlib import Path
from typing import Literal

import pytest

from ocpipe import Annotator, OcpipeError, parameter
from ocpipe.pipeline.descriptor import built_in_descriptors, load_descriptor
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.yaml_files import parse_yaml
from ocpipe.typesystem import ctakes, own


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        return name

    return write


def names(descriptor):
    return [step.reference for step in descriptor.steps]


@pytest.mark.parametrize("name", sorted(built_in_descriptors().keys() - {"classify.yaml"}))
def test_built_in_descriptors_are_valid(name):
    assert load_descriptor(name).files[-1].name == name


def test_all_errors_come_together_with_line_and_advice(write):
    write("bad.yaml", "pipline: []\npipeline:\n  - sectioniser\n  - lexical_units\n  - cui_mapper:\n      lexikon: x\n")
    with pytest.raises(OcpipeError) as raised:
        load_descriptor("bad.yaml", ["cui_maper.lexicon=x", "cui_mapper.lexicon=oncolgy", "oops"])
    message = str(raised.value)
    assert "bad.yaml:1: unknown key 'pipline'. Did you mean 'pipeline'?" in message
    assert "bad.yaml:3: there is no annotator 'sectioniser'. Did you mean 'sectionizer'?" in message
    assert "bad.yaml:4: lexical_units needs Sentence. Put 'sentences' before it." in message
    assert "bad.yaml:6: cui_mapper has no parameter 'lexikon'. Did you mean 'lexicon'?" in message
    assert "has no annotator 'cui_maper'. Did you mean 'cui_mapper'?" in message
    assert "Did you mean 'oncology'?" in message
    assert "--set oops: write annotator.parameter=VALUE." in message


def test_extends_merges_inserts_and_removes(write):
    write("site/rules.txt", "")
    write(
        "site/base.yaml", "extends: concepts.yaml\npipeline:\n  - tests.faulty:Faulty: {rules: rules.txt, pause: 1}\n"
    )
    write("mine.yaml", "extends: site/base.yaml\nwithout: [assertion]\npipeline: [tokens, cui_mapper]\n")
    descriptor = load_descriptor("mine.yaml", ["faulty.pause=2"])
    assert names(descriptor) == ["sectionizer", "sentences", "tokens", "cui_mapper", "tests.faulty:Faulty"]
    assert descriptor.steps[-1].settings == {"label": "Word", "pause": 2.0, "rules": Path("site/rules.txt").resolve()}


def test_a_file_may_extend_the_built_in_one_of_its_name(write):
    write("concepts.yaml", "extends: concepts.yaml\nwithout: [assertion]\n")
    assert names(load_descriptor("concepts.yaml"))[-1] == "cui_mapper"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: other.yaml", "extends this descriptor in turn"),
        ("", "is a mapping"),
        ("pipeline: sentences", "must be a list"),
        ("pipeline:\n\t- sentences", "spaces, not tabs"),
        ("pipeline: []\npipeline: []", "d.yaml:2: not valid YAML: 'pipeline' is given twice"),
        ("pipeline:\n  - cui_mapper:\n    lexicon: x", "indent the parameters of 'cui_mapper'"),
        ("pipeline: [mine.Thing]", "as module:Class"),
        ("pipeline: [no.such:Thing]", "cannot be imported"),
        ("pipeline: ['pathlib:Path']", "must be a subclass"),
        ("pipeline: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("pipeline: " + "[" * 40 + "]" * 40, "nested deeper"),
        ("pipeline: " + "[" * 50_000, "nest"),
        ("a: &a [*a]", "aliases expanded"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)), "aliases expanded"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:25],
)
def test_broken_descriptors(write, text, message):
    write("other.yaml", "extends: d.yaml")
    with pytest.raises(OcpipeError, match=message):
        load_descriptor(write("d.yaml", text))


class Kinds(Annotator):
    name = "kinds"
    flag: bool = parameter(False, help="")
    count: int | None = parameter(1, help="")
    side: Literal["left", "right"] = parameter("left", help="")
    words: tuple[str, ...] = parameter((), help="")
    rules: Path | None = parameter(None, help="")


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("flag", "Yes", True),
        ("count", "12", 12),
        ("count", "null", None),
        ("side", "RIGHT", "right"),
        ("words", "no, 007", ("no", "007")),
        ("words", ["a,b"], ("a,b",)),
    ],
)
def test_values_are_converted(name, given, expected):
    assert parameters_of(Kinds)[name].convert(given, Path()) == expected


@pytest.mark.parametrize(("name", "given"), [("flag", "maybe"), ("count", 1.5), ("count", True), ("side", "up")])
def test_wrong_values_are_named(name, given):
    with pytest.raises(OcpipeError, match=str(given)):
        parameters_of(Kinds)[name].convert(given, Path())


def test_an_empty_value_is_not_the_working_folder():
    assert parameters_of(Kinds)["words"].convert("", Path()) == ()
    with pytest.raises(OcpipeError, match="is empty"):
        parameters_of(Kinds)["rules"].convert("", Path())


def test_codes_and_clock_positions_stay_text():
    assert parse_yaml("[010, 10:30, 0, 10, -3, no]", "") == ["010", "10:30", 0, 10, -3, "no"]


class Assessor(Annotator):
    name = "assessor"
    adds = (own.CUE,)
    assesses = (ctakes.IDENTIFIED_ANNOTATION,)


class Derived(Annotator):
    name = "derived"
    needs = (own.CUE,)
    adds = (own.VALUE,)


@pytest.mark.parametrize(
    ("listed", "order", "remarks"),
    [
        ("tokens, values, keyword_window", "tokens values assessor keyword_window", 0),
        (f"{__name__}:Derived", "assessor derived", 0),
        (f"{__name__}:Assessor, values", "assessor values", 1),
    ],
)
def test_a_new_finder_goes_before_what_assesses_its_findings(write, listed, order, remarks):
    write("base.yaml", f"pipeline: [{__name__}:Assessor]")
    descriptor = load_descriptor(write("mine.yaml", f"extends: base.yaml\npipeline: [{listed}]"))
    assert [step.annotator.name for step in descriptor.steps] == order.split()
    assert len(descriptor.remarks()) == remarks
