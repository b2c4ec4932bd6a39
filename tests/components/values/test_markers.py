from tests.components.values.reading import cases, found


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
    ER (+, 90%), PR (-), HER2 (2+) => er=positive/90%; pr=negative; her2=equivocal/2+
    Ki-67 <10% => ki67=<10/<10%
    ER+ (8/8) => er=positive
    ER Allred 5+3=8; PR Allred score 2 => er=positive/Allred 8/8; pr=negative/Allred 2/8
    ER (Q score 7), PR H score 0 => er=positive/Allred 7/8; pr=negative/H-score 0
    ER8 PR0 HER2 neg => er=positive/Allred 8/8; pr=negative; her2=negative
    ER+++, PgR -ve => er=positive; pr=negative
    ER+ve PR-ve Her2+ve => er=positive; pr=negative; her2=positive
    Oestrogen receptor: negitive. Progesterone receptor: postive => er=negative; pr=positive
    HER2 2+, DDISH non-amplified => her2=equivocal/2+; her2_fish=negative
    HER2 (by immunohistochemistry): Negative (Score 1+) => her2=negative/1+
    Estrogen Receptor (ER) Status: Low Positive => er=positive
    Ki-67 Percentage of Positive Nuclei: 20% => ki67=20/20%
    Estrogen recepter positive. Progestrone negatvie. HER2 equivical. => er=positive; pr=negative; her2=equivocal
    ER Histoscore 250 => er=positive/H-score 250
    ER: Positive/Negative =>
    DCIS: ER positive, PR negative => er=positive/in situ; pr=negative/in situ
    ER negative in the invasive carcinoma; ER positive in the DCIS => er=negative; er=positive/in situ
    ER score 8, PR score 0. => er=positive; pr=negative
    ER Q8, PgR Q0. => er=positive/Allred 8/8; pr=negative/Allred 0/8
    HER2 is not ampli ﬁed by FISH. => her2_fish=negative
    Percentage of ER positive cells: 0% => er=negative/0%
    ER +++ PR ++ HER2 - => er=positive; pr=positive; her2=negative
    Carcinoma, ER⁺ PR⁻ HER2⁻. => er=positive; pr=negative; her2=negative
    HER2 D-DISH negative. => her2_fish=negative
    Carcinoma, ER + / PR – / HER2 –. => er=positive; pr=negative; her2=negative
    PR ‹1%. => pr=negative/<1%
    HER2 immunohistochemistry [negative: 0, 1+; equivocal: 2+] =>
    ER modified H-score 10. => er=positive/H-score 10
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
    KRAS/NRAS/BRAF: mutated/wild-type/wild-type => KRAS positive; NRAS negative; BRAF negative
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
    MLH1, MSH2, MSH6 and PMS2 are lost, intact, intact and lost => mmr=deficient/MLH1 lost; mmr=deficient/PMS2 lost
""")
def test_mismatch_repair(text, right):
    assert found(text, "msi", "mmr", details=True) == right


@cases("""
    Breslow thickness: 1.2 mm => breslow_mm=1.2
    Breslow's depth of at least 0.8mm => breslow_mm=>0.8
    Thickness (Breslow): 0.5 cm => breslow_mm=5
    Breslow thickness (mm): 12.00 => breslow_mm=12
    Melanoma, 2.1 mm Breslow depth => breslow_mm=2.1
    Melanoma.⏎Maximum Tumor Thickness: 3 mm => breslow_mm=3
    Squamous cell carcinoma. Tumor thickness: 9 mm. Breslow level 4. =>
    PSA 4.5; PSA was <0.1 ng/mL; PSA of 1,250 => psa=4.5; psa=<0.1; psa=1250
    Prostate-specific antigen (PSA) rose from 0.2 to 0.31 ng/ml. => psa=0.31
    PSA on 3/4/19: 6.2. PSA in 2004 was 5.5. Serum PSA (19.8 µg/L) => psa=6.2; psa=5.5; psa=19.8
    Free PSA 1.1, PSA density 0.15, PSA in 3 months, PSA 3/2019, PSA decreased 50%. Treat if PSA > 2. =>
    FPSA/TPSA (0.54). Last PSA 2019. A raised PSA, 12 biopsies. =>
    Check PSA⏎2. Return in May. =>
    ECOG 1; ECOG PS: 0; performance status of two; ECOG 1-2 => ecog=1; ecog=0; ecog=2; ecog=2
    Karnofsky performance status was 0. ECOG 1594 trial. Performance status 90%. ECOG-ACRIN 2 =>
""")
def test_measurements(text, right):
    assert found(text, "breslow", "psa", "ecog") == right
