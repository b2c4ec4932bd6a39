# Things other than cancer that have a grade or a stage. Each is a regular expression for the start of a name.
graded:
  # Toxicities
  - toxicit|ctcae|ecog|neuropathy|nausea|vomit|diarrh|fatigue|mucositis|dermatitis|rash|[a-z]+penia|an(?:a)?emia
  - reaction|hand-foot|[a-z]*edema|pain|erythema|constipation|dysphagia|dyspnea|alopecia|hypertension|contracture
  # Precursors, and what else a pathologist grades
  - dysplas|(?:[a-z]+ )?intra-? ?epithelial|pin\b|panin|cin\b|sil\b
  - steatosis|fibrosis|regression|changes|inflamm|activity
  # Other medicine
  - fever|temp|bacteremia|[a-z]+itis|murmur|systolic|diastolic|block|stenosis|lesion of the (?:lad|rca)
  - sprain|strain|tear|lacerat|injury|fracture|spondylo|chondromalacia
  - obstruct|varices|hemorrh|reflux|ulcer|encephalopathy|hydroneph|cystocele|rectocele|prolapse|ptosis
  - student|school
staged:
  - ckd|kidney (?:disease|failure|injury)|renal (?:disease|failure|insuff)|aki\b
  - ulcer|decub|pressure|sacral|wound|necrosis|lymphedema
  - fibrosis|cirrhosis|ishak|hepatitis|batts|metavir
  - copd|gold\b|sarcoid|hypertension|htn|heart failure|chf|diastolic|bruce
  - sleep|labou?r|tanner|prolapse|cystocele|rectocele|endometriosis|retinopathy|parkinson|yahr
  - mohs|repair
