from tests.components.values.reading import cases, found


@cases("""
    ER PR HER2⏎Positive Negative Negative => er=positive; pr=negative; her2=negative
    | ER | PR | HER2 |⏎|---|---|---|⏎| Positive | Negative | 3+ | => er=positive; pr=negative; her2=positive
    ER    PR    HER2    Ki-67⏎90%    0%    1+    20% => er=positive; pr=negative; her2=negative; ki67=20
    ER⇥PR⇥HER2⏎Positive⇥⇥Negative => er=positive; her2=negative
    ER    PR    HER2⏎Positive    Pending    Pending => er=positive
    ER    PR    HER2⏎Positive    Negative =>
    Test      ER     PR⏎Result    Negative   Positive⏎Control   Positive   Positive => er=negative; pr=positive
    ER  |  PR⏎+  |  - => er=positive; pr=negative
    ER, PR and HER2 were positive, negative and negative. => er=positive; pr=negative; her2=negative
    ER, PR, HER2: pos, pos, neg => er=positive; pr=positive; her2=negative
    ER, PR and Ki-67 were respectively 90%, 0% and 20%. => er=positive; pr=negative; ki67=20
    ER and PR were 90 and 0%, respectively => er=positive; pr=negative
    Estrogen and progesterone receptors are negative and positive respectively. => er=negative; pr=positive
    ER/PR/HER2 (+/+/-) => er=positive; pr=positive; her2=negative
    ER/PR/HER2: 95%/neg/2+ => er=positive; pr=negative; her2=equivocal
    ER/PR: +/- => er=positive; pr=negative
    ER/PR -/+ => er=negative; pr=positive
    ER/PR/HER2: positive/negative =>
    ER and PR positive, 90% and 80%; HER2 negative => er=positive; pr=positive; her2=negative
    ER and PR positive, negative margins => er=positive; pr=positive
    ER/PR positive - HER2 negative => er=positive; pr=positive; her2=negative
    ER/PR positive⏎- Margins clear => er=positive; pr=positive
    ER and PR 90%, 2 cm tumor => er=positive; pr=positive
    ER:⏎PR:⏎HER2:⏎Positive⏎Negative⏎Negative => er=positive; pr=negative; her2=negative
    ER⏎PR⏎HER2⏎Positive⏎Negative =>
    ER:⏎PR: Positive => pr=positive
    ER/PR positive, negative for HER2 => er=positive; pr=positive; her2=negative
    The Allred scores for ER and PR are 8 and 0, respectively. => er=positive; pr=negative
    ER/PR: 8/0 => er=positive; pr=negative
    ER/PgR/HER2 status: (+)/(-)/(-). => er=positive; pr=negative; her2=negative
    ER/PR/HER2 ++- => er=positive; pr=positive; her2=negative
    ER and PR were 8/8 and 0/8 respectively. => er=positive; pr=negative
    ER & PR: Positive & Negative => er=positive; pr=negative
    ER;PR;HER2: pos;neg;neg => er=positive; pr=negative; her2=negative
    ER/PR (Allred): 7/0. => er=positive; pr=negative
    ER-PR-HER2: positive-negative-negative => er=positive; pr=negative; her2=negative
    ER, PR, and HER2 stained 95%, 60%, and 1+, respectively. => er=positive; pr=positive; her2=negative
    ER and PR show 70% and <1% staining, respectively. => er=positive; pr=negative
    ER and PR are expressed in 80% and 0% of cells, respectively. => er=positive; pr=negative
""")
def test_results_by_position(text, right):
    assert found(text, "er", "pr", "her2", "ki67") == right


@cases("""
    Marker | Control | Result⏎ER | Positive | Negative => er=negative
    Antibody⇥Clone⇥Result⇥Reference⏎ER⇥6F11⇥Negative⇥Positive⏎PR⇥16⇥Positive⇥Positive => er=negative; pr=positive
    Marker   % positive   Intensity⏎ER   95   Strong⏎PR   0   None => er=positive; pr=negative
    Histologic type   Ductal⏎ER   Positive⏎PR   Negative => er=positive; pr=negative
    ER⇥Positive⏎PR⇥Negative⏎Tumor size⇥2 cm => er=positive; pr=negative; size_mm=20
    **ER:** positive⏎**Tumor size:** 2 cm => er=positive; size_mm=20
    ER ----- Positive⏎PR _____ Negative⏎Ki-67 . . . . 20% => er=positive; pr=negative; ki67=20
    Tumor size (cm): 2.1 x 1.5 x 3.0 => size_mm=30
    Tumour size, mm: 23 => size_mm=23
    Tumour size in mm: 23 => size_mm=23
    Tumor size [cm] = 2.3 => size_mm=23
    Tumor Size⏎Greatest dimension (Centimeters): 2.3 => size_mm=23
    Tumour size (mm) | 23 => size_mm=23
    Lesion | Size (mm)⏎Tumour 1 | 23⏎Node | 12 => size_mm=23
    Specimen size (mm): 80⏎Distance to margin (mm): 3 =>
    Tumour size (mm):⏎2. Grade: 3 =>
    Ki-67 % 30⏎ER %: 90⏎PR percent positive: 0⏎Tumour diameter mm: 12 => ki67=30; er=positive; pr=negative; size_mm=12
    ER -> positive⏎_PR_: negative⏎`Ki-67` [%] 5 => er=positive; pr=negative; ki67=5
    ER  SP1  Positive⏎PR  1294  Negative⏎HER2  A0485  Negative => er=positive; pr=negative; her2=negative
    ER (SP1) PR (1E2) HER2 (4B5)⏎Positive Positive Negative => er=positive; pr=positive; her2=negative
    PR (%): <1⏎Ki-67 index (percent) 15 => pr=negative; ki67=15
    ER (% positive cells): 90 => er=positive
    Test;Result⏎ER;Positive⏎PR;Negative => er=positive; pr=negative
    ER^Positive^95%⏎PR^Negative^0% => er=positive; pr=negative
    % Ki-67 positive cells: 15 => ki67=15
    "ER","Positive"⏎"PR","Negative" => er=positive; pr=negative
    <b>ER:</b> positive⏎<b>PR:</b> negative => er=positive; pr=negative
    ER [Positive]⏎PR [Negative] => er=positive; pr=negative
    Invasive size/mm: 14 => size_mm=14
    Tumor greatest dimension (cm.): 1.1 => size_mm=11
    PR positivity (%) 0 => pr=negative
    Percent Ki-67: 8 => ki67=8
    ER ~ positive⏎PR ~ negative => er=positive; pr=negative
    *HER2*: 3+ => her2=positive
""")
def test_rows_and_units(text, right):
    assert found(text, "er", "pr", "her2", "ki67", "size_mm") == right
