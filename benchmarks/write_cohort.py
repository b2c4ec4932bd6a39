"""Writes corpora/cohort/notes.csv: invented patients, whose notes are put together from model-written sentences.

python -m benchmarks.write_cohort
"""

import random
from datetime import date, timedelta
from pathlib import Path

from ocpipe.pipeline.formats.tables.safe_csv import write_csv

PATIENTS = 80
TARGETS = (
    ("a PIK3CA H1047R mutation", "alpelisib"),
    ("a germline BRCA2 mutation", "olaparib"),
    ("a BRCA1 frameshift variant", "talazoparib"),
    ("ERBB2 amplification", "trastuzumab"),
    ("an ESR1 mutation", "elacestrant"),
    ("an AKT1 E17K mutation", "capivasertib"),
)
VENDORS = ("FoundationOne", "Caris", "Guardant360", "Tempus")
# Each pair is (what a higher risk looks like, what a lower one does).
PATHOLOGY = (
    ("Invasive ductal carcinoma, grade 3, 4.1 cm.", "Invasive ductal carcinoma, grade 1, 0.9 cm."),
    ("Lymphovascular invasion is extensive.", "No lymphovascular invasion is seen."),
    ("Metastatic carcinoma in 5 of 14 axillary lymph nodes.", "Two sentinel lymph nodes are benign."),
    ("Necrosis is prominent and mitoses are many.", "Tubules are well formed and mitoses are rare."),
    ("ER negative, PR negative.", "ER positive, PR positive."),
)
COURSE = (
    ("She is on doxorubicin and cyclophosphamide, with nausea.", "She takes anastrozole and has mild hot flashes."),
    ("Radiation to the chest wall and axilla is planned.", "Her lumpectomy scar has healed well."),
    ("She reports fatigue and some weight loss.", "She walks daily and her appetite is good."),
)
ROUTINE = (
    "She met with the dietitian last week.",
    "Lungs are clear and the abdomen is soft.",
    "There is no fever, cough or headache.",
    "Blood counts and liver tests are normal.",
    "She's sleeping better, and we'll see her again in three months.",
    "Her daughter came with her today.",
    "Mild neuropathy of the feet is unchanged.",
    "Hypertension is controlled on lisinopril.",
)
CHANGED = (
    "{vendor} sequencing found {finding}. We will start {drug} next week.",
    "Given {finding} on {vendor} testing, she was switched to {drug}.",
    "Based on her genomic profiling she was enrolled in a trial.",
    "The {vendor} report shows {finding}, so {drug} has been added.",
    "With {finding} confirmed, her first dose of {drug} was this morning.",
)
UNCHANGED = (
    "{vendor} sequencing found no actionable alteration. She continues the same treatment.",
    "{vendor} found {finding}. If the disease progresses we could start {drug}.",
    "Tissue was sent to {vendor}, and the result is pending.",
    "We discussed {drug} for {finding}, and she declined it.",
    "She continues the same treatment.",
    "Her insurer asked why anyone would start {drug} without {finding}. Nothing changes.",
    "A leaflet on {finding} and starting {drug} was handed out. Treatment stays as it is.",
)
RECURRED = "CT shows new liver and bone metastases. Biopsy confirms recurrent breast cancer."
CATEGORIES = {
    "race": ("white", "black", "asian", ""),
    "ethnicity": ("hispanic", "not hispanic"),
    "marital_status": ("married", "single", "widowed"),
    "smoking": ("never", "former", "current", ""),
    "alcohol": ("yes", "no"),
    "family_history": ("yes", "no"),
}


def patient_rows(number: int, lots: random.Random) -> list[dict[str, object]]:
    recurs = number % 3 == 0
    diagnosed = date(2015, 1, 1) + timedelta(lots.randrange(1000))
    event_day = lots.randrange(280, 1400) if recurs else None
    last_day = event_day + 200 if event_day else lots.randrange(280, 1900)

    def pick(pairs: tuple[tuple[str, str], ...]) -> list[str]:
        return [high if lots.random() < (0.7 if recurs else 0.3) else low for high, low in pairs]

    facts = {
        "distant_recurrence": int(recurs),
        "diagnosis_date": diagnosed,
        "recurrence_date": event_day and diagnosed + timedelta(event_day),
        "last_contact_date": diagnosed + timedelta(last_day),
        "age_at_diagnosis": lots.randrange(32, 80) if number % 17 else None,
    } | {column: lots.choice(values) for column, values in CATEGORIES.items()}
    notes = [(0, "pathology", ["DIAGNOSIS: Breast, excision.", *pick(PATHOLOGY)], False)]
    for day in [*sorted(lots.sample(range(20, 270), 2)), last_day]:
        changed, (finding, drug) = lots.random() < 0.5, lots.choice(TARGETS)
        plan = lots.choice(CHANGED if changed else UNCHANGED).format(
            vendor=lots.choice(VENDORS), finding=finding, drug=drug
        )
        course = [RECURRED] if event_day and day >= event_day else pick(COURSE)[:2]
        notes.append((day, "progress", [*course, *lots.sample(ROUTINE, 2), f"\nPLAN: {plan}"], changed))
    return [
        {
            "note_id": f"p{number:02}-{place}",
            "patient_id": f"p{number:02}",
            "date": None if place == 3 and number % 20 == 0 else diagnosed + timedelta(day),
            "note_type": note_type,
            "treatment_change": int(changed) if number % 5 < 2 else None,
            **facts,
            "text": " ".join(sentences).replace(" \n", "\n"),
        }
        for place, (day, note_type, sentences, changed) in enumerate(notes, 1)
    ]


if __name__ == "__main__":
    lots = random.Random(0)
    rows = [row for number in range(1, PATIENTS + 1) for row in patient_rows(number, lots)]
    write_csv(Path(__file__).parent.parent / "corpora/cohort/notes.csv", rows[0], (row.values() for row in rows))
