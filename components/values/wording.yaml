# The wording of values; docs/values.md explains each key, and how a site adds its own.
# Phrases are parted by commas. `{a|b}` is a or b, `{a|}` is a or nothing, and `*` is any letters.
# `~word` is the word with one slip in its spelling. Letter case does not matter, and a space also matches a hyphen
# or nothing.
version: 1

values:
  size_mm:
    names: >
      {tumor|tumour|lesion|mass|carcinoma|cancer|invasive|neoplasm} {size|dimension|dimensions|diameter},
      {size|diameter} of {the|} {tumor|tumour|lesion|mass|carcinoma|invasion|invasive|neoplasm}
  stage:
    names: >
      stage, pstage, cstage, ypstage, stg, staged, stage group, stage grouping, stadium, ann arbor, lugano, iss, inss,
      masaoka, masaoka koga, durie salmon
  grade_group:
    names: >
      grade group, grade grp, gleason group, prognostic {grade|} group, {isup|epstein} {group|gg}, ggg
    weak_names: gg, isup, isup grade, pgg, group
    topics: gleason, prostat*, epstein
  nodes_examined:
    names: >
      examined, evaluated, received, sampled, removed, submitted, identified, total, retrieved, harvested, found,
      recovered, dissected, resected, assessed, yield, count, present
  nodes_positive:
    names: >
      involved, positive, metasta*, macrometasta*, micrometasta*, infiltrated,
      {with|containing} {tumor|tumour|carcinoma|cancer}
  margins:
    names: >
      margin, margins, crm, {resection|excision} {line|lines|edge|edges|limit|limits},
      {line|lines|edge|edges|plane|planes} of {resection|excision}
    answers:
      negative: >
        neg, negative, free, clear, clean, uninvolved, not {involved|positive|compromised}, benign, r0,
        without {tumor|tumour|carcinoma}, no {evidence of|} {tumor|tumour|carcinoma|malignancy}, {tumor|tumour} free
      positive: pos, positive, involved, compromised, not {free|clear|negative}, r1, r2
      close: close
  er:
    names: "{estrogen|oestrogen|estrogens|oestrogens} {receptor|receptors|}, ~estrogen, ~oestrogen, er"
  pr:
    names: "{progesterone|progesteron|progesteroni} {receptor|receptors|}, ~progesterone, pr, pgr"
  her2:
    names: >
      {her 2|erb b 2|c erb b 2}{|/neu|/ neu| neu|/ncu| ncu}, herceptest, herceptesttm, h2n,
      human epidermal growth factor receptor 2
  her2_fish:
    names: fish, ish, cish, sish, dish, ddish, d dish
  ki67:
    names: ki 67, mib 1
  pd_l1:
    names: pd l 1
  msi:
    names: msi, {microsatellite|microsatelite} {instability|}
  mmr:
    names: mmr, mismatch repair

  lymphovascular_invasion:
    names: >
      {lymphovascular|lympho vascular|lymph vascular|lymphatic vascular|angiolymphatic|angio lymphatic|lymphangitic|
      lymphatic|vascular|microvascular|venous|lymphatic/vascular|vascular/lymphatic|venous/lymphatic|lymphatic/venous|
      capillary lymphatic|capillary/lymphatic|lymph vessel|lymphatic vessel|blood vessel|small vessel|large vessel|
      angiovascular|vasculolymphatic|vessel|microvessel|vascular lymphatic}
      {space|spaces|channel|} {invasion|invasions|involvement|permeation|infiltration|emboli|tumor emboli|tumour emboli},
      {tumor|tumour} {emboli|embolus} {in|within} {lymphatics|lymphatic|lymphovascular|vascular},
      invasion {of|into} {lymphatics|lymphatic vessels|lymph vessels|blood vessels|lymphovascular spaces|vessels},
      angioinvasion, lymphangioinvasion, lymphangiosis, lvi, lvsi, emvi
    not_names: >
      {major|gross|macroscopic|portal|great|iliac|mesenteric} {vascular|venous|vessel} {invasion|involvement}
  perineural_invasion:
    names: >
      {perineural|peri neural|perineurial|neural|intraneural|nerve sheath}
      {space|spaces|tumor|tumour|} {invasion|invasions|involvement|infiltration|spread|extension|growth|permeation},
      neurotropism, pni
  extranodal_extension:
    names: >
      {extranodal|extra nodal|perinodal} {tumor|tumour|soft tissue|capsular|} {extension|spread|invasion|growth|infiltration}
    weak_names: >
      {extracapsular|extra capsular} {tumor|tumour|nodal|} {extension|spread|invasion|growth|involvement},
      extranodal involvement, ene, ece, ecs
    topics: node, nodes, nodal, ln, lns, metasta*
    rivals: prostat*, gleason, seminal, thyroid, thymoma, kidney, renal, adrenal, ovary, ovarian, lymphoma
  breslow_mm:
    names: breslow, breslow's, breslows
    weak_names: "{tumor|tumour|maximum|maximal|melanoma} thickness, depth of invasion"
    topics: melanoma
    rivals: uveal, choroid*, ciliary, sclera*, enucleation, squamous
    most: 100
  psa:
    names: psa, ipsa, tpsa, prostate specific antigen
    not_names: >
      {free|delta|%} psa, {free|delta} prostate specific antigen, psa {density|velocity|doubling time},
      {f|free|fpsa|psa}/{t|total|} psa, free to total psa
    most: 100000
  ecog:
    names: ecog, zubrod, performance status, who ps, eastern cooperative oncology group
    weak_names: ps
    topics: cancer, *oma, chemo*, oncolog*, metasta*, nsclc
    not_names: "{karnofsky|karnofsky's|lansky|palliative} performance status, asa ps"
    most: 4

  variant:
    names: >
      AKT1, ATRX, BAP1, BRAF, BRCA, BRCA1, BRCA2, CDH1, CDKN2A, CHEK2, CTNNB1, ESR1, FGFR1, FGFR2, FGFR3, FLT3, HRAS,
      IDH, IDH1, IDH2, JAK2, KRAS, MYC, MYD88, NF1, NPM1, NRAS, NRG1, NTRK, NTRK1, NTRK2, NTRK3, PALB2, PDGFRA, PIK3CA,
      PTEN, RB1, ROS1, SMAD4, STK11, TERT, TP53, VHL
    # These are genes only in capitals. eGFR is a kidney test.
    weak_names: ALK, APC, ATM, EGFR, KIT, MET, POLE, RAS, RET

  date:
    answers:
      birth: dob, d.o.b, birth, birth date, born, born {on|in}
      death: dod, date of death, death date
      collected: >
        collected, collected {on|date}, {collection|procedure|surgery|operation|biopsy|specimen|sample} date, taken,
        date {collected|taken|obtained|of collection|of procedure|of surgery|of operation|of biopsy|of specimen},
        date/time {collected|of collection}, collection date/time, obtained, collection
      received: received, received {on|date}, date {received|of receipt}, {accession|receipt} date, accessioned
      reported: >
        reported, reported {on|date}, date {reported|signed|of report|issued}, {report|sign out|signout} date, signed,
        signed out, verified, authorised, authorized, finalized, printed
      admitted: "{admission|admit} date, date {admitted|of admission}, admitted"
      discharged: discharge date, date {discharged|of discharge}, discharged
      note: >
        date, {principal|visit|service|encounter|note|exam|study|clinic|consult|consultation} date,
        date of {service|visit|exam|examination|study|consultation|clinic|encounter}

words:
  # What has a tumour's size.
  tumours: >
    tumor, tumors, tumour, tumours, mass, masses, lesion, lesions, nodule, nodules, lump, neoplasm, cancer, malignancy,
    idc, ilc, dcis, gist, *carcinoma, *sarcoma, *melanoma, *blastoma, *glioma, *cytoma, thymoma, seminoma, *thelioma,
    invasive {focus|component}, {larger|largest} focus, invasion, scc, bcc, rcc, hcc, tcc, nsclc, gbm, adenoca, primary
  # What else has a size in a report.
  other_things: >
    specimen*, margin*, node, nodes, nodal, lymph*, ellipse*, fragment*, portion*, piece*, segment, aggregate*, cavity,
    cyst, scar*, polyp, core, cores, incision*, cortex, ulcer, tissue*, section*, biopsy site, clip*, deposit*,
    metasta*, *ectomy, shift, dilat*, effusion, aneurysm, stone, calculus, edema, oedema, thrombus, stricture, field,
    visual area, hpf, clearance, stripe
  # The organs whose own size a report gives.
  measured_organs: >
    kidney, uterus, spleen, liver, prostate, ovary, testis, testicle, thyroid, gland, gallbladder, appendix, aorta,
    artery, vein, duct, cbd, ureter, ventricle, endometrium, cecum, caecum, bowel, renal pelvis
  # What may stand between the name of a number and the number.
  links: >
    is, was, were, are, of, at, to, a, an, the, his, her, now, today, currently, then, again, still, has, had, been,
    level, levels, value, values, result, score, status, scale, grade, ps, serum, total, test, concentration,
    thickness, depth, index, measurement, tumor, tumour, maximum, maximal, greatest, invasion, ecog, who, performance,
    measures, measuring, measured, estimated, evaluated, assessed, equal, approximately, approx, about, around,
    elevated, raised, high, low, stable, normal, undetectable, remains, remained, nadir, peaked, reached, rose, risen,
    rising, increased, up, down, fell, fallen, dropped, decreased, declined, improved, deteriorated, came back,
    at {diagnosis|presentation|baseline}, showed, returned

  # What may stand between the name of a stain and its result.
  stain_links: >
    ~receptor, ~receptors, status, assay, protein, oncoprotein, antigen, gene, result, results, response,
    interpretation, interpreted, score, scored, stain, stains, staining, stained, immuno*, study, studies, test,
    testing, analysis, ihc, fish, ish, cish, sish, dish, d dish, by, is, was, are, were, as, of, on, with, at, in, to,
    the, a, an, it, both, also, again, all, came, back, show, shows, showed, reveal, reveals, performed, another,
    specimen, prior, previous, core, biopsy, tumor, tumour, neoplastic, invasive, carcinoma, cell, cells, nuclei,
    nuclear, {strong|weak|moderate|diffuse|focal}{|ly}, highly, essentially, completely, clone, sp{1|2|3|142|263}, 1e2,
    6f11, 1d5, ep1, cb11, 30 9, 22c3, 28 8, 4b5, dako, ventana, ventana's, pathway, rabbit, monoclonal, antibody, using,
    tm, m, fluorescen*, chromogenic, dual, situ, hybridization, hybridisation, proliferati*, labeling, labelling, index,
    modified, rate, fraction, percentage, estimated, approx, approximately, about, around, up, proportion, combined
  # The results of a stain or of FISH.
  positive: >
    ~positive, postitive, pos, amplified, over expressed, over expressing, immunoreactive
  negative: >
    ~negative, neg, unamplified, absent,
    {no|non} {amplifi*|reactive|express*|over express*|staining|nuclear staining},
    not {amplified|expressed|over expressed|found|detected|present|identified}
  equivocal: ~equivocal, borderline, indeterminate

  # The answers to a question such as "Perineural invasion".
  present: >
    present, identified, seen, noted, observed, detected, found, evident, demonstrated, confirmed, yes, positive, pos,
    extensive, focal, multifocal, widespread, prominent, substantial
  absent: >
    absent, negative, neg, nil, none, no, undetected, no evidence, not a feature,
    not {definitely|definitively|convincingly|} {present|identified|seen|noted|observed|detected|found|evident|
    demonstrated|appreciated|apparent}
  indeterminate: >
    indeterminate, equivocal, suspicious, suspected, possible, probable, uncertain, questionable,
    {cannot|can not} be {entirely|completely|} {excluded|ruled out}, not {excluded|ruled out}
  unanswered: >
    not {specified|applicable|assessed|assessable|evaluated|evaluable|determined|stated|given|reported|known|available},
    n/a, na, unknown, pending, {cannot|can not} be {assessed|determined|evaluated}, see

  # Things other than cancer that have a grade.
  graded: >
    toxicit*, ctcae, common terminology, ecog, neuropathy, nausea, vomit*, diarrh*, fatigue, mucositis, dermatitis, rash, *penia,
    anemia, anaemia, reaction*, hand foot, *edema, pain*, erythema, constipation, dysphagia, dyspnea, alopecia,
    hypertension, contracture*, dysplas*, intra epithelial, {squamous|prostatic|pancreatic|cervical} intra epithelial,
    pin, panin, cin, sil, steatosis, fibrosis, regression, changes, inflamm*, activity, fever*, temp, temperature*,
    bacteremia, *itis, murmur*, systolic, diastolic, block*, stenosis, lesion of the {lad|rca}, sprain*, strain, tear*,
    lacerat*, injury, fracture*, spondylo*, chondromalacia, obstruct*, varices, hemorrh*, haemorrh*, reflux, ulcer*,
    encephalopathy, hydroneph*, cystocele, rectocele, prolapse, ptosis, student*, school*,
    performance status, hepatitis {b|c}, active, dysplastic {nodule|nodules}, major
  # Things other than cancer that have a stage.
  staged: >
    ckd, kidney {disease|failure|injury}, renal {disease|failure|insuff*}, aki, ulcer*, decub*, pressure, sacral,
    wound*, necrosis, osteonecrosis, lymphedema, lymphoedema, fibrosis, cirrhosis, ishak, hepatitis, batts, metavir,
    trichrome, steatohepatitis, copd, gold, sarcoid*, hypertension, htn, heart failure, chf, diastolic, bruce, sleep,
    labor, labour, tanner, prolapse, cystocele, rectocele, endometriosis, retinopathy, parkinson*, yahr, mohs, repair,
    obesity, nyha, cardiomyopathy, hemorrhoid*, haemorrhoid*, glaucoma, nephropathy, periodontitis, hidradenitis, hurley,
    reconstruction, dementia, gvhd, graft versus host
  # The proteins whose stain says nothing of their gene.
  also_stained: ATRX, EGFR, KIT, MYC, PTEN
  # What has a side.
  sided: >
    breast*, mamma*, lung*, lobe*, kidney*, renal, ovar*, adnex*, testi*, teste*, adrenal*, thyroid*, tonsil*, parotid*,
    submandibular, pleura*, bronch*, ureter*, fallopian, eye*, orbit*, choroid*, frontal, temporal, parietal,
    occipital, cerebell*, vocal, tongue, ear, axill*, neck, arm, leg, thigh*, shoulder*, chest wall, forearm*, foot,
    hand, quadrant*, *mastectomy, lumpectomy, *nephrectomy, orchiectomy, orchidectomy, *oophorectomy, pneumonectomy,
    *lobectomy
