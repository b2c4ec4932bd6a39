from tests.components.values.reading import cases, found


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
    Staging CT 4/2/2020 showed no metastases. =>
    STAGING CT 3 MO AGO. Staging: CT 1. Restaging ct 2 weeks later. =>
    Lung cancer, staging PET/CT 1 week ago. =>
    CLINICAL STAGE CT2N0M0 => cT2; cN0; cM0
    G3pT1 urothelial carcinoma => pT1
    G2 pTa => pTa
    mrT3b N1, mrEMVI positive => cT3b; cN1
    pT3 (5 mm) pN1a (1/14) pM1a (liver) => pT3; pN1a; pM1a
    pT2aN0M0S0 => pT2a; pN0; pM0
    pT1c(2) pN0(sn)(i-) => pT1c(2); pN0(sn)(i-)
    pT3N1bV1L0R0 => pT3; pN1b
    pN Category: pN1: One to three regional lymph nodes are positive => pN1
    Stage IV disease with an M1 segment occlusion =>
    Carcinoma, (y)pT2 (y)pN0. => ypT2; ypN0
    Breast carcinoma pT2 snN0. => pT2; pN0
    Carcinoma, T₂N₁M₀. => T2; N1; M0
    Carcinoma pT-2 pN-0. => pT2; pN0
    Carcinoma, yp T1 yp N0. => ypT1; ypN0
    Uveal melanoma cT4e N0 M0. => cT4e; cN0; cM0
    Primary tumor (pT): 2; regional nodes (pN): 0 => pT2; pN0
    Carcinoma, pT3.N1.Mx => pT3; pN1; pMX
    Carcinoma, pT2_N0_M0. => pT2; pN0; pM0
    Lung cancer, pT1b pN2a1. => pT1b; pN2a1
    Carcinoma, c T3 c N2 c M0. => cT3; cN2; cM0
    Prostate cancer pT2+ N0. => pT2; pN0
    Ovarian carcinoma pT1c3 pN0. => pT1c3; pN0
    Rectal cancer cT3/4 N+ M0. => cM0
    FIGO stage III C T3c NX => T3c; NX
    Gastric cancer cT4aN+M0. => cT4a; cM0
    Carcinoma, y pT2 N1. => ypT2; ypN1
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
    At this early stage I do not think so. At some stage I will see her. By this stage I had decided. =>
    At the present stage I am reluctant. At a later stage one may operate. =>
    She has stage I disease. Diagnosed at stage I. => I; I
    In this stage I recommend CT. For the next stage I plan surgery. =>
    Surgery for this stage I lung cancer => I
    pStage IIA, AJCC IIIB, AJCC 7 => IIA/pathological; IIIB
    We staged her IIB. Working stage: cT3 cN1 cM0, IIIB. Staged 2 years ago. Stage T2 N0, 2 nodes => IIB; IIIB
    Trichrome (positive, stage 4) =>
    It predicts survival in stage II, node-positive breast cancer patients. =>
    FIGO 2009 stage IB; FIGO IIIA1(i) => IB; IIIA1
    Stage IVB; stage IIISE; stage 4S; stage IIIA1i; stage 0a; stage 0is => IVB; IIIS; IVS; IIIA1; 0A; 0is
    Stg. IIIB; stage-IV; StageIV; stage Ⅲ => IIIB; IV; IV; III
    THE STAGE IS UNKNOWN. FIGO 2. =>
    Stage 1 breast reconstruction. =>
    The stage is IIB. => IIB
    Ovarian cancer, FIGO 3c. => IIIC
    Breast cancer; second stage 2 weeks later. =>
    Breast cancer, st. IIB. => IIB
    Myeloma, ISS III. => III
    Thymoma, Masaoka-Koga IIb. => IIB
    Lymphoma, Ann Arbor IIIB. => IIIB
    Breast cancer and NYHA stage III cardiomyopathy. =>
    Rectal cancer with stage 3 haemorrhoids. =>
    Given the early stage I recommended surgery. =>
    Because of the advanced stage I explained that cure is unlikely. =>
    Whatever the stage I believe she is fit. =>
    Hodgkin lymphoma, stage IIISB. => IIIS
    Endometrial carcinoma, FIGO stage IAm POLEmut. => IA
    Colon cancer with stage 2 obesity. =>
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
    Overall Grade: Grade 2 (scores of 6 or 7) => grade=2
    G3pT1 => grade=3
    The worst differentiation: 4/4⏎The major differentiation: 2/4⏎The major grade II => grade=4
    Hepatitis B grade 2. Mildly active (grade 2 of 4). Chronic hepatitis, stage 3, grade 2 =>
    Dysplastic nodule: low grade. Low-grade and focal high-grade dysplasia =>
    HIGH GRADE, PANCREATIC INTRAEPITHELIAL NEOPLASIA =>
    Fuhrman grade is 2/4 with focal 3 => grade=2; grade=3
    Poorly to moderately differentiated => grade=2-3/differentiation
    G1: Well differentiated. X G2: Moderately differentiated. G3: Poorly differentiated => grade=2/differentiation
    Prostate: GG 3; ISUP grade 2; Gleason grade group II => grade_group=3; grade_group=2; grade_group=2
    Clear cell renal cell carcinoma, ISUP grade 2 => grade=2
    Grade Group: Grade group 2 (Gleason Score 3 + 4 = 7) => grade_group=2; gleason=3+4=7
    Primary Gleason pattern: 4⏎Secondary Gleason pattern: 5⏎Tertiary pattern: 3 => gleason=4+5=9
    Gleason Pattern, Primary: 4⏎Gleason Pattern, Secondary: 3 => gleason=4+3=7
    Secondary Gleason grade: 3⏎Primary Gleason grade: 4 => gleason=4+3=7
    I rate the neuropathy as grade 2. High-grade malignant small bowel obstruction. =>
    Gleason 7a (3+4); GS7 (4+3) => gleason=3+4=7; gleason=4+3=7
""")
def test_grades(text, right):
    assert found(text, "grade", "gleason", details=True) == right
