import ocpipe
from ocpipe.components.classifier.cohort.findings import Findings, value_numbers


def test_findings_carry_their_assertion_and_values_their_level():
    text = "Her mother had melanoma. No necrosis. Tumor size: 2.1 cm. Stage IIIA, ypT2a. Seen on 03/14/2021."
    findings = Findings.of(ocpipe.to_record(ocpipe.load("frames.yaml")(text)))
    terms = {term.lower() for term in findings.terms}
    assert {"family_member: melanoma", "negated: necrosis", "stage level 3", "tnm_t level 2"} <= terms
    assert not terms & {"melanoma", "necrosis"}
    numbers = value_numbers([findings, findings])
    assert (numbers["size_mm largest"], numbers["size_mm sum"], numbers["tnm_t last"]) == (21, 42, 2)
    assert not any("date" in name for name in [*terms, *numbers])
