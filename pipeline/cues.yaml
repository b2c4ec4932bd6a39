# The cues of the assertion annotator; docs/assertion.md explains each key.
# `values` takes the denials of findings such as lymphovascular invasion from here too.
# Phrases are parted by commas. `{a|b}` is a or b, `{a|}` is a or nothing, and `$name` is any phrase of that list.
# Case, hyphens, stops and fillers do not matter, and the longest phrase wins.
version: 1

lists:
  seen: >
    seen, identified, identify, found, noted, present, observed, detected, appreciated, visualized, visualised,
    demonstrated, evident, apparent, visible, palpable, palpated, elicited, recognized, recognised, encountered,
    reported, documented, detectable, identifiable, demonstrable, discernible, revealed, heard, felt
  show: >
    show, shows, showed, showing, reveal, reveals, revealed, demonstrate, demonstrates, detect, identify, find, see,
    note, observe, appreciate, indicate, disclose, display, displayed, exhibit, exhibited, contain, yield, suggest,
    support, represent, confirm, document, visualize, notice, noticed, grow, harbor, harbour, elicit
  have: >
    have, has, had, having, develop, developed, experience, experienced, experiencing, report, reporting, describe,
    endorse, complain of, complained of, complaining of, present with, presented, suffer from, suffered, suffering from,
    feel, recall, admit to, give, get, cause, caused, result in, produce, use, used, using, smoke, drink, take, taking,
    taken, receive, received, receiving, undergo, undergone, require, required, need
  evidence: evidence, sign, signs, symptoms, findings, features, indication, suggestion, complaint, complaints, episodes
  excluded: excluded, ruled out, dismissed, eliminated
  cannot: cannot, can not, can't, could not, couldn't, not, unable to, not possible to, difficult to, impossible to
  gone: resolved, disappeared, subsided, ceased, abated, remitted, vanished
  whose: her, his, my, their, a, an, the, one, two, three, both, several, multiple, patient's, the patient's, pt's
  relative: >
    mother, father, mom, mum, dad, parent, parents, sister, sisters, brother, brothers, sibling, siblings, son, sons,
    daughter, daughters, aunt, aunts, uncle, uncles, cousin, cousins, niece, nieces, nephew, nephews, grandmother,
    grandmothers, grandfather, grandma, grandpa, grandparent, grandparents, grandson, granddaughter, relatives,
    family member, family members, wife, husband, spouse, sib, sibs, twin, stepmother, stepfather, mgm, mgf, pgm, pgf
  other_person: >
    friend, friends, roommate, neighbor, neighbour, coworker, co worker, colleague, partner, boyfriend, girlfriend
  companion: >
    mother, father, mom, dad, parents, sister, brother, son, sons, daughter, daughters, niece, nephew, granddaughter,
    grandson, relatives, family member, family members, wife, husband, spouse, partner, friend, boyfriend, girlfriend
  tells: >
    reports, reported, states, stated, says, said, notes, noted, noticed, denies, denied, feels, felt, thinks, believes,
    describes, brought, brings, called, calls, found her, found him, present, concerned, worried, asks, asked, agrees,
    understands, at bedside, informed, told, declined, refused, declared, requests, requested, observed, witnessed,
    helps, accompanies, accompanied, lives, updated, aware, translated, translates, interpreted, explained, recalls,
    confirms, wonders, drove, drives, provides, provided, assists
  is_possible: "{is|are|was|were|remains} {possible|likely|probable|questionable|equivocal|indeterminate}"
  as_a_rule: usually, typically, commonly, generally, often, frequently, rarely, sometimes, occasionally, seldom, mostly
  people: women, men, people, individuals, adults
  cancers: cancers, carcinomas, adenocarcinomas, lymphomas, melanomas, sarcomas, gliomas, leukemias, malignancies
  organ: >
    breast, lung, prostate, colon, colorectal, ovarian, endometrial, pancreatic, gastric, bladder, thyroid, skin,
    non small cell lung
  treat: start, begin, receive, undergo, have, proceed with
  comma: [","]
  harms: side effects, adverse effects, toxicities
  span_of_time: hour, hours, day, days, week, weeks, month, months, year, years, wk, mo, yr

negated:
  before: >
    no, nobody, no evidence, neither, nor, {neither|none} of {which|them|these}, without, with out, w/o, never, none of,
    denies, denied, deny, denying, {no|without} $evidence {of|for}, {negative|neg|-ve} {for|of},
    {free|devoid|clear|absence|lack|freedom} of, free from, lacks, lacking, lacked, absent for, unremarkable for,
    {uninvolved|not involved|not infiltrated|not invaded|not affected|unaffected} {by|with},
    {not|never|doesn't|don't|didn't|hasn't|hadn't|haven't} {$show|$have}, {fail|fails|failed|failing} to $show,
    not {appear|appears|seem|seems|known|thought|felt|found|confirmed|shown} to {have|be|$show}, not {appear|seem},
    not {believe|think|feel} {that|} {the patient|she|he|this|there|it} {is|was|has|is having|represents},
    nor {did|does|has} {he|she|the patient} {have|had|report}, recovered from,
    not {been|} {associated|diagnosed|infected|consistent|compatible|treated|in keeping} with, inconsistent with,
    not been {a|an|any}, negative {bone|} {scan|workup|work up|biopsy} for, atypical for,
    nothing {on exam|on examination|on imaging|here|} to {suggest|indicate},
    not been {taking|having|receiving|experiencing|using},
    {denies|denied} {having|having had|that she has|that he has|that she had|that he had},
    not {accompanied|complicated|followed|preceded|bothered} by, not evidence of,
    not {considered|} {suggestive|indicative|diagnostic} of, not aware of, not {a|an|any},
    not {suspicious|concerning|worrisome} for, not in any, not meet criteria {for|of}, not meet the criteria {for|of},
    {ruled out|rules out} for, rules out, excludes, {argue|argues|arguing|evidence|rule|rules|ruling} against,
    incompatible with, rather than, instead of, pertinent negatives, no longer {has|have|},
    {can|cannot|could not} see no,
    {cannot|can not|could not|unable to} {see|find|identify|detect|appreciate|palpate|demonstrate},
    {resolution|disappearance|cessation} of, {zero|0} of, 0/, not {perform|form|suspect|know of},
    not {express|stain for|diagnostic for}, {fall|falls|falling} short of, not {be|} typical {for|of},
    not {been|} found to have, none {contain|contains|show|shows}
  before_word: not, none, negative, neg, -ve, (-), isn't, wasn't, aren't, weren't, not {recurred|relapsed}
  prefix: non
  before_treatment: >
    declined, declines, refused, refuses, decided against, opted against, not {to be|be|} a candidate for, not on,
    not want, not {start|started|pursue|proceed with}, not to $treat, forgo, forego, forwent, no role for,
    not {give|offer|recommend|recommending|plan}
  after: >
    not {been|} {performed|done|given|administered|obtained|achieved|suspected}, {cannot|can not|could not} be $seen,
    {no longer|never} $seen, {isn't|wasn't|aren't|weren't} $seen, {was|were|is} denied, {did|does} not occur,
    {is|was|were} not confirmed, undetectable, none $seen, {was|were} not received, in {0|zero|none} of, in 0/,
    not occurred
  after_treatment: >
    {was|were|is} {declined|refused|omitted},
    not {be|} {indicated|recommended|needed|required|necessary|planned|offered|warranted}
  after_word: negative, neg, -ve, (-), free, negativity, not {amplified|expressed|overexpressed|mutated}
  either: not {been|} $seen, absent, $excluded, $gone
  answer: >
    not appear, not develop, no, n, none, nil, never, denies, denied, absent, none known, no evidence, 0, m0, pm0, cm0,
    0/

uncertain:
  before: >
    {suspicious|suspicion|concern|concerns|concerning|worrisome|worry|equivocal|indeterminate|questionable} {for|of},
    {suggestive|possibility|question|impression|suspect|suggestion|probability|suspected} of, suspect, suspects, doubt,
    suggest, suggests, suggesting, {consistent|compatible|in keeping} with, c/w, favor, favors, favoring, favour,
    favours, favouring, {rule|ruling} out, r/o, to exclude, $cannot {exclude|rule out|r/o}, not {excluding|preclude},
    ddx,
    {evaluate|evaluation|evaluated|evaluating|eval|assess|assessing|workup|work up|w/u|investigate|looking} for,
    {assessment|re evaluate|reevaluate|reassess|search|survey|inspected} for,
    differential {diagnosis|diagnoses|considerations|} {include|includes|included|is|of|would include},
    differential {diagnosis|diagnoses}, {may|might|could} {be|represent|reflect|indicate|suggest|have|signal},
    can be seen {with|in|in the setting of}, {may|might|could} be {due|related|secondary} to,
    {likely|probably|possibly} {represents|representing|reflects},
    {likely|probably|possibly} {due|related|secondary} to,
    {thought|felt|believed|presumed|suspected|supposed} to {be|have|represent},
    {appears|appear|seems|likely|unlikely} to {be|represent},
    {is|are|was|were} likely {to be|to represent|due to|related to|secondary to}, suggestive for, suspicious to be,
    {differential considerations|considerations|possibilities} {:|include|are},
    {consideration|possibility} {is|would be} {of|}, {raise|raises|raising} consideration {for|of},
    {may|might|could} relate to, $cannot {be|} {distinguished|distinguish|tell} from, indistinguishable from, mimicking,
    insufficient for {a|the|} diagnosis of, working diagnosis {is|of|was}, considered to {be|represent},
    comment on any, {check|checked} for, differential :, {worried|concerned} {that|} {she|he|this|it|there} {has|is}, consider,
    {is|are|was|were|remains} {a|the} {concern|consideration|possibility} {of|for},
    {is|are|was|were} considered to {be|represent}, not {assessed|evaluated} for, {please|must|should} exclude,
    {needed|required|recommended} to confirm, {bordering|borders|verging|verges} on
  before_clause: >
    whether, {thought|feared} {that|} {she|he} had, {unclear|uncertain|unsure|not sure|not clear} {if|whether},
    {is|was} uncertain {if|whether}
  before_item: >
    possible, poss, possibly, probable, probably, likely, presumed, presumably, presumptive, questionable, query,
    perhaps, provisional, putative, ?, versus, vs, $is_possible, less likely, exclude, is this, is there
  after: >
    $cannot {be|been|} $excluded, {to|should|must} be $excluded,
    {is|are|was|were|remains} {a possibility|a consideration|in the differential}, $is_possible but,
    {is|are|was|were|} {considered|felt|thought|deemed|judged} {to be|} {unlikely|less likely|improbable},
    {is|are|was|were|} {not|less} {favored|favoured}, {appears|appear|seems|seem} {unlikely|less likely},
    {may|might|could} be present,
    $cannot be {assessed|determined|evaluated}, not {assessed|evaluated},
    {is|are|was|were|remains} {a|the} {leading|main|primary|} {concern|consideration},
    {can|could|may} have {this|a similar} appearance, {should|must} be considered,
    {is|are|was|were|remains} {high|} on the differential, until proven otherwise
  before_word: equivocal
  after_word: versus, vs, equivocal
  either: suspected, favored, favoured, unlikely, doubtful
  answer: >
    possible, probable, likely, suspicious, indeterminate, equivocal, uncertain, unknown, questionable, ?, pending,
    not {applicable|specified|stated|available|known|examined}, n/a, mx, pmx,
    difficult to exclude, $is_possible, less likely, {is|are|was|were|be} {considered|questioned|uncertain}

historical:
  before: >
    {history|hx} of, h/o, hx, personal history {of|}, pmh, pmhx, psh, {past|prior|previous|remote} history,
    {medical|surgical} history, personal and family history {of|},
    {medical|surgical|} history {is|was|} {significant|notable|remarkable|positive} for, history {includes|included},
    status post, s/p, {previously|formerly} {had|treated for|treated with|diagnosed with|underwent|received},
    survivor of, {resolution|disappearance|cessation} of, {previously|formerly} {treated|resected|irradiated}
  before_item: prior, previous, former, remote, childhood, old
  after: >
    in the past, years ago, year ago, as a child, in childhood, in remission, in complete remission,
    not {recurred|relapsed}
  after_word: history, survivor
  either: $gone

conditional:
  before_clause: >
    if, unless, should {she|he|you|they|there|the patient|patient|her|his|any|symptoms|this|these|it},
    in {case|the event} {of|that|}, {side effects|complications|toxicities} {may|can|} include, risks are
  before_examples: >
    risks, risks of, risk of, {potential|possible|common|expected|discussed|discussed the|reviewed the|explained the}
    {side effects|complications|toxicities}, $harms of
  before: >
    risks of, {average|annual|year|estimated|expected} rate of,
    {risk|high risk|low risk|intermediate risk|chance|chances|likelihood|odds|potential|danger} {of|for},
    {prevent|prevents|preventing|avoid}, {reduces|lowers|reduce|minimize}, {increased|higher|lower} incidence of,
    prone to, a risk factor for, factors for, {is|are} a {precursor|cause} {of|to}, decreases,
    to {decrease|lower|detect}, early detection of, {validated|approved} for,
    {discussed|reviewed|counseled on|educated on|educated about} {the|} {signs and symptoms|signs|symptoms} of,
    {smoking|tobacco|alcohol|hpv} causes, {goal|aim} {of surgery|} is {to obtain|to achieve}, which requires,
    {followed|watched|monitored} for any, {prevention|prophylaxis} {of|for|against}, {as needed|prn|p.r.n} for, prn,
    {predisposition|susceptibility} {to|for}, warned {of|about}, {worries|worried|anxious} {about|regarding},
    {fear|fears|afraid|fearful} of, {fear|worry} is,
    {may|might|can|could} {$as_a_rule|} {cause|develop|lead to|result in|experience},
    {return precautions|go to the er|go to the ed|seek care|seek attention|seek medical attention} for,
    call {with|about} any, {genetic|germline} testing for, {average|standard} risk {of|for}, risk reduction {of|for},
    {return|call|watch|look|observe} {also|back|} for,
    {monitor|monitored|monitoring|screen|screened|screening|surveillance} {also|} for,
    screening {colonoscopy|sigmoidoscopy|endoscopy|egd|mammogram|mammography|ct|mri|ultrasound|pap|pap smear|psa} for,
    screening {exam|examination|imaging|study|test|tests|visit} for, {pap|pap smear|pap test|cologuard} for
  before_item: future, potential, eventual
  before_treatment: >
    consider, considering, consideration {of|for}, {candidate|eligible|plan|plans|planning} for,
    {is|was|been} {offered|recommended}, {option|options} {of|include|includes|including}, recommend, recommends,
    offered, benefit from, {role|benefit|benefits} of, upcoming, {asked|asks|inquired|thinking} about, interested in,
    leaning {toward|towards}, anticipate, needs, {consent|consented|consent obtained|consent signed} for,
    {prior to|before} {starting|beginning|initiating}, hold, holding, hold off on, withhold, defer, postpone, delay,
    {due|is|are|going|about|ready} to {start|begin|receive|undergo}, awaiting, awaits,
    {will|would|may|might|could} {offer|give|switch to|add|treat with|plan|plan for|recommend|consider},
    recommended to $treat, discussed,
    {is|are|was|were|be|been|} {scheduled|planned} {for|to undergo|to receive|to start|to have},
    {agrees|wishes|wants|would like} to {pursue|$treat}, refer for, plan is for,
    {will|would|may|might|could|should} {$treat|need|require|get|be treated with|be started on},
    {plan|plans|planning|is} to $treat
  after: "{may|might|can|could} occur"
  after_treatment: >
    {is|was|be|been|are|were} {planned|scheduled|recommended|offered|deferred|postponed|withheld},
    {will|would|may|could|should} be {considered|given|started|performed|administered|needed|required},
    {is|are|was|were} discussed, to follow, will {follow|start|begin}, is set for
  after_word: risk, rate, prophylaxis, prevention, screening, precautions, is estimated
  anywhere: >
    {signs|symptoms} of {recurrence|relapse|progression|metastasis} were {reviewed|discussed|explained},
    patients {with|who}, {is|are} {approved|reserved|only} for,
    {is|are} $as_a_rule {treated|curable|diagnosed|associated}, {is|are} {more|less|} common {in|among},
    $as_a_rule {metastasize|metastasizes|spreads|recur|recurs|develop|behave}, {cancers|tumors} {behave|tend to},
    recurrences {occur|happen}, {improves|prolongs|improved|prolonged} {overall|} survival, trials {have shown|show},
    {is|are} associated with {an|} {increased|higher} {risk|incidence} of, $people {with|who},
    {is|are} {$as_a_rule|} {not|} {curable|incurable}, {can|$as_a_rule} {spread|spreads|recur|metastasize|arise|arises},
    {is|are} {a|the} {leading|common|frequent|major|known|rare} cause of,
    {has|have} been {reported|described|implicated} in,
    {is|are} $as_a_rule {seen|found|positive|negative|expressed|mutated|present} in,
    {most|majority of|subset of|percent of|% of} {$organ|} $cancers, {tend|tends} to {recur|spread|metastasize|behave},
    $as_a_rule {occur|affects|express|expresses|harbor|harbors}, {occur|occurs} in {about|approximately|up to},
    {has|have} been associated with {a|an|} {poor|worse|better|favorable|increased|decreased|resistance|response},
    {studies|data|literature} {have|has} {shown|suggested|demonstrated} {that|a benefit|benefit|improved},
    {has|have} been linked to,
    {has|have} been shown to {improve|reduce|benefit|predict|increase|decrease|prolong|sensitize|correlate|confer}

family_member:
  before_clause: >
    $relative, {pat|mat} {gm|gf}, {her|his} {child|children} {had|has|have},
    {with|by} {her|his} $companion {$comma|} who {has|had}, in {the|her|his} family {has|had|have|with},
    {maternal|paternal} {gm|gf}, {mother|father} of the patient,
    {family member|family members|relative|relatives} {diagnosed|} with, relative {has|had|who|was|died}
  after: >
    in {$whose|} {$relative|family}, {runs|run} in {the|her|his} family, ( $relative,
    on {her|his|the} {mother's|father's} side, {$comma|} {maternal|paternal} side,
    in {a|one} {close|first degree|second degree|} relative
  before_topic: family {history|hx|h/o}, family {medical|cancer} history, fhx, fh, f/h, fam hx
  answer: $relative

other_person:
  before_clause: $other_person, donor {had|has|with}
  after: in {$whose|} $other_person

# Phrases that hold a cue's words but are none.
ignore: >
  not {only|necessarily|just|limited to|otherwise specified|otherwise|certain|significant}, no doubt, without doubt,
  {gram|triple|false|double} negative, negative {pressure|predictive|control|controls|with}, whether or not,
  with or without, with {and|and/or} without, without {contrast|difficulty|iv contrast|intravenous contrast},
  no special type, no {particular|specific} type,
  not {tolerate|tolerated|tolerating|respond|responded|responding|responsive|changed|improved}, not {complete|finish},
  {had|has|having|experienced|experiencing|developed|with|from|to|severe|significant} $harms of,
  {with|by} {her|his} $companion {$comma|} who {has|had} {been|noticed|noted|questions|concerns},
  $companion was {told|informed} that the,
  {not|never|partially|partly|nearly|almost|incompletely|mostly|largely|until|if|once} $gone, not {been|} $gone,
  {partial|near|incomplete|near complete|nearly complete|almost complete|partial interval} {resolution|disappearance},
  free {air|fluid|flap|margin|margins|edge|floating|t4|psa|light|survival}, non {contrast|diagnostic}, yes/no,
  presence {/|or} absence of, involved and uninvolved by, no {more|less|larger|greater} than, without fixative,
  $span_of_time {history|hx} {of|}, {history|hx} of {the|} {present|presenting} illness,
  {clinical|social|natural|interval|interim|brief|recent|patient|short} history {of|}, history and physical, prior to,
  $span_of_time old, y/o, {as|even} if, {prior|previous} {study|studies|exam|examination|scan|imaging|report},
  {mother|father|grandmother|grandfather} of, {with|by|per|to|from|unlike|like} {her|his|the|the patient's|} $companion,
  {patient|she|he} and {her|his} $companion,
  {with|by} {her|his} {husband|wife|mother|father|son|daughter} and {her|his|} {son|daughter|mother|father|sister},
  {cares|caring|carer|caregiver} for {her|his} $companion, single {mother|mum|mom|father|dad},
  {she|he|patient} is a {young|} {mother|mum|mom|father|dad},
  $companion {who|has|is|} $tells, $companion and {was|is|has|had|presents}, sister mary joseph,
  parent {vessel|artery|duct|tumor|tumour|lesion|drug|compound},
  {daughter|son} {cyst|cysts|nodule|nodules|cells|lesion|lesions|tumor|tumors|tumour|tumours|focus|foci}, {low|high|intermediate|standard|average} risk, mum {1|on},
  fh {deficient|deficiency|mutation|mutated|gene|loss|retained|expression}, twin {pregnancy|gestation},
  {call|called|told|update|updated|informed|phoned} {her|his|the patient's} $companion, not in {complete|} remission,
  not aware of {the|her|his}, without {treatment|therapy} {the|her|his|this}, {by|per} history,
  {are|two|three|several|multiple} $people with, {has|have} been {reported|described} in {the|prior|previous|her|his},
  {sibling|sister|brother} {donor|transplant}, matched sibling, {my|our} {partner|colleague},
  sisters of {charity|mercy},
  family {is|was|} {aware|meeting|updated}, active surveillance, not well {seen|visualized|demonstrated},
  not {present|seen|visible|evident|identified} on {the|} {prior|previous}, as {we|} discussed,
  discussed {her|his|the|that}, {as|when|where|whenever|if} {possible|applicable|known|present|available},
  if any {$comma|)}, {should|must} be considered {a|an|as}

# Where a cue's reach ends.
ends:
  every_cue: >
    ;, factors for, but, however, although, though, yet, whereas, nevertheless, except, {apart|aside} from, other than,
    besides, because, therefore, so, now,
    {presents|presented|presenting|admitted|referred|comes|returns|here} {today|} {with|for|to},
    {who|and} {presents|presented|comes|returns|is here|was admitted}
  # These turn from a relative back to the patient.
  person: >
    patient, pt, herself, himself, personal history, own, i, we, says, states, thinks, believes, recalls,
    {reports|reported|said|stated|notes|noted|noticed} {that|she|he}, {was|is} {updated|aware}, caregiver, donor
  list: >
    about, regarding, which, who, whose, that, while, when, where, until, since, after, before, following, during,
    despite, upon, as, then, due to, secondary to, related to, given, from, for, with, only, still, causing, resulting,
    requiring, using, revealing, associated with {the|her|his}, showing, confirming, describing, otherwise,
    currently on, labeled, labelled, designated, c/o, attributable to, just, undergoing, receiving
  # These bring news of the patient: "a family history of cancer, found to have a lump".
  news: >
    {found|noted} to have, diagnosed with, new diagnosis of, new onset of, newly diagnosed
  # What follows these is there all the same.
  unchanged: >
    {change|changes|increase|decrease|reduction|improvement|growth|difference|progression|enlargement|response} in,
    response to, {effect|impact} on, {follow up|followup} of,
    {progression|growth|enlargement|worsening|improvement|regression|shrinkage|exacerbation|size|response} of,
    {restaging|management|relief|control|treatment|cause|source|etiology|complication|complications|effect} of

# Phrases that a cue reaches through, although they hold a word that ends it.
through: >
  n/v, $evidence {of|for},
  {history|presence|area|areas|focus|foci|type|kind|form|component|diagnosis|development} of,
  to {suggest|indicate|support|explain}, such as, as well as, associated with,
  {involved|involvement|infiltration|infiltrated|invaded} {by|with}, positive for, infection with, exposure to, in situ,
  need for, {problems|problem|difficulty|trouble|issues} with, {criteria|support} for, any of the, of the following,
  the following, but {is|are|was|were|} not limited to, at {this time|present},
  {member|members|relative|relatives|anyone} {diagnosed|} with, in the form of, followed by, one diagnosed with,
  {of|} {lymph|} {node|nodes} containing, {transformation|progression|conversion} {to|into}

words:
  fillers: >
    entirely, completely, totally, fully, definitely, definitively, clearly, grossly, absolutely, really, actually,
    also, yet, ever, currently, previously, readily, reliably, confidently, convincingly, unequivocally, histologically,
    microscopically, highly, strongly, very, most, maternal, paternal, older, younger, great, all, well, further,
    reportedly, already, gradually, rapidly, promptly, spontaneously, subsequently, eventually
  be: is, are, was, were, be, been, being
  singular: is, was, has, does
  verbs: >
    has, have, had, does, do, did, will, would, can, could, may, should, shows, show, showed, reveals, reveal, revealed,
    demonstrates, contains, contain, measures, measured, appears, appear, appeared, remains, remain, remained, reports,
    admits, endorses, complains, complained, states, notes, continues, continued, developed, underwent, received, began,
    started, takes, uses, drinks, smokes, feels, persists, persisted, confirmed, confirms, extends, invades, favors,
    favours, suggests, supports, indicates, makes, involves, consists, became, died, present, positive, intact, clear,
    normal, unremarkable, stable, unchanged, improved, improves, worse, better, controlled
  seen: $seen
  # They may stand between a term and its result: "HER2 status negative".
  results: >
    status, receptor, receptors, neu, test, testing, stain, staining, immunostain, expression, overexpression, mutation,
    amplification, gene, protein, antibody, antigen, serology, pcr, both, workup
  # A word for a relative is a surname after one of these.
  titles: dr, drs, doctor, mr, mrs, prof, professor, nurse
  outcomes: result, results, report, findings, pathology
  examples: including, include, includes, included, such, namely, like
  # With one of these, a denial may lead up to a frame further off: "no sign in the chest or abdomen of tumor".
  evidence: $evidence
  places: >
    in, within, at, on, to, into, over, around, along, near, throughout, between, through, beyond, under, involving, by,
    outside, containing, feeding, surrounding, overlying
  determiners: the, her, his, their, this, these, its, known, my
  # After a comma or "and", they start something new.
  openers: the, there, he, she, it, they, we, i, patient, pt, her, his, this, these, a, an, some, known, +
  # With one of these, a clause is no general statement.
  personal: she, he, her, his, him, patient, pt, you, your
  # They do too, unless the list goes on to an "or".
  affirming: >
    mild, mildly, moderate, moderately, slight, slightly, minimal, marked, good, soft, regular, supple, occasional, few,
    multiple, several, scattered, trace, extensive, small, one, two, three, 1, 2, 3, persistent, full, warm, alert
  # So do these, in the last of two items: "no fever, worsening pain".
  novel: new, ongoing, worsening, increasing, continued, grade, associated, adjacent, residual
  # So does whatever follows one of these: "no carcinoma identified, granulomas present".
  closers: seen, identified, noted, found, detected, observed
  # A mention before one of these only says what kind is meant: "no tumor necrosis".
  aspects: >
    necrosis, size, site, type, grade, stage, marker, markers, board, bed, response, regression, progression, growth,
    treatment, treatments, therapy, surgery, medication, medications, medicine, control, relief, screening, capsule,
    margin, margins, location, focality, configuration, border, specimen, cavity, scar, infiltrating, change, changes,
    associated, related, characteristics, extension, extent, invasion, features, dimension

# The attribute of whatever stands in the first paragraph of a section.
sections:
  family_member: family_history
  historical: past_medical_history, past_surgical_history

# What a frame's elements say when their words are no cue.
elements:
  negated: POLARITY
  uncertain: CERTAINTY
  family_member: FAMILYHISTORY
  historical: STATUS  # only by a known cue, which may also be a conditional one
  # Unless they start with one of these.
  affirming: >
    positive, pos, +, present, involved, yes, definite, definitive, unequivocal, certain, confirmed, diagnostic,
    support, supports, supporting, supportive, at, reportedly, apparent, appearing, tends, questions
