# The words of a histology. A diagnosis is named by its head word and the modifiers that stand next to it.
modifiers: invasive, microinvasive, noninvasive, non-invasive, ductal, intraductal, lobular, tubulolobular, tubular, mucinous,
  medullary, metaplastic, papillary, micropapillary, cribriform, apocrine, inflammatory, squamous, adenosquamous, basaloid, basal,
  cell, cells, clear, renal cell, chromophobe, hepatocellular, urothelial, transitional, serous, endometrioid, acinar, lepidic,
  bronchioloalveolar, bronchoalveolar, signet, signet-ring, ring, small cell, non-small cell, large cell, large, neuroendocrine,
  sarcomatoid, spindle, pleomorphic, anaplastic, follicular, hurthle, adenoid, cystic, mucoepidermoid, merkel, adrenocortical,
  adrenal cortical, embryonal, germ, mixed, yolk, sac, nodular, superficial, spreading, acral, lentiginous, desmoplastic, uveal,
  epithelioid, biphasic, dedifferentiated, myxoid, synovial, ewing, kaposi, stromal, gastrointestinal, phyllodes, mullerian, wilms,
  acute, chronic, myeloid, myelogenous, lymphocytic, lymphoblastic, promyelocytic, myelomonocytic, hairy, diffuse, b-cell, t-cell,
  b, t, mantle, marginal, zone, burkitt, hodgkin, non-hodgkin, multiple myeloma, plasma, fibrous, myelodysplastic, carcinoid
spellings:
  infiltrating: invasive
  infiltrative: invasive
  duct: ductal
  hodgkin's: hodgkin
  hodgkins: hodgkin
  non-hodgkin's: non-hodgkin
  nonsmall: non-small
  leukaemia: leukemia
  tumour: tumor
  ca: cancer
  cancers: cancer
  carcinomas: carcinoma
  adenocarcinomas: adenocarcinoma
  adenoca: adenocarcinoma
  idc: invasive ductal carcinoma
  ilc: invasive lobular carcinoma
  dcis: ductal carcinoma in situ
  lcis: lobular carcinoma in situ
  cis: carcinoma in situ
  scc: squamous cell carcinoma
  scca: squamous cell carcinoma
  hnscc: squamous cell carcinoma
  bcc: basal cell carcinoma
  tcc: urothelial carcinoma
  rcc: renal cell carcinoma
  ccrcc: clear cell renal cell carcinoma
  hcc: hepatocellular carcinoma
  ptc: papillary carcinoma
  pdac: ductal adenocarcinoma
  nsclc: non-small cell carcinoma
  sclc: small cell carcinoma
  gbm: glioblastoma
  gist: gastrointestinal stromal tumor
  aml: acute myeloid leukemia
  all: acute lymphoblastic leukemia
  cml: chronic myeloid leukemia
  cll: chronic lymphocytic leukemia
  mds: myelodysplastic syndrome
  dlbcl: diffuse large b-cell lymphoma
  nhl: non-hodgkin lymphoma
  tnbc: cancer
  crc: cancer
  crpc: cancer
  mcrpc: cancer
# Head words that name no histology by themselves.
unspecific: cancer, malignancy, malignancies, malignant, tumor, neoplasm, disease, carcinomatosis, second primary
# Names that are written otherwise, once the words are spelt as above.
synonyms:
  transitional cell: urothelial
  transitional: urothelial
  urothelial cell: urothelial
  squamous carcinoma: squamous cell carcinoma
# The endings of the names of benign tumours, and of other things that are spelt like a cancer.
benign: adenoma, papilloma, polyp, meningioma, schwannoma, neuroma, fibroma, myoma, fibroid, lipoma, angioma, nevus, nevi,
  naevus, oncocytoma, hamartoma, keratosis, chondroma, osteoma, prolactinoma, myxoma, ameloblastoma, osteoblastoma,
  chondroblastoma, lipoblastoma, ganglioma, histiocytoma, mastocytoma, pneumocytoma, melanocytoma, pseudolymphoma,
  pseudosarcoma, condyloma, heloma, keratoma, biloma, urinoma, melasma
# Two diagnoses in one organ are two tumours if their lineages differ. The first that fits is taken.
lineages:
  carcinoma: carcinosarcoma, sarcomatoid
  melanoma: melanoma
  lymphoma: lymphoma
  myeloma: myeloma
  myeloid: myeloid, myelogenous, promyelocytic, myelomonocytic, myelodysplastic
  lymphoid: lymphocytic, lymphoblastic, hairy
  basal cell: basal cell, basal carcinoma
  sarcoma: sarcoma, stromal
