"""Each case is a text and all its values of the family's kinds, as "kind=value" or "kind=value/detail"."""

import random
from datetime import date

import pytest

from ocpipe.components.values.finder import find_values
from ocpipe.pipeline.layout import Layout

WRITTEN = date(2021, 3, 4)


def found(text, *kinds, written=WRITTEN, details=False):
    values = [value for value in find_values(Layout(text), written) if value.kind.startswith(kinds)]
    named = len({*kinds}) > 1
    return "; ".join(
        (f"{v.kind}=" if named else "") + str(v.value) + (f"/{v.detail}" if details and v.detail else "")
        for v in values
    )


def cases(table):
    rows = [line.strip().rpartition("=>") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "right"), [(t.strip().replace("⏎", "\n"), r.strip()) for t, _, r in rows])


@cases("""
    Specimen 6 x 4 cm; tumour 1.2 cm, 3 mm from the margin => 12
    Tumor size: 2.1 x 3.4 x 1 cm => 34
    Tumor size:⏎  Greatest dimension: 18 mm⏎  Additional dimensions: 12 x 9 mm => 18
    There is a 2.5 × 2.0 cm firm, tan-white mass, 1.0 cm from the deep margin. => 25
    A 1.2x3.4x5.6 cm hypoechoic mass. => 56
    The mass measures 9 mm x 1.4 cm. => 14
    Tumor size: 8 X 8 X. 1.5 cm. => 80
    Left upper lobe: 19 x 11 cm. tumor: 4 x 5 cm => 50
    The tumour measures 2,5 cm. => 25
    Invasive ductal carcinoma, grade 2, 1.15 cm. => 11.5
    A 14-mm invasive lobular carcinoma => 14
    The kidney measures 11 x 6 x 4 cm and holds a 3 cm tumor. => 30
    The mass now measures 3.5 cm, previously 5.6 cm. => 35
    Carcinoma is 2 mm from the inked margin. =>
    Tumor extends to within 0.1 cm of the capsule. =>
    Mass at 2 o'clock, 5 cm from the nipple. =>
    Rectal cancer at 8 cm from the anal verge. =>
    Depth of invasion: 4 mm. Tumor thickness: 3 mm. Melanoma, Breslow depth 1.2 mm. =>
    Largest metastatic tumor measures 2 mm. =>
    Received labeled "left breast mass" is a 6 x 4 x 2 cm piece of fatty tissue. =>
    The lumpectomy specimen measures 6 x 4 cm. A 1.5 cm lymph node. =>
    pT2: Tumor more than 2 cm but not more than 5 cm. Tumor 2 cm or less. =>
    Cancer follow-up, BP 120 mm Hg. =>
""")
def test_sizes(text, right):
    assert found(text, "size_mm") == right


@cases("""
    T2 hyperintense lesion at T4 =>
    T1 and T2 weighted images show a T4 vertebral metastasis. Free T4 normal. =>
    Cassettes T1 through T5, N1: node, M1: margin. =>
    Pt 2 weeks out. PT 1.2, seen at 3 pm 1 day later. =>
    pT1b NO MO => pT1b; pN0; pM0
    pTlc pNO (sn) pMX => pT1c; pN0(sn); pMX
    pT2NOMx => pT2; pN0; pMX
    Pathological staging (pTN): pT 1c N 1a => pT1c; pN1a
    pT 2. N 1. M X. => pT2; pN1; pMX
    ypT1c(m) N1mi => ypT1c(m); ypN1mi
    mpT3 pN0(i+) cM0 => pT3(m); pN0(i+); cM0
    rpT4a, pN2 (8/28), M1b => rpT4a; pN2; pM1b
    pTis (DCIS) pNX => pTis(dcis); pNX
    stage 2A (T1,N2,M0) => T1; N2; M0
    clinical stage T3 N1 => cT3; cN1
    ct2n1m0 rectal cancer => cT2; cN1; cM0
    pTNM stage: T2a NO. => pT2a; pN0
    She has a T3 rectal cancer with N2 disease. => T3; N2
    pT2. NO EVIDENCE OF VASCULAR INVASION => pT2
    pT2. No lymph nodes were found. => pT2
    pT1: 2 cm or less. pT2: over 2 cm. pT3: over 5 cm. pT4: chest wall. =>
    Result: pT2 pN0⏎Definitions⏎pT1 up to 2 cm⏎pT2 up to 5 cm⏎pT3 larger => pT2; pN0
    [ ] pT1 [x] pT2 [ ] pT3 => pT2
    ___ pT1: small⏎_X_ pT2: medium⏎___ pT3: large => pT2
    ☐ pN0⏎☒ pN1a => pN1a
    pT1 [ ]  pT2 [x]  pT3 [ ] => pT2
    ___ year old with pT2 disease => pT2
""")
def test_tnm(text, right):
    assert found(text, "tnm") == right


@cases("""
    stage IIIA => IIIA
    Stage 2a breast cancer => IIA
    Clinical stage: IIB => IIB/clinical
    Pathologic stage (AJCC 8th edition): IA2 => IA2/pathological
    FIGO stage IIIC1 => IIIC1
    Stage llB => IIB
    stage IV a year later => IV
    Stage 0 => 0
    The stage is not known. Stage IV status: none =>
    CKD stage 3, stage 2 pressure ulcer, stage III chronic kidney disease, fibrosis stage 4 =>
    Stage IV lung cancer with cirrhosis => IV
    Stage I: T1 N0⏎Stage II: T2 N0⏎Stage III: N1⏎Stage IV: M1 =>
    She had stage I breast, stage II colon and stage IV lung cancer. => I; II; IV
    FIGO IB => IB
""")
def test_stages(text, right):
    assert found(text, "stage", details=True) == right


@cases("""
    Nottingham grade II (of III) => grade=2
    Histologic grade: G3 => grade=3
    moderately to poorly differentiated => grade=2-3/differentiation
    high-grade serous carcinoma => grade=high
    DCIS, nuclear grade 2-3 => grade=2-3/in situ
    Fuhrman nuclear grade 3 => grade=3
    pT2 pN0 G2 R0 => grade=2
    G2 P2. Block G1. =>
    low-grade fever, grade 2 neuropathy, grade 2/6 murmur, high-grade dysplasia, nausea (grade 1) =>
    Grade 1: 3-5 points⏎Grade 2: 6-7 points⏎Grade 3: 8-9 points =>
    Gleason 3+4 => gleason=3+4=7
    Gleason score 7 (4 + 3), Grade Group 3 => gleason=4+3=7; grade_group=3
    Gleason's score: 4+5 = 9 => gleason=4+5=9
    Gleason 6 => gleason=6
    Primary pattern: 3. Secondary pattern: 4. Total Gleason score: 7 => gleason=3+4=7
    Gleason pattern 4 is 20% =>
""")
def test_grades(text, right):
    assert found(text, "grade", "gleason", details=True) == right


@cases("""
    Metastatic carcinoma in 2/14 axillary nodes => 2; 14
    Metastatic carcinoma in two of fourteen lymph nodes (2/14). => 2; 14
    Twenty-one lymph nodes, negative for tumor. => 0; 21
    No tumor in three sentinel nodes. => 0; 3
    Fifteen lymph nodes are free. of metastatic carcinoma. => 0; 15
    Three of three lymph nodes are negative for carcinoma. => 0; 3
    3/3 sentinel nodes negative => 0; 3
    None of 12 lymph nodes is involved. => 0; 12
    Multiple (4 of 19) axillary lymph nodes are positive. => 4; 19
    Two lymph nodes positive for carcinoma. => 2
    Number of lymph nodes examined: 12⏎Number involved: 3 => 12; 3
    LYMPH NODES POSITIVE: 0. LYMPH NODES EXAMINED: 2. => 0; 2
    Two (of 3) sentinel lymph nodes are positive. => 2; 3
    Carcinoma in seven of eight lymph nodes. With extension (7/8). => 7; 8
    Fourteen lymph nodes were removed with one positive. => 1; 14
    Metastases in lymph nodes (No IV/XIX) => 4; 19
    pN2a: Metastasis in 4 to 9 axillary lymph nodes =>
    node-negative breast cancer => 0
    Isolated tumor cells in one of two lymph nodes. => 0; 2
    Level 2 lymph node, negative for tumor. Sentinel node biopsy on 3/12. =>
    Lymph node biopsy 3/12/2019. Nodes stained with AE1/3. Grade 2/3. =>
    Carcinoma in 3 of 12 cores. Pain 2/10. Four lymph nodes are submitted. =>
""")
def test_nodes(text, right):
    assert found(text, "nodes") == right


@cases("""
    Surgical margins are free of tumor. => negative
    Margins:⏎- Uninvolved by invasive carcinoma => negative
    lumpectomy with negative margins => negative
    No tumor is seen at the inked margin. => negative
    Carcinoma does not extend to the deep margin. => negative
    Carcinoma extends to the deep margin. => positive
    The posterior margin is focally positive for DCIS. => positive/in situ
    close anterior margin => close
    G2, R0, pN0 => negative/R0
    R1 resection => positive/R1
    Margins involved by carcinoma: No =>
    Tumor extends to within 1 mm of the margin. The margin is inked. Block R1. =>
    Cut in two, in cassettes R1-R8. =>
    Margins: [ ] Involved [x] Uninvolved => negative
    Negative for tumor at margins. => negative
    The margins are not free of tumor. => positive
    None of the margins are involved. => negative
    All margins negative except the radial margin. =>
""")
def test_margins(text, right):
    assert found(text, "margins", details=True) == right


@cases("""
    Left breast cancer 2012; new right breast cancer 2019 => left; right
    Breast, left, mastectomy => left
    Laterality: Right => right/stated
    R breast IDC, RUL nodule => right; right
    right and left ovaries; bilateral mastectomy => bilateral; bilateral
    She left the clinic right away. Right-handed. =>
""")
def test_sides(text, right):
    assert found(text, "laterality", details=True) == right


@cases("""
    Seen in the ER; PR interval 160 =>
    Went to the ER, negative workup. ER negative for fracture. =>
    ER-, PR-, HER2+ => er=negative; pr=negative; her2=positive
    ER-positive => er=positive
    ER+/PR-/HER2- => er=positive; pr=negative; her2=negative
    ER- PR- HER2- breast cancer => er=negative; pr=negative; her2=negative
    ER(+), PR(–) => er=positive; pr=negative
    ER/PR positive, HER2/neu negative => er=positive; pr=positive; her2=negative
    ER/PR+ => er=positive; pr=positive
    ER/PR/HER2: +/-/- => er=positive; pr=negative; her2=negative
    triple-negative => er=negative; pr=negative; her2=negative
    ESTROGEN RECEPTOR - NEGATIVE  0⏎PROGESTERONE RECEPTOR - POSITIVE => er=negative; pr=positive
    Positive for ER and PR and negative for HER2. => er=positive; pr=positive; her2=negative
    The tumor is negative for estrogen and progesterone receptors. => er=negative; pr=negative
    ER 95%, PR 0%, HER2 1+ => er=positive/95%; pr=negative/0%; her2=negative/1+
    ER: <1% positive cells. PR: Positive (>90%) => er=negative/<1%; pr=positive/>90%
    No estrogen receptors found in the nuclei. => er=negative
    HER2 2+ by IHC, FISH not amplified => her2=equivocal/2+; her2_fish=negative
    HER2 equivocal (2+), amplified by FISH => her2=equivocal/2+; her2_fish=positive
    HER2 (FISH): ratio 3.1 => her2_fish=positive
    HER2: Negative by FISH => her2_fish=negative
    Negative for HER2 gene amplification => her2_fish=negative
    HER-2/neu: Positive (score 3+) => her2=positive/3+
    Estrogen receptor -⏎Progesterone receptor -⏎ =>
    ER: pending. PR: pending. HER2: Negative => her2=negative
    ER, PR and HER2 have been ordered. HER2-directed therapy. =>
    ER positive is defined as 1% or more. =>
    ER: Negative⏎Reference range: ER positive >=1%, HER2 3+ positive => er=negative
    Reference ranges: ER positive⏎⏎Results⏎ER: 80% => er=positive/80%
    ER: ☐ Positive ☒ Negative => er=negative
    HER2: ( ) Positive (x) Equivocal ( ) Negative => her2=equivocal
    The tumor is negative for over-expression of HER2/neu. => her2=negative
    Cases with intense staining are reported as positive for over-expression of HER2. =>
    HER2 is weakly positive (score 2+). => her2=equivocal/2+
    Most cells stain for progesterone receptors, and HER2 is not amplified. => her2_fish=negative
    Ki-67 proliferation index of about 20-30% => ki67=30/20-30%
    PD-L1 TPS 60% => pd_l1=positive/TPS 60%
    PD-L1 (22C3): CPS <1 => pd_l1=negative/CPS <1
""")
def test_receptors(text, right):
    assert found(text, "er", "pr", "her2", "ki67", "pd_l1", details=True) == right


@cases("""
    BRAF V600E mutation detected => BRAF positive/V600E
    EGFR exon 19 deletion => EGFR positive/exon 19 deletion
    KRAS and NRAS wild-type => KRAS negative; NRAS negative
    Negative for EGFR, ALK and ROS1. => EGFR negative; ALK negative; ROS1 negative
    No EGFR mutation detected. => EGFR negative/mutation
    KRAS G12C mutation: not detected => KRAS negative/G12C
    No ALK or ROS1 rearrangement was detected. => ALK negative; ROS1 negative/rearrangement
    Sequencing did not show a KRAS mutation. => KRAS negative/mutation
    IDH-mutant glioma => IDH positive
    She is a BRCA2 mutation carrier. => BRCA2 positive/mutation
    BRCA1 variant of uncertain significance => BRCA1 uncertain/variant
    BRAF V600E testing is pending. Will test for KRAS mutation. =>
    eGFR negative trend. We met. ALK PHOS 90. =>
    She is not a BRCA carrier. => BRCA negative
    No mutations were detected in KRAS or BRAF. => KRAS negative; BRAF negative
    The panel covers BRAF V600E and KRAS G12C. =>
    EGFR immunostain is positive. =>
    The cells are positive for EGFR by immunohistochemistry. PTEN - positive (3+) =>
    NRAS codons 12/13 were wild type => NRAS negative/codons 12/13
    KRAS mutations are found in about 30% of lung cancers. BRAF V600E has been linked to a worse prognosis. =>
    An ALK rearrangement predicts a response to crizotinib. =>
    Polyps too are known to harbor a KRAS mutation. =>
    ALK: negative. ALK positive: more than 15% of cells split. An ALK fusion may be missed. => ALK negative
    Method: BRAF was amplified by PCR, then sequenced. =>
    KRAS G12D mutation detected, which predicts resistance to cetuximab. => KRAS positive/G12D
    She has a BRCA2 mutation, which is associated with ovarian cancer. => BRCA2 positive/mutation
    Lung adenocarcinoma with an EGFR mutation, sensitive to osimertinib. => EGFR positive/mutation
""")
def test_variants(text, right):
    assert found(text, "variant", details=True) == right


@cases("""
    MSI-H => msi=high
    microsatellite stable, pMMR => msi=stable; mmr=proficient
    Mismatch repair proteins are intact. => mmr=proficient
    No evidence of mismatch repair deficiency. => mmr=proficient
    Loss of MLH1 and PMS2 => mmr=deficient/MLH1 lost; mmr=deficient/PMS2 lost
    MLH1: positive⏎MSH2: positive⏎MSH6: positive⏎PMS2: positive => mmr=proficient
    No loss of nuclear expression of MLH1, MSH2, MSH6 or PMS2 => mmr=proficient
    MLH1 intact. MSI testing was ordered. Microsatellites: absent. =>
    Negative for MLH1 promoter methylation =>
""")
def test_mismatch_repair(text, right):
    assert found(text, "msi", "mmr", details=True) == right


@cases("""
    on 1/28/09 and 2019-03-04 => 2009-01-28; 2019-03-04
    March 3, 2009; 3rd of March 2009; 03-Mar-2009 => 2009-03-03; 2009-03-03; 2009-03-03
    January of 2010; 4/2018 => 2010-01; 2018-04
    25/03/2019 and 03/04/2019 => 2019-03-25; 2019-04-03
    Left breast cancer 2012; new right breast cancer 2019 => 2012; 2019
    tamoxifen from 2012-2017 => 2012; 2017
    three years ago; 5 months ago; two weeks ago; 4 days ago => 2018; 2020-10; 2021-02; 2021-02-28
    yesterday, last year, last month, last October, in July of last year => 2021-03-03; 2020; 2021-02; 2020-10; 2020-07
    She will return in 6 months. Surgery is scheduled on April 2. => 2021-09; 2021-04-02
    Surgery was on December 2. => 2020-12-02
    She may need 2000 mg, dose of 2000 cGy, at 1930, AJCC (2010), 2/30/2019, over the last year =>
""")
def test_dates(text, right):
    assert found(text, "date") == right


def test_relative_dates_need_a_date_to_count_from():
    assert found("Diagnosed two years ago.", "date", written=None) == ""
    text = "DOB: 04/01/1960\nDate of service: 2015-06-01\nDiagnosed two years ago."
    assert found(text, "date", written=None, details=True) == "1960-04-01/birth; 2015-06-01/note; 2013/relative"


PIECES = (
    *("pT2", "NO", "ER", "+", "-", "positive", "HER2", "2/14", "lymph nodes", "tumor", "1.2 x 3 cm", "margins", "free"),
    *("stage", "IIA", "grade", "3", "left breast", "March", "2019", "[ ]", "[x]", "BRAF", "of", "two", "ago", "years"),
    *("MLH1", "loss of", " ", "  ", "\n", "\r\n", ". ", ":", "(", ")", "/", "🙂", "İ", "–", "\t", "Gleason", "%"),
    *("number examined", "FISH"),
)


def test_spans_lie_in_the_note_and_do_not_depend_on_what_precedes_them():
    chance = random.Random(7)
    seen = set()
    for _ in range(1500):
        text = "Note. " + "".join(chance.choice(PIECES) + chance.choice(("", " ", " ")) for _ in range(30))
        values = find_values(Layout(text), WRITTEN)
        prefix = "🙂 İ    Some words.\r\n\r\n"
        shifted = find_values(Layout(prefix + text), WRITTEN)
        assert all(0 <= value.begin < value.end <= len(text) for value in values)
        assert [text[v.begin : v.end] for v in values] == [(prefix + text)[v.begin : v.end] for v in shifted]
        seen |= {value.kind for value in values}
    assert len(seen) > 10
