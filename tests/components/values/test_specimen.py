from tests.components.values.reading import cases, found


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
    Margins involved by carcinoma: No => negative
    Tumor extends to within 1 mm of the margin. The margin is inked. Block R1. =>
    Cut in two, in cassettes R1-R8. =>
    Margins: [ ] Involved [x] Uninvolved => negative
    Negative for tumor at margins. => negative
    The margins are not free of tumor. => positive
    None of the margins are involved. => negative
    All margins negative except the radial margin. =>
    - Metastatic carcinoma in three of twenty-two lymph nodes (3/22).⏎- Margins negative. => negative
    Margins negative for invasive carcinoma. Noninvasive carcinoma is at the margin. => negative; positive/in situ
    Margin Status for DCIS: DCIS present at margin => positive/in situ
    Margin Status for Invasive Carcinoma: All margins negative for invasive carcinoma => negative
    The final margins are negative. => negative/final
    Apart from the deep margin, the margins are clear. =>
    All margins are clear, other than the superior. =>
    Basal cell carcinoma, incompletely excised. => positive
    Melanoma. The lesion is not completely excised. => positive
    Squamous cell carcinoma. Excision is incomplete. => positive
    The carcinoma is clear of all margins. => negative
    The tumour is not clear of the deep margin. => positive
    A stitch is present at the true margin. The areola extends to the skin margin. =>
    It focally extends to the deep margin. => positive
    Margins are negative, excluding the posterior margin. =>
    BCC, excised completely. => negative
    CRM: not involved => negative
    The cyst was completely excised. The carcinoma should be completely excised. =>
    Melanoma. The lines of excision are clear. => negative
    Basal cell carcinoma, transected at the base. => positive
    Adenocarcinoma.⏎Resection status: R1 => positive/R1
    Adenocarcinoma.⏎Doughnuts: not involved⏎Circumferential margin involved: No => negative
    Proximal and distal margins are negative and positive, respectively. => negative; positive
    Margins = negative⏎Grade = 2 => negative
    Not all margins are clear. =>
    __Margins__: negative => negative
    Besides the deep margin, all other margins are clear. =>
    Melanoma. Excision would appear to be complete. => negative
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
    (L) breast; R. lung; bilat ovarian masses; L-sided breast pain => left; right; bilateral; left
    (K) Skin (L) Breast. Outside: left clinic. =>
    Lft kidney mass. => left
    R) breast cancer. => right
    Ca breast (L). => left
    2 L pleural fluid drained. =>
    LATERALITY: ( Left. => left/stated
    2 L FRONTAL => left
""")
def test_sides(text, right):
    assert found(text, "laterality", details=True) == right


@cases("""
    Lymphovascular invasion: Present => lymphovascular_invasion=present
    LYMPH-VASCULAR INVASION:⏎- Not identified. => lymphovascular_invasion=absent
    Lymphatic and / or Vascular Invasion: Not identified => lymphovascular_invasion=absent
    No angiolymphatic or perineural invasion is seen. => lymphovascular_invasion=absent; perineural_invasion=absent
    Perineural and lymphovascular invasion are present. => perineural_invasion=present; lymphovascular_invasion=present
    Perineural invasion present; negative for LVSI. => perineural_invasion=present; lymphovascular_invasion=absent
    No necrosis, perineural invasion present. => perineural_invasion=present
    Margins free of tumor, with extensive perineural invasion. => perineural_invasion=present
    There is no definite evidence of perineural invasion. => perineural_invasion=absent
    Foci suspicious for lymphovascular invasion are identified. => lymphovascular_invasion=indeterminate
    Perineural invasion cannot be excluded. => perineural_invasion=indeterminate
    +LVI, -PNI => lymphovascular_invasion=present; perineural_invasion=absent
    LVI+, PNI- => lymphovascular_invasion=present; perineural_invasion=absent
    Venous (large vessel) invasion (V): Absent => lymphovascular_invasion=absent/venous
    pT3 pN1 L1 Pn0 R0 => lymphovascular_invasion=present/lymphatic; perineural_invasion=absent
    Lymphatic invasion: Not specified. Perineural invasion: Cannot be determined =>
    VASCULAR INVASION:⏎SURGICAL MARGIN: Negative =>
    Perineural invasion:⏎No lymph nodes submitted. =>
    pT2: Solitary tumor with vascular invasion. Tumors with or without perineural invasion. =>
    Necrosis⏎Vascular invasion⏎Fibrosis =>
    pT2 N0, metastasis at L1. Perineural invasion: Yes/No =>
    Lymphovascular space invasion is not a feature. => lymphovascular_invasion=absent
    LVI/PNI: absent/present => lymphovascular_invasion=absent; perineural_invasion=present
    LVI/PNI: present/absent =>
    Lymphatic and / or Vascular Invasion: Large vessel (venous), extramural => lymphovascular_invasion=present
    Lymphovascular invasion --> Present⏎Margins --> Negative => lymphovascular_invasion=present
    Sections fail to show lymphovascular invasion. => lymphovascular_invasion=absent
    There is no evidence to suggest the presence of vascular invasion. => lymphovascular_invasion=absent
    Carcinoma of no special type with perineural invasion. => perineural_invasion=present
    Carcinoma with perineural invasion (3/19). => perineural_invasion=present
    'NO VASCULAR INVASION IS IDENTIFIED => lymphovascular_invasion=absent
    Venous/lymphatic invasion (yes/no): no => lymphovascular_invasion=absent
""")
def test_invasion(text, right):
    assert found(text, "lymphovascular", "perineural", details=True) == right


@cases("""
    Metastatic carcinoma in one node (1/3), with extracapsular extension. => present
    Two positive nodes. No ECE. => absent
    Extranodal extension: Not identified => absent
    Prostate: adenocarcinoma with extracapsular extension. =>
    Lymph nodes: negative. Prostatic adenocarcinoma. Extracapsular extension: present =>
    Extranodal marginal zone lymphoma with extranodal involvement. =>
""")
def test_extranodal_extension(text, right):
    assert found(text, "extranodal") == right
