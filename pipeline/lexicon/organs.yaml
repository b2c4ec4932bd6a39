# The organs in which a tumour may arise, under their names in tumors.csv. The sites that are part of an organ, and the
# cancers and operations that imply it, say so in oncology/*.tsv.
#   site                    its line in oncology/site.tsv, if that is not its name
#   sides                   "separate": left and right are two tumours; "joint": one tumour, perhaps bilateral
#   region                  a name shared by organs that notes use loosely for one tumour
#   common_metastasis_site  a cancer found there is not a new primary unless it is called one
#   lies_against            primaries that may grow into it. Any other's cancer in it is a distant metastasis
#   spreads_to              organs that its staging counts as regional
#   stage_iv_is_distant     elsewhere a carcinoma may be stage IV by its local or nodal spread
#   gives_way_to            a neighbour, often removed with it, that takes the histologies typical of that neighbour
#   typical_histologies     those that choose it among the organs of one specimen
#   subsites                the parts of it that a general site, such as "fundus", stands for
#   histologies             what a general name means in this organ
breast:
  sides: separate
  spreads_to: [chest wall]
  stage_iv_is_distant: true
  histologies:
    ductal-carcinoma: invasive-ductal-carcinoma
    ductal-adenocarcinoma: invasive-ductal-carcinoma
    intraductal-carcinoma: ductal-carcinoma-in-situ
    lobular-carcinoma: invasive-lobular-carcinoma
lung:
  sides: separate
  common_metastasis_site: true
  lies_against: [pleura, thymus, esophagus, mediastinum]
  stage_iv_is_distant: true
trachea: {}
pleura:
  sides: joint
  common_metastasis_site: true
thymus: {region: mediastinum}
mediastinum: {common_metastasis_site: true}
heart: {common_metastasis_site: true}
colon: {region: large bowel, stage_iv_is_distant: true}
rectum: {region: large bowel, stage_iv_is_distant: true}
anus: {}
appendix: {}
small intestine: {}
stomach:
  region: upper gut
  subsites: {fundus: gastric-fundus}
esophagus: {region: upper gut}
liver:
  common_metastasis_site: true
  lies_against: [gallbladder, bile duct]
  histologies: {cholangiocarcinoma: intrahepatic-cholangiocarcinoma}
bile duct:
  subsites: {liver: intrahepatic-bile-duct}
gallbladder: {}
ampulla: {site: ampulla-of-vater}
pancreas:
  subsites: {head: head-of-pancreas}
  stage_iv_is_distant: true
  histologies:
    ductal-carcinoma: ductal-adenocarcinoma
    invasive-ductal-carcinoma: ductal-adenocarcinoma
    neuroendocrine-tumor: pancreatic-neuroendocrine-tumor
kidney:
  sides: separate
  spreads_to: [adrenal gland]
  histologies:
    adenocarcinoma: renal-cell-carcinoma
    clear-cell-carcinoma: clear-cell-renal-cell-carcinoma
    clear-cell-adenocarcinoma: clear-cell-renal-cell-carcinoma
    papillary-carcinoma: papillary-renal-cell-carcinoma
    papillary-adenocarcinoma: papillary-renal-cell-carcinoma
    medullary-carcinoma: renal-medullary-carcinoma
    clear-cell-sarcoma: clear-cell-sarcoma-of-kidney
renal pelvis: {sides: separate}
ureter: {sides: separate}
bladder:
  site: urinary-bladder
  spreads_to: [prostate, ureter, urethra, uterus, vagina]
  histologies:
    papillary-carcinoma: papillary-urothelial-carcinoma
    micropapillary-carcinoma: micropapillary-urothelial-carcinoma
    carcinoma-in-situ: urothelial-carcinoma-in-situ
urethra: {}
prostate:
  spreads_to: [bladder, urethra, rectum]
  gives_way_to: bladder
  typical_histologies: [acinar-adenocarcinoma]
  histologies: {acinar-adenocarcinoma: prostatic-acinar-adenocarcinoma}
testis: {sides: separate}
penis: {}
adrenal gland:
  sides: separate
  common_metastasis_site: true
thyroid:
  site: thyroid-gland
  sides: joint
  gives_way_to: larynx
  histologies:
    papillary-carcinoma: papillary-thyroid-carcinoma
    papillary-adenocarcinoma: papillary-thyroid-carcinoma
    follicular-carcinoma: follicular-thyroid-carcinoma
    medullary-carcinoma: medullary-thyroid-carcinoma
    undifferentiated-carcinoma: anaplastic-thyroid-carcinoma
parathyroid gland: {}
pituitary gland: {region: brain}
pineal gland: {region: brain}
ovary:
  sides: joint
  region: adnexa
  spreads_to: [peritoneum, uterus, colon, rectum, small intestine, appendix, bladder, soft tissue]
  stage_iv_is_distant: true
fallopian tube:
  sides: joint
  region: adnexa
  spreads_to: [peritoneum, uterus]
uterus:
  gives_way_to: cervix
  spreads_to: [ovary, fallopian tube, cervix, vagina]
cervix:
  spreads_to: [uterus, vagina]
  typical_histologies: [squamous-cell-carcinoma, adenosquamous-carcinoma]
vagina: {}
vulva: {}
placenta: {region: uterus}
peritoneum:
  common_metastasis_site: true
  lies_against: [soft tissue, retroperitoneum, pleura]
retroperitoneum: {region: soft tissue, common_metastasis_site: true}
oral cavity: {region: head and neck, sides: joint}
oropharynx: {region: head and neck, sides: joint}
pharynx: {region: head and neck}
nasopharynx: {region: head and neck}
larynx:
  region: head and neck
  spreads_to: [thyroid]
  typical_histologies: [squamous-cell-carcinoma]
head and neck: {}
nasal cavity: {sides: joint}
salivary gland: {sides: joint}
eye: {sides: separate}
brain:
  sides: joint
  common_metastasis_site: true
  lies_against: [nasal cavity, nasopharynx, eye]
spinal cord: {common_metastasis_site: true}
skin:
  sides: joint
  common_metastasis_site: true
  subsites: {
    face: skin-of-face, cheek: skin-of-face, temple: skin-of-face, chin: skin-of-face, nose: skin-of-face,
    ear: external-ear, neck: skin-of-neck,
    trunk: skin-of-trunk, back: skin-of-trunk, upper-back: skin-of-trunk, lower-back: skin-of-trunk,
    chest: skin-of-trunk, abdomen: skin-of-trunk, flank: skin-of-trunk, buttock: skin-of-trunk,
    upper-extremity: skin-of-upper-limb, shoulder: skin-of-upper-limb, arm: skin-of-upper-limb,
    forearm: skin-of-upper-limb, hand: skin-of-upper-limb, finger: skin-of-upper-limb, thumb: skin-of-upper-limb,
    lower-extremity: skin-of-lower-limb, thigh: skin-of-lower-limb, knee: skin-of-lower-limb, leg: skin-of-lower-limb,
    calf: skin-of-lower-limb, shin: skin-of-lower-limb, ankle: skin-of-lower-limb, foot: skin-of-lower-limb,
    heel: skin-of-lower-limb, toe: skin-of-lower-limb, sole-of-foot: skin-of-lower-limb}
soft tissue: {sides: joint, common_metastasis_site: true}
chest wall: {common_metastasis_site: true}
bone:
  sides: joint
  common_metastasis_site: true
  lies_against: [oral cavity, oropharynx, larynx, nasal cavity, lung, soft tissue, skin, brain, bone marrow]
bone marrow: {common_metastasis_site: true}
spleen: {common_metastasis_site: true}
lymph node: {common_metastasis_site: true}
