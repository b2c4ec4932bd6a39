# The primary sites of tumors.csv. Phrases are parted by commas, and a final "s" may be added to any.
#   words                name the organ, a part of it, or the operation that removes it
#   implied_by           histologies that arise only there
#   usual_for            histologies that are placed there when the notes name no site
#   typical_of           histologies that choose it among the organs of one specimen
#   gives_way_to         a neighbour, often removed with it, that takes the histologies typical of that neighbour
#   sides                "separate": left and right are two tumours; "joint": one tumour, perhaps bilateral
#   region               sites that notes use loosely for one tumour
#   seeded               a common site of metastasis: a cancer found there is not a new primary unless it is called one
#   lies_against         primaries that may grow into it. Any other's cancer in a specimen of it is a distant metastasis
#   spreads_to           sites that its staging counts as regional
#   stage_iv_is_distant  elsewhere a carcinoma may be stage IV by its local or nodal spread
breast:
  words: breast, mammary, mamma, nipple, mastectomy, lumpectomy, quadrantectomy, upper outer quadrant, upper inner quadrant,
    lower outer quadrant, lower inner quadrant, nottingham
  implied_by: dcis, lcis, lobular, phyllodes, tnbc, idc, ilc, tubulolobular
  usual_for: ductal, duct, intraductal
  sides: separate
  spreads_to: chest wall
  stage_iv_is_distant: true
lung:
  words: lung, pulmonary, bronchus, bronchial, bronchogenic, upper lobe, middle lobe, lower lobe, lingula, rul, rml, rll, lul,
    lll, pneumonectomy, bilobectomy, pleura visceralis, visceral pleura
  implied_by: nsclc, sclc, bronchioloalveolar, bronchoalveolar, lepidic
  usual_for: non-small cell, small cell
  sides: separate
  seeded: true
  lies_against: pleura, thymus, esophagus
  stage_iv_is_distant: true
pleura:
  words: pleura, pleural, pleurectomy, extrapleural pneumonectomy
  implied_by: mesothelioma
  sides: joint
  seeded: true
thymus:
  words: thymus, thymic, thymectomy
  implied_by: thymoma
colon:
  words: colon, colonic, colorectal, cecum, caecum, cecal, caecal, sigmoid, sigmoid colon, hepatic flexure, splenic flexure,
    large intestine, large bowel, ileocecal, colectomy, hemicolectomy, ileocolectomy, sigmoidectomy
  implied_by: crc
  region: large bowel
  stage_iv_is_distant: true
rectum:
  words: rectum, rectal, rectosigmoid, rectosigmoid colon, proctectomy, low anterior resection, abdominoperineal resection
  region: large bowel
  stage_iv_is_distant: true
anus:
  words: anus, anal, anal canal
appendix:
  words: appendix, appendiceal
small intestine:
  words: small intestine, small bowel, duodenum, duodenal, jejunum, jejunal, ileum, ileal
stomach:
  words: stomach, gastric, gastrectomy, antrum, pylorus, cardia, lesser curvature, greater curvature
  region: upper gut
esophagus:
  words: esophagus, oesophagus, esophageal, oesophageal, esophagectomy, oesophagectomy, esophagogastrectomy, gastroesophageal,
    gastro-esophageal, gastro-oesophageal, esophagogastric, ge junction, gej
  region: upper gut
liver:
  words: liver, hepatic, hepatectomy, hemihepatectomy
  implied_by: hepatocellular, hcc, hepatoma, hepatoblastoma
  seeded: true
  lies_against: gallbladder, bile duct
bile duct:
  words: bile duct, biliary, hepatic duct
  implied_by: cholangiocarcinoma
gallbladder:
  words: gallbladder, gall bladder
ampulla:
  words: ampulla, ampullary
pancreas:
  words: pancreas, pancreatic, pancreatectomy, whipple, pancreaticoduodenectomy, pancreatoduodenectomy
  implied_by: pdac
  stage_iv_is_distant: true
kidney:
  words: kidney, renal, nephrectomy
  implied_by: renal cell, rcc, ccrcc, chromophobe, wilms, nephroblastoma
  sides: separate
  spreads_to: adrenal gland
renal pelvis:
  words: renal pelvis, nephroureterectomy
  sides: separate
ureter:
  words: ureter, ureteral
  sides: separate
bladder:
  words: bladder, cystectomy, cystoprostatectomy, prostatocystectomy, turbt, trigone
  usual_for: urothelial, transitional cell, tcc
  spreads_to: prostate, ureter, urethra, uterus, vagina
urethra:
  words: urethra, urethral, prostatic urethra
prostate:
  words: prostate, prostatic, prostatectomy, turp
  implied_by: crpc, mcrpc
  typical_of: acinar
  spreads_to: bladder, urethra, rectum
  gives_way_to: bladder
testis:
  words: testis, testes, testicle, testicular, orchiectomy, orchidectomy
  usual_for: seminoma, germ cell, embryonal
  sides: separate
penis:
  words: penis, penile
adrenal gland:
  words: adrenal, adrenalectomy, suprarenal
  implied_by: adrenocortical, adrenal cortical, pheochromocytoma, phaeochromocytoma
  sides: separate
  seeded: true
thyroid:
  words: thyroid, thyroidectomy, hemithyroidectomy
  implied_by: ptc
  gives_way_to: larynx
  sides: joint
ovary:
  words: ovary, ovaries, ovarian, adnexa, adnexal, tubo-ovarian
  sides: joint
  region: adnexa
  spreads_to: peritoneum, uterus, colon, rectum, small intestine, appendix, bladder, soft tissue
  stage_iv_is_distant: true
fallopian tube:
  words: fallopian tube
  sides: joint
  region: adnexa
  spreads_to: peritoneum, uterus
uterus:
  words: uterus, uterine, endometrium, endometrial, myometrium, hysterectomy
  usual_for: endometrioid
  gives_way_to: cervix
  spreads_to: ovary, fallopian tube, cervix, vagina
cervix:
  words: cervix, uterine cervix, cervix uteri, endocervix, endocervical, ectocervix, cervical cancer, cervical carcinoma,
    cervical adenocarcinoma, cervical squamous, cervical biopsy, cervical cone, cervical tumor, cervical mass, trachelectomy
  typical_of: squamous, adenosquamous
  spreads_to: uterus, vagina
vagina:
  words: vagina, vaginal
vulva:
  words: vulva, vulvar, vulvectomy
peritoneum:
  words: peritoneum, peritoneal, intraperitoneal, omentum, omental, omentectomy
  seeded: true
  lies_against: soft tissue, pleura
oral cavity:
  words: oral cavity, oral, mouth, tongue, glossal, glossectomy, hemiglossectomy, buccal, gingiva, gingival, alveolar ridge, alveolus,
    retromolar, palate, lip, mandible, mandibulectomy, maxilla, maxillectomy
  region: head and neck
  sides: joint
oropharynx:
  words: oropharynx, oropharyngeal, tonsil, tonsillar, base of tongue, base of the tongue, tongue base, soft palate
  region: head and neck
  sides: joint
pharynx:
  words: pharynx, pharyngeal, hypopharynx, hypopharyngeal, pyriform, piriform
  region: head and neck
nasopharynx:
  words: nasopharynx, nasopharyngeal
  region: head and neck
larynx:
  words: larynx, laryngeal, laryngectomy, laryngopharyngectomy, glottis, glottic, supraglottic, supraglottis, subglottic,
    epiglottis, vocal cord, vocal fold
  typical_of: squamous
  spreads_to: thyroid
  region: head and neck
head and neck:
  words: head and neck
  implied_by: hnscc
  region: head and neck
nasal cavity:
  words: nasal cavity, sinonasal, maxillary sinus, paranasal
salivary gland:
  words: salivary, parotid, parotidectomy, submandibular gland
  sides: joint
eye:
  words: eye, globe, choroid, choroidal, uveal, ciliary body, ocular, conjunctiva
  implied_by: retinoblastoma
  sides: separate
brain:
  words: brain, cerebral, cerebellum, cerebellar, intracranial, frontal lobe, temporal lobe, parietal lobe, occipital lobe,
    leptomeningeal, cns
  implied_by: glioblastoma, gbm, glioma, astrocytoma, oligodendroglioma, oligoastrocytoma, gliosarcoma, medulloblastoma
  sides: joint
  seeded: true
  lies_against: nasal cavity, nasopharynx, eye
skin:
  words: skin, cutaneous, scalp, eyelid, forehead
  implied_by: bcc, basal cell, merkel cell
  usual_for: melanoma
  seeded: true
soft tissue:
  words: soft tissue, retroperitoneum, retroperitoneal mass
  usual_for: sarcoma, liposarcoma, leiomyosarcoma, myxofibrosarcoma, fibrosarcoma, rhabdomyosarcoma, angiosarcoma, histiocytoma,
    paraganglioma
  seeded: true
chest wall:
  words: chest wall
  seeded: true
bone:
  words: bone, bony, osseous, skeletal metastasis, skeletal metastases, skeleton, spine, spinal, vertebra, vertebrae, vertebral,
    rib, femur, femoral head, humerus, sternum, sacrum, iliac bone, iliac wing, iliac crest, skull, calvarium, acetabulum, scapula
  usual_for: osteosarcoma, chondrosarcoma, ewing, chordoma
  seeded: true
  lies_against: oral cavity, oropharynx, larynx, nasal cavity, lung, soft tissue, skin, brain, bone marrow
bone marrow:
  words: bone marrow, marrow
  implied_by: leukemia, leukaemia, myeloma, myelodysplastic, myelofibrosis, aml, cml, cll, mds
  seeded: true
spleen:
  words: spleen
  seeded: true
lymph node:
  words: node, nodal, lymphnode, ln, sln, lymphadenopathy, adenopathy, lymphadenectomy, axilla, axillary, neck dissection, sentinel
  usual_for: lymphoma, dlbcl, nhl
  seeded: true
