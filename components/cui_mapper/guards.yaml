# The context that ambiguous names need.
#
# A guard lets a name through if an `always` pattern is found; else not if a `never` pattern is found; else only if
# a `needs` pattern is found (where there are any). `only_in_cancer_notes` also asks that the note is about cancer.
# A pattern stands just `before` the name, just `after` it, or `near` it (70 characters). Patterns are regular
# expressions that ignore case and, next to the name, match whole words. A space is any white space, and $name is one
# of the terms below.

terms:
  cancer: >-
    cancer carcino [a-z]{0,14}(?:carcin|sarc|lymph|melan|myel|gli|blast|cyt|mesotheli|thym|semin|meningi|chord|aden)oma
    tumou?r neoplas malignan leuka?emi metasta oncolog chemo radiotherapy (?-i:DCIS|NSCLC|SCLC|GBM|HCC|RCC|SCC|BCC|AML|CLL|DLBCL|GIST|CA)\b
  not_cancer: >-
    UTIs? infections? pneumonias? hernias? seizures? strokes? ulcers? stones? calcul(?:us|i) depression pain symptoms?
    bleeding h(?:a?e)morrhage thrombosis DVT embol(?:ism|us|i) fibrillation arrhythmias? tachycardia syncope falls?
    abscess(?:es)? cysts? effusions? pneumothorax obstruction stenosis strictures? prolapse dislocations? herniation
    headaches? fevers? rash vomiting angina [a-z]+itis episodes? attacks? alcohol drinking smoking sclerosis
  treatment: >-
    chemo cycles? regimen adjuvant induction consolidation salvage conditioning protocol dose[-\s]dense
    (?:first|second|third)[-\s]line
  molecular: >-
    mutat mutant amplif fusion rearrange exon genes?\b variant alteration wild[-\s]?type inhibitor sequenc express
    germline transloc deletion oncogene (?-i:EGFR|ALK|KRAS|BRAF|ROS-?1|NTRK|BRCA|PDGFRA|TP53|CHEK2|PALB2|NGS|FISH)
  result: positiv\w* negativ\w* pos\b neg\b status (?:non-?)?reactive equivocal
  stain: immuno stain receptor (?-i:IHC|CK\d|CD\d) her-?2 ki-?67 allred express
  blood: >-
    leuka?emi lymphoblast blasts?\b marrow relapse remission induction intrathecal philadelphia bcr transplant chemo
    (?-i:AML|CLL|CML|MDS)\b
  myeloma: myeloma plasma\s?c m-spike light\schain lenalidomide revlimid bortezomib velcade daratumumab (?-i:SPEP|[RK]Vd|VRd|KRd|MGUS)
  node: lymph nod[ea] (?-i:LN) neck axill dissect jugular

# A note is about cancer if it has a mention of a neoplasm (T191), or one whose code starts with one of these.
cancer_codes: "cancer-drug regimen drug-class therapy:chemo biomarker:prostate"
# In any lexicon these count only as acronyms, in capitals.
function_words: >-
  about after all also an and any are as at be been before but by can could did do does for from had has have he her
  here him his how if in into is it its may me more most my no none nor not now of off on one only or other our out
  over per see she so some such than that the their them then there these they this those to too two up us very via
  was we were what when which who why will with without would yes yet you
# Acronyms that are also words. Among other words in capitals, they are taken as the word.
ordinary_words: >-
  ace act add age aid aids aim air arm art bad bag bed beam big bun cap car cast cat cc chop cm cold cup cut date day dish
  ear end eye face fan far fast fat fed few fish fit flag gap gas get gist got had hand head help hip hit ice kit lab
  lad lap led left leg let lip low maid man map mass max men met mg mid min ml mm net new nose old pad pan pap part past pat
  peg pen pet pin pole ram ran rat red rest rib rice sad sat set sex side sit six skin smile sob son stop tag tan tap
  tare tee ten test time tip toe top use vain wet
# Two or more of these from the start may be written as initials: "n/v", "f/c/s".
initials:
  - nausea vomiting diarrhea constipation
  - nausea vomiting constipation diarrhea
  - fever chills nausea vomiting diarrhea
  - fever chills sweats
# In any lexicon, these names get a guard where another name of their concept holds the word.
meanings:
  ALL: {word: leuk, guard: any_ALL}
  ER: {word: estrogen, guard: any_receptor}
  PR: {word: progest, guard: any_receptor}

guards:
  # Two guards for every lexicon, besides those of `meanings`.
  ordinary_word:
    never:
      before: ['(?-i:[A-Z]{2,})', '\d']
      after: ['(?-i:\s[A-Z]{2,})']
  inverted: # "carcinoma, ductal", but not "cancer, lung nodules" or "metastatic carcinoma, lung"
    never:
      before: ['metastatic(?: [\w-]+){0,3}']
    needs:
      after: ['[^\w\s]', '\Z', '[\r\n\t]', '\d', '(?:sub)?type|variant|grade|stage|NOS|with|of|in|on|is|was|left|right',
        'has|had|are|were|at|by|per|from|for|since|that|which|but|diagnosed|treated|found|seen|involving|arising|measuring|s/p']

  # Cancers.
  ALL:
    names: ALL
    always: &surely_leukemia
      before: ['[BT][-\s]cell', '(?:ph|philadelphia)[-\s]?(?:\+|-|pos\w*|neg\w*|like)', 'childhood|pa?ediatric|relapsed|(?:history|hx|diagnosis) of|h/o']
      after: ['in (?:\w+ )?remission', '\d+ (?:years?|months?) ago']
    never:
      before: ['at|in|above|after']
      after: &all_of_something [':', '(?!(?:in|on|with|at|and|or|but|who|which|that|was|is|has|had|diagnosed|treated|status|since|when|s/p|as|from|during|treatment|therapy|relapsed?|recurred|patients?)\b)(?<=[ ])\w+']
    needs:
      before: ['(?-i:[a-z]+)[:,]?\x20\Z', '\(', 'ha[sd]|have|with|evidence of|dx:?|(?:diagnosis|pmh|history):']
      after: ['(?<=L)[,;)]?\x20(?-i:[a-z]+)']
      near: [$blood]
  any_ALL:
    always: *surely_leukemia
    never:
      before: ['at|above|after', '(?-i:[A-Z]{2,})(?<!HAS)(?<!HAD)(?<!WITH)', 'submitted:?']
      after: *all_of_something
  CA:
    names: CA, Ca
    always:
      before: ['(?:history|hx) of|h/o|metastatic|invasive|cell']
    never:
      before: [',']
      after: ['[-:=+/(]', '\d', 'level|channel|of \d|is|was']
    needs:
      after: [of, in situ]
  AML: # also an angiomyolipoma
    names: AML
    never:
      before: ['renal|kidney|hepatic']
      after: ['(?:of|in) (?:the )?(?:left |right )?(?:kidney|liver)']
  GBM: # also the glomerular basement membrane
    names: GBM
    never:
      before: ['anti-?']
      near: [glomerul]
  HCC: # also a billing tag, for Hierarchical Condition Category
    names: HCC
    always:
      before: ['(?:hepat\w+|liver(?: cell)?) (?:$cancer\w*|mass|lesion) ?\(']
    never:
      before: ['(?:CMS|HHS|RAF)[-/\s]']
      after: ['(?<=\(HCC)[)/]', '(?<=\[HCC)\]', 'cod(?:e|es|ing)|category']
  lymphoma:
    names: FL, HL, MCL
    never:
      before: ['\d', '(?-i:[A-Z][a-z]+),']
    needs:
      near: ['lymphoma|ritux|bendamustine|obinutuzumab|brentuximab|brutinib|blastoid|(?-i:R-?CHOP|ABVD|DLBCL|NHL|FLIPI)']
  myeloma:
    names: MM
    never:
      before: ['\d-?']
    needs:
      near: [$myeloma]
  myeloproliferative:
    names: ET, PV
    needs:
      near: ['myeloprolif|myelofibrosis|hydroxyurea|hydrea|anagrelide|ruxolitinib|(?-i:JAK-?2|CALR|MPN)']
  met:
    names: met
    never:
      after: ['with|the|by|criteria|her|his|him|at|today']
    needs:
      before: ['solitary|single|isolated|new|possible']
  mets: # also metabolic equivalents
    names: mets
    never:
      near: ['exercis|functional|workload|treadmill|stress|achiev']
  metastatic:
    names: metastatic
    never:
      after: ['calcification|abscess\w*|infection|work-?up|survey|potential']
  recurrence:
    names: recurrence, recurred, recur, relapse, relapsed, reoccurrence, recurrent disease
    always:
      before: ['$cancer\w*(?: has| had)?']
      after: ['(?:of )?(?:[\w''-]+ ){0,3}$cancer\w*']
    never:
      before: ['$not_cancer(?: has| had)?']
      after: ['(?:of )?(?:(?!and|or|with|but)[\w''-]+ ){0,3}$not_cancer']
    only_in_cancer_notes: true
  recurrent:
    names: recurrent
    never:
      after: ['(?:(?!and|or|with)[\w''-]+ ){0,2}$not_cancer']
    needs:
      before: ['$cancer\w*(?:,|\s*\(| is| was)']
      after: ['(?:/\s*)?(?:(?!and|with|after|in\b|from|due)[\w''/-]+,? ){0,5}$cancer\w*']
  about_cancer:
    names: >-
      remission, progressive disease, disease progression, progression of disease, stable disease, partial response,
      complete response, mixed response, residual disease, induction therapy, maintenance therapy, systemic therapy,
      systemic treatment, hormone therapy, hormonal therapy, hormonal treatment, hormone treatment, salvage therapy,
      active surveillance, watchful waiting, regional relapse, disease relapse, disease recurrence, local recurrence,
      radioactive iodine, inoperable, margin, CIS, CIN, VIN, SRS, ICI, NED, APL, MSS,
      PTC, MTC, IDC, ALH, EPE, ECE, ENE, EMA, RAI, SCT, BMT, MRD, ISH
    never:
      before: ['costal|lid|safety|wide|obtuse|acute|RET\s?/']
    only_in_cancer_notes: true
  NET:
    names: NET, PIN, VAIN, GIST, TARE
    always:
      near: [$cancer, neuroendocrine, 'high[-\s]grade', prostat, stromal]
    never:
      before: ['(?-i:[A-Z]{2,})']
      after: ['(?-i:\s[A-Z]{2,})', ':', '#', '\d']

  # Treatment.
  regimen:
    names: >-
      AC, TC, EC, TAC, THP, FAC, CAF, FEC, ECF, DCF, EP, VIP, TIP, PCV, CAV, AIM, MAID, MAP, VAC, CVP, AVD, ICE, RICE, GDP,
      BR, FCR, BEAM, SMILE, FLAG, MEC, POMP, VAD, VMP, VCd, DPd, DRd, VIDE, SOX, TPF, CMF, TCH, BEP
    always:
      before: ['(?:cycles?|courses?|rounds?) of', '(?:neo)?adjuvant']
      after: ['[x×]\s?\d(?!\d)', 'chemo\w*|regimen|followed by|cycle']
    never:
      before: ['wound|external']
      after: ['joint|radiation|radiotherapy|chips|to|is to|of', '[:=]', '\d']
    needs:
      near: [$treatment]
  S-1: # also a heart sound, a spinal level and a cassette
    names: S-1
    never:
      near: ['(?-i:[SL]-?[25])\b', 'nerve root|radicul|murmur|cassette|submitted|vertebra']
    needs:
      before: ['(?:platin|taxel|gemcitabine|oral)\s?(?:[+/]|and|plus)?']
      after: ['(?-i:(?<=S[-‐‑–]1))', '(?:[+/]|and|plus) ?\w+(?:platin|taxel)|chemo\w*|monotherapy']
    only_in_cancer_notes: true
  paired_nickname: # only beside another drug: "gem + cis"
    names: gem, pem, len, ven, aza
    needs:
      before: ['(?:\w+(?:mab|nib|platin|taxel|bine)|gem|cis|carbo|pem|pembro|len|dex|ven|aza|dara)\s?[+/]']
      after: ['[+/]\s?(?:\w+(?:mab|nib|platin|taxel|bine)|gem|cis|carbo|pem|pembro|nivo|len|dex|ven|aza|etop\w*|RT|XRT)']
  RVd: # in capitals it is also the right vas deferens
    names: RVd
    needs:
      after: ['(?-i:(?<=d))']
      near: [$myeloma, $treatment]
  drug_nickname:
    names: >-
      abi, enza, carbo, oxali, adria, bleo, dara, ipi, nivo, platinum, BCG, IL-2, interleukin-2, cape, irino, bev, doce,
      doxo, osi, ribo, abema, cabo, ritux, cetux, etop, uracil, UFT
    never:
      before: ['(?:R|CNS|FL|NCCN|aa)-']
      after: ['(?-i:(?<=IPI))[:=\s]*(?:of |was |is )?(?:\d(?![\d.]* ?mg)|low|high|intermediate|risk)', 'cod|town|canaveral', 'vaccin\w*|coils?|wire|score|receptors?|levels?', '(?:of |is |was )?[01]\.\d']
    needs:
      before: ['\w+\s?[+/]']
      near: [$treatment, $cancer, $myeloma, '(?-i:PSA|ADT|m?CRPC)', bladder, intravesical, 'tax(?:ol|el|ane)', '\w+(?:mab|nib)\b', 'nivo|ipi\b|pembro|gem', 'resistan|sensitiv|refractory|doublet', '(?<=[/+])\w']
  radiation:
    names: radiation, irradiation, irradiated
    always:
      after: ['to (?:the )?(?:\w+ )?(?:breast|pelvis|brain|prostate|spine|tumou?r|wall)']
      before: ['(?:chemo\w*|surgery),? (?:and|or)', 'received|completed|underwent|adjuvant|palliative|definitive|s/p|post']
    never:
      after: ['oncolog\w*|safety|down|into|of (?:the )?pain', '\.?\s*(?:breast|lung|lobe|ovary|kidney|side|upper|lower|axilla\w*|pelvic|neck|tube)']
      near: ['pain\b', radicul]
    only_in_cancer_notes: true
  RT:
    names: RT
    never:
      after: ['-?PCR']
    needs:
      before: ['chemo\w*(?:,? and|,? or|\s*[/+])?', 'received|completed|underwent|adjuvant|palliative|definitive|concurrent|salvage']
      after: ['to\b']
      near: ['c?Gy\b', fractions]
  surgery:
    names: surgery, transplant
    never:
      before: ['(?:department|division|dept\.?) of|general|plastic|vascular|orthopa?edic']
      after: ['date|cent(?:er|re)|clinic|service|team|department|suite']
  LAR:
    names: LAR
    needs:
      before: ['s/p|post|underwent|robotic|laparoscopic']
      near: ['rect|sigmoid|anastom|ileostomy']
  US:
    names: US
    needs:
      before: ['abdominal|pelvic|breast|renal|neck|thyroid|axillary|liver|RUQ|targeted|ultraso\w+ \(']
      after: ['-?\s*guid\w+|showed|shows|revealed|demonstrated']
  scan:
    names: PET, FISH, TEE, SOB, AIDS, CHOP, BUN
    never:
      before: ['(?-i:HAS A|EATS|HEARING|VISUAL|PORK)']
      after: ['(?-i:OIL|DOG|CAT|DANDER|ALLERGY)']
  CT:
    names: CT
    never:
      after: ['\d{5}']

  # Markers.
  receptor:
    names: ER, PR
    always: &surely_receptor
      after: ['[/,&]\s*(?:and )?(?-i:P[gG]?R|ER)|and (?-i:P[gG]?R|ER)\b(?! interval)', '[(:-]?\s*$result']
      before: ['(?-i:ER|PR)\s*(?:\(?[+-]\)?)?\s*(?:[/,&]|and)']
    never: &not_receptor
      before: ['(?:to|in|from|at|by) the|to|mg|\d|\d[A-Z]-']
      after: ['interval|segment|visit|physician|doctor|admission|depression|prolongation|bleed\w*|\d+\s?mg']
    needs:
      before: ['$result (?:for|to)']
      after: ['(?<=R)[+-](?![a-z])', '\(?\s*[+-]\s*(?:[),;./]|\Z|ve)', '[:(]?\s*[<>]?\d+\s*%', '(?:is|was|are) (?:\w+ )?$result']
      near: [$stain]
  any_receptor:
    always: *surely_receptor
    never: *not_receptor
  HER2:
    names: HER 2, Her 2
    needs:
      after: ['[-/\s]*neu', '[(:]?\s*(?:$result|[+-]|\d\+)']
      near: [$stain, $molecular, '(?-i:ER|PR)\b']
  gene:
    names: MET, RET, KIT, ATM, APC, POLE, FUS, RAS, ERG, SMO, BLM, CBL, MPL, KDR, NBN, ALK, MYB, TERT, IDH, RARA, MLL, NF1, NF2
    never:
      before: ['test|detection|extraction|assay|PCR|upper|lower|superior|inferior|criteria|\d']
      after: ['with|phos\w*|the|criteria']
    needs:
      after: ['[(:-]?\s*$result', '(?<=\w)[+]', '(?:p\.)?(?-i:[A-Z]\d{2,4}[A-Z])', '(?:is|was) $result']
      near: [$molecular, $stain]

  # Ordinary words.
  mass:
    names: mass
    never:
      before: ['body|muscle|bone|molecular|ventricular|LV|lean|fat']
      after: ['spec\w*|general|index|media']
  node:
    names: node, nodal
    never:
      before: ['AV|SA|sinus|atrioventricular|sinoatrial|heberden\S*|bouchard\S*|schmorl\S*']
  body_word:
    names: axillary, globe, arm, hand, face, head, foot, joint, pupil, appendix, colon, lip, sigmoid, orbit, radius, trunk, mouth, digit, nail
    never:
      before: ['en|by|on the other|one|treatment|control|placebo|study|face[-\s]to-?|\d-?|bed''s|will|to|cutting|intramedullary|chromosom\w+']
      after: ['-?\s*(?:to[-\s]face|held|of (?:the )?(?:bed|department|vertebra\w*)|line|decision|commission|committee|drill|sinus|mask|dominant|side|piece|sewn|delivered|span|symbol|shaver)']
  fat:
    names: fat
    never:
      before: ['(?:low|high|saturated|dietary|body|trans)-?']
      after: ['-?\s*(?:diet|free|intake|sat\w*|suppress\w*|soluble|content|grams?)']
  back:
    names: back
    needs:
      before: ['(?:of|on|in|to) (?:the|his|her)', 'his|her|mid|(?:left|right)', 'skin,']
    never:
      after: ['of|table|wall|surface|to|in|for|again|here']
  institution:
    names: cancer
    never:
      before: ['(?:committee|commission|research) on|department of|against|AJCC|clin|(?-i:J)']
      after: ['cent(?:er|re)s?|institute|society|registry|clinic|hospital|network|genome|program|research|res', 'staging (?:manual|handbook)|case summary|protocol|checklist']
  intervention:
    names: dissection, removal, repair, transposition
    never:
      before: ['aortic|artery|arterial|mismatch|DNA']
      after: [of the great]
  technique:
    names: reconstruction, ligation, injection
    never:
      before: ['3-?D|multiplanar|multiplex|conjunctival|scleral']
      after: ['plate|images?|or icterus']
  namesake: # of an instrument, a test or another part of the body
    names: iris, shoulder, capillary, epidermal, conus, circumflex, macular, insular, sinusoidal
    never:
      after: ['scissors|roll|immobilizer|refill|electrophoresis|gel|growth|branch(?:es)?|femoral|iliac|humeral|rash|eruption',
        'carcinoma|variant|pattern']
  pneumonia: # not Klebsiella pneumoniae
    names: pneumonia
    never:
      after: ['(?<=ae)']
  TB:
    names: TB
    needs:
      near: ['tubercul|PPD|expos|history|infect|active|latent|test|pulmonary']
  cyst_removal:
    names: cystectomy
    never:
      near: ['ovar', dermoid]
  mood:
    names: depression
    never:
      before: ['ST|segment|respiratory|marrow|central|slight|shallow|a']
  prostatic_apex: # the lungs have apices too
    names: left apex, right apex
    needs:
      near: ['prostat|seminal|gleason|perpendicular|cores?\b|urethra|bladder']
  gastric_body:
    names: body
    needs:
      before: ['(?:stomach|gastric)\W{1,3}']
  bladder_wall:
    names: lateral wall
    needs:
      near: ['bladder|urothel|ureter|trigone']
  isthmus:
    names: isthmus
    never:
      near: ['endometri|uter|cervi|fallopian|fimbri|aort|atri']
  ampulla:
    names: ampulla
    never:
      before: ['left|right|rectal']
      near: ['fallopian|fimbri']
  atrium:
    names: atrium
    never:
      near: ['horn|white matter|lateral ventricle']
  prostatic_zone:
    names: transition zone, transitional zone
    never:
      near: ['(?:endo|ecto)?cervi|squam|bowel']
  brain_lobe:
    names: left frontal, right frontal, left parietal, right parietal, left temporal, right temporal, left occipital, right occipital
    never:
      after: ['artery|scalp|skin|skull|muscle|headaches?|visual|field|area|region|craniotomy']
  pelvis:
    names: pelvis, pelvic
    never:
      before: ['calyces and|ureter and']
      near: [nephrectomy, calyx, calyce]

  # Numbered parts, whose numbers also label cassettes, depths of invasion and much else.
  nodal_level:
    names: >-
      level I, level IA, level IB, level II, level IIA, level IIB, level III, level IV, level V, level VA, level VB,
      level VI, station 1, station 2, level 7, level 8, level 9, level 10, level 11, level 12, level 13, level 14
    never:
      before: ['clark\S*|anatomic']
    needs:
      near: [$node]
  liver_segment:
    names: segment I, segment II, segment III, segment IV, segment V, segment VI, segment VII, segment VIII
    needs:
      near: ['liver|hepat']
  spinal_level:
    names: C1, C2, C3, C4, C5, C6, C7, T5, T6, T7, T8, T9, T10, T11, T12, L1, L2, L3, L4, L5
    needs:
      near: ['vertebra|spin[ea]|spondyl|dis[ck]s?\b|dis[ck]ectomy|(?:hemi)?lamin[eo][ct]|(?:neuro)?foramin|facet|radicul|compression fr']
