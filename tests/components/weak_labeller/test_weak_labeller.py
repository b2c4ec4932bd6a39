import pytest

import ocpipe


def labeller(tmp_path, rules=None):
    descriptor = tmp_path / "weak.yaml"
    descriptor.write_text("pipeline: [sentences, weak_labeller]")
    if rules is not None:
        (tmp_path / "rules.yaml").write_text(rules)
    pipeline = ocpipe.load(descriptor, {} if rules is None else {"weak_labeller.rules": str(tmp_path / "rules.yaml")})
    return lambda text: [label["value"] for label in ocpipe.to_record(pipeline(pipeline(text)))["labels"]]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Guardant360 found EGFR L858R. We will start osimertinib.", "1"),
        ("Based on her sequencing she was enrolled in a trial.", "1"),
        ("Cetuximab was stopped because of the KRAS mutation.", "1"),
        ("NGS showed an exon 19 deletion. She started osimertinib in May.", "1"),
        ("ALK-positive by FISH; start alectinib.", "1"),
        ("EGFR+ lung cancer. Switch to osimertinib.", "1"),
        ("She has a BRAF mutation. We may start dabrafenib.", "0"),
        ("She has a BRAF mutation. She didn't start dabrafenib.", "0"),
        ("She has a BRAF mutation. She has never started dabrafenib.", "0"),
        ("She has a BRAF mutation. Hold off on starting dabrafenib.", "0"),
        ("NGS found a BRAF mutation. If she progresses we will start dabrafenib.", "0"),
        ("NGS found an ALK fusion. We will not yet start alectinib.", "0"),
        ("NGS found no actionable change. Continue carboplatin.", "0"),
        ("We will start sunitinib for her renal cancer.", "0"),
        ("", "0"),
    ],
)
def test_built_in_rules(tmp_path, text, value):
    assert labeller(tmp_path)(text) == [value]


def test_the_first_rule_wins_and_rules_may_abstain(tmp_path):
    label = labeller(
        tmp_path,
        """
        name: smoker
        phrases: {never: [never ... smok*], smokes: [smok*]}
        rules: [{label: no, sentence_has: never}, {label: yes, sentence_has: smokes}]
        """,
    )
    assert [label(text) for text in ("Has never once smoked.", "SMOKES daily.", "Drinks.")] == [["no"], ["yes"], []]


def test_a_sign_is_part_of_a_word(tmp_path):
    label = labeller(tmp_path, "name: er\nphrases: {minus: [er-]}\nrules: [{label: 0, sentence_has: minus}]")
    assert [label(text) for text in ("ER-, PR+", "ER+, PR-", "ER-positive")] == [["0"], [], []]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("name: x\nphrases: {drug: [a]}\nrules:\n- {label: 1, sentence_has: [drugs]}", r"rules.yaml:4: .*mean 'drug'"),
        ("name: x\nphrases: {drug: [a]}\nrules:\n- {label: 1}", "needs a 'label' and 'sentence_has'"),
        ("name: x\nphrases: {drug: []}\nrules: [a]", "a phrase is words"),
        ("name: x\nphrase: {}", "Did you mean 'phrases'"),
        ("", "expected lines"),
    ],
)
def test_faulty_rules(tmp_path, rules, message):
    with pytest.raises(ocpipe.OcpipeError, match=message):
        labeller(tmp_path, rules)
