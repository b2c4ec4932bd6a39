"""What the built-in lexicon finds. A case lists every mention, as [words](slug)."""

import re
from functools import cache

import pytest

from ocpipe.components.cui_mapper.build import open_lexicons
from ocpipe.components.cui_mapper.matcher import find_matches

MARK = re.compile(r"\[([^]]+)\]\(([^)]+)\)")


@cache
def lexicons():
    return open_lexicons(["oncology"])


def marked(text):
    for begin, end, concepts in reversed(find_matches([text], lexicons())[0]):
        text = f"{text[:begin]}[{text[begin:end]}]({concepts[0].code.partition(':')[2]}){text[end:]}"
    return text


SPELLING = [
    "[Melanoma](melanoma) / [melanoma](melanoma) / [MELANOMA](melanoma); [tumour](tumor) / [tumors](tumor)",
    "[Oesophageal carcinomas](esophageal-carcinoma), [leukaemia](leukemia), [caecum](cecum), [naevi](nevus)",
    "[metastases](metastasis), [biopsies](biopsy), [masses](mass), [bronchi](bronchus), [ribs](rib), [LNs](lymph-node)",
    "[Hodgkin's lymphoma](hodgkin-lymphoma); [Hodgkins disease](hodgkin-lymphoma); [Sézary syndrome](sezary-syndrome)",
    "[non small cell lung cancer](non-small-cell-lung-cancer), [nonsmall-cell lung cancer](non-small-cell-lung-cancer)",
    "[intra-ductal papilloma](intraductal-papilloma), [Her-2](her2), [Ki67](ki-67), [CA125](ca-125)",
    "[5FU](fluorouracil), [β-hCG](human-chorionic-gonadotropin)",
    "[blopsy](biopsy), [mastectorny](mastectomy), [careinoma](carcinoma); [ileum](ileum), [ilium](ilium); a lever",
    "[œsophagus](esophagus), [leukæmia](leukemia); [thoraces](chest), [larynges](larynx), [atria](atrium)",
    "[ADENOCARCINOHA](adenocarcinoma); [hemi colectomy](hemicolectomy), [para -aortic nodes](para-aortic-lymph-node)",
    "[non - small cell lung cancer](non-small-cell-lung-cancer); extra - pancreatic",
    "[urothalial carcinoma](urothelial-carcinoma); [Pancreatic adenoCA](pancreatic-adenocarcinoma); dia~nosis",
    "🙂 No [mass](mass).",
    "Page 1\x0c[Invasive carcinoma](invasive-carcinoma).",
    "[Taxol](paclitaxel)/[Herceptin](trastuzumab), then [FOLFOX](folfox)",
]
LINES = [
    "one [lymph \n  node](lymph-node)",
    "one [lymph\r\nnode](lymph-node)",
    "an [adeno-\ncarcinoma](adenocarcinoma)",
    "[BREAST\nCANCER](breast-cancer)",
    "a [non-\nHodgkin lymphoma](non-hodgkin-lymphoma)",
    "two [lymph. nodes](lymph-node) with [SQUAMOUS CELL. CARCINOMA](squamous-cell-carcinoma)",
    "[non-. small cell carcinoma](non-small-cell-carcinoma) and [adeno-. carcinoma](adenocarcinoma)",
    "left [breast](breast)\n\n[cancer](cancer)",
    "Site: [liver](liver)\n[Metastasis](metastasis): none",
    "SITE: [LIVER](liver)\n[METASTASIS](metastasis): NONE",
    "-[bone](bone)\n-[pain](pain)",
    "It is not invasive. [Carcinoma](carcinoma) is absent.",
    "Clear [lungs](lung). [cancer screening](cancer-screening) is due",
]
WORD_ORDER = [
    "[carcinoma, ductal](ductal-carcinoma)",
    "[Carcinoma, squamous cell](squamous-cell-carcinoma), grade 2",
    "[Carcinoma, ductal](ductal-carcinoma) diagnosed in May",
    "[Leukaemia, lymphoblastic, acute](acute-lymphoblastic-leukemia)",
    "[Uterus](uterus), [cervix](cervix), [ovaries](ovary)",
    "[adenocarcinoma of the lung](lung-adenocarcinoma)",
    "[Lymph nodes, pelvic](pelvic-lymph-node): three",
    "[colon cancer](colon-cancer), [lung cancer](lung-cancer)",
    "[cancer](cancer), [lung](lung) [fibrosis](fibrosis)",
    "[metastatic](metastasis) [squamous cell carcinoma](squamous-cell-carcinoma), [lung](lung)",
]
OVERLAPS = [
    "Mother had [metastatic](metastasis) [breast cancer](breast-cancer).",
    "transverse [colon cancer](colon-cancer)",
    "[ductal carcinoma](ductal-carcinoma) of the [breast](breast)",
    "[non-invasive ductal carcinoma](ductal-carcinoma-in-situ); non-metastatic",
    "[Metastatic carcinoma](carcinoma) in 2/14 [axillary nodes](axillary-lymph-node)",
    "No change in the [hepatic metastases](liver).",
]
AMBIGUITY = [
    "All [nodes](lymph-node) are benign. She has [ALL](acute-lymphoblastic-leukemia).",
    "ALL [NODES](lymph-node) ARE BENIGN. SHE HAS [ALL](acute-lymphoblastic-leukemia).",
    "[ALL](acute-lymphoblastic-leukemia) was diagnosed in 2019.",
    "History of [ALL](acute-lymphoblastic-leukemia) as a child. NO [SOB](dyspnea). WEARS HEARING AIDS.",
    "pieces submitted\nALL.\nnext. Sections submitted. ALL. cassette 2",
    "PMH: [ALL](acute-lymphoblastic-leukemia). He had [ALL](acute-lymphoblastic-leukemia) 5 years ago.",
    "low-fat diet; digit span; IL-2 receptor; invades the [fat](adipose-tissue)",
    "ALL: none. Stop ALL medicines. NOT AT ALL. HE IS TALL.",
    "Seen in the ER; [PR interval](pr-interval) 160",
    "SEEN IN THE ER. Given 10 mg PR.",
    "[ER](estrogen-receptor)-, [PR](progesterone-receptor)-, [HER2](her2)+ / [ER](estrogen-receptor)-positive",
    "T2 hyperintense [lesion](lesion) at T4",
    "We met. PATIENT MET WITH US. [MET](met) amplification. A test KIT.",
    "[eGFR](glomerular-filtration-rate) 60; [EGFR](egfr) [wild-type](wild-type)",
    "[Breast CA](breast-cancer). Ca 9.1. Lives in Fresno, CA.",
    "We gave her 2 tablets. GAVE HER 2 TABLETS.",
    "four cycles of [AC](ac); the [AC joint](acromioclavicular-joint)",
    "[Body mass index](body-mass-index) 24, low [muscle](muscle) mass",
    "a [nodule](nodule) in the left [apex](apex)",
    "[Prostate](prostate), [left apex](prostatic-apex)",
    "taken en face; by mouth; American Joint Committee on Cancer",
    "[pain](pain) with radiation to the [jaw](jaw)",
    "Recurrent [UTI](urinary-tract-infection); [recurrent laryngeal nerve](recurrent-laryngeal-nerve); "
    "[Oncotype recurrence score](oncotype-dx) 18",
    "recurrence of the [hernia](hernia); [seizure](seizure) recurrence",
    "We discussed the risk of [recurrence](cancer).",
    "[recurrent](cancer) high-grade [urothelial carcinoma](urothelial-carcinoma)",
    "[MM](multiple-myeloma) on [RVd](vrd), then [dara](daratumumab)",
    "Block RVD; the chromosome arm; [breast-feeding](breastfeeding)",
    "3 MM of [myeloma](multiple-myeloma)",
    "[FL](follicular-lymphoma), given [rituximab](rituximab) in Tampa, FL",
    "[PV](polycythemia-vera) on [hydroxyurea](hydroxyurea)",
    "The ET tube was passed. MCL sprain. ABI of 0.9",
    "[renal](kidney) AML; anti-GBM; [AML](acute-myeloid-leukemia) in [remission](remission)",
    "EXTRACAPSU LAR. Department of Cancer Pathology. AJCC Cancer Staging Manual",
    "Iris scissors, a shoulder roll, capillary refill, 3-D reconstruction, Klebsiella pneumoniae",
    "[Neck](neck), [level IIB](nodal-level-ii); Clark's anatomic level IV",
    "[L3](l3-spinal-level) [vertebral body](vertebral-body)",
    "cassettes C1-C4 and L3; a level II trauma",
]
DEFINITIONS = [
    "MCC first. [Merkel cell carcinoma](merkel-cell-carcinoma) ([MCC](merkel-cell-carcinoma)). "
    "Two [MCCs](merkel-cell-carcinoma), no mcc.",
    "[FL](follicular-lymphoma) ([follicular lymphoma](follicular-lymphoma)); [FL](follicular-lymphoma) is back",
    "[CT](computed-tomography) today. Her clotting time (CT) is long, and the CT is rising.",
    "[partial response](partial-response) ([PR](partial-response)); [PR](partial-response) negative",
    "[ductal carcinoma](ductal-carcinoma) in sltu ([DCIS](ductal-carcinoma-in-situ))",
    '[glioma](glioma) ("[GLI](glioma)"), [melanoma](melanoma) (hereafter [MEL](melanoma)); [GLI](glioma)',
    "early [breast cancer](breast-cancer) ([EBC](breast-cancer)); [EBC](breast-cancer) is back",
    "no [bone pain](bone-pain) (NBP); NBP today",
    "[liver](liver) (FSA), then FSA",
    "a 2-MM ([MICROMETASTASIS](micrometastasis)), 4 MM deep",
]


@pytest.mark.parametrize("case", SPELLING + LINES + WORD_ORDER + OVERLAPS + AMBIGUITY + DEFINITIONS)
def test_case(case):
    assert marked(MARK.sub(r"\1", case)) == case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ALL of them. ALL nodes are benign. SUBMITTED ALL.", []),
        ("SHE HAS ALL. In 2010 ALL was found", ["ALL", "ALL"]),
        ("Seen in the ER. The tumour is ER positive", ["ER"]),
        ("Given 10 mg PR", ["PR"]),  # here it is no receptor, so it has no receptor's guard
        ("invasive ductal carcinoma [IDC]; the IDC", ["invasive ductal carcinoma", "IDC", "IDC"]),
        ("grey matter, bacteria", ["grey matter", "bacteria"]),
    ],
)
def test_a_users_lexicon(tmp_path, text, expected):
    rows = ["acute lymphoblastic leukaemia,ALL", "oestrogen receptor,ER", "per rectum,PR", "gray matter,", "bacterium,"]
    path = tmp_path / "terms.csv"
    path.write_text("\n".join(["name,synonyms", *rows, '"Carcinoma, Ductal, Invasive",']))
    assert [text[begin:end] for begin, end, _ in find_matches([text], open_lexicons([str(path)]))[0]] == expected


def test_a_long_note_must_be_about_cancer_for_a_bare_recurrence():
    filler = " She is doing well at home and at work." * 12
    assert "[" not in marked("No recurrence." + filler)
    assert marked("No recurrence." + filler + " She takes Femara.").startswith("No [recurrence](cancer)")


def test_another_lexicons_neoplasm_shows_that_a_note_is_about_cancer(tmp_path):
    (tmp_path / "t.csv").write_text("name,tui\noddoma,T191\n")
    text = "An oddoma. No recurrence." + " She is doing well at home and at work." * 12
    [matches] = find_matches([text], open_lexicons([str(tmp_path / "t.csv"), "oncology"]))
    assert [text[begin:end] for begin, end, _ in matches] == ["oddoma", "recurrence"]


@pytest.mark.parametrize(
    "case",
    [
        "[Breast](breast-cancer) or [ovarian cancer](ovarian-cancer)",
        "history of [breast](breast-cancer), [ovarian](ovarian-cancer), and [colon cancer](colon-cancer)",
        "[prostate](prostate-cancer)/[bladder CA](bladder-cancer)",
        "[pain](pain) in the [liver](liver) and [lung cancer](lung-cancer)",
        "[Colon](colon), [rectal carcinoma](rectal-carcinoma)",
        "Denies [n](nausea)/[v](vomiting)/[d](diarrhea), [F](fever)/[C](chills). N/V intact; w/o a/p",
        "[tamoxifen](tamoxifen)20mg, [letrozole](letrozole)2.5 mg",
        "[Bevacizumab](bevacizumab) + [Cape](capecitabine) + [Irino](irinotecan); [gem](gemcitabine)/[nivo](nivolumab)",
        "a gem from Cape Cod",
        "[Diabetes](diabetes-mellitus) (HCC), [CKD](chronic-kidney-disease) (CMS/HCC)",
        "[Cirrhosis](cirrhosis) with [HCC](hepatocellular-carcinoma)",
        "[DLBCL](diffuse-large-b-cell-lymphoma), IPI 3; [melanoma](melanoma) on [ipi](ipilimumab) 3 mg/kg",
        "[squamous cell carcinoma antigen](squamous-cell-carcinoma-antigen)",
        "[S-1](s-1) was started",
        "Normal S1 and S2 after [chemo](chemotherapy)",
    ],
)
def test_shorthand_and_its_look_alikes(case):
    assert marked(MARK.sub(r"\1", case)) == case
