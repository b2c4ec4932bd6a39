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


def test_events_count_with_their_modality_and_without_their_dates():
    elements = [{"role": "WHY", "text": "Skin  rash"}, {"role": "END", "text": "May 2019"}]
    events = [{"type": "drug", "modality": "fact", "elements": elements}]
    events += [{"type": "recurrence", "modality": "denied", "elements": []}]
    findings = Findings.of(ocpipe.to_record(ocpipe.Document("")) | {"events": events})
    drug = "fact: drug event"
    assert findings.terms == [drug, f"{drug} WHY", f"{drug} WHY skin rash", f"{drug} END", "denied: recurrence event"]
    assert value_numbers([findings, findings]) == {drug: 2, "denied: recurrence event": 2}
