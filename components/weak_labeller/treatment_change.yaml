# Was the treatment changed because of a genomic result? The paper's rules are unpublished. These were written for
# this project by a language model, and no clinician has checked them: score them against true labels before use.
#
# A phrase matches whole words in any letter case. * stands for the start or end of a word, and ... for up to four words.
# A rule holds where one sentence has a phrase from every list of `sentence_has` and none from those of `unless`,
# and the note has one from every list of `note_has`. The first rule that holds gives the label.
name: treatment_change_by_rule
otherwise: 0

phrases:
  genomics: [
    mutation*, mutant, mutated, alteration*, amplifi*, rearrange*, translocation, "fusion ... detected", "gene fusion",
    "alk ... fusion", "ros1 ... fusion", "ret ... fusion", "ntrk* ... fusion", "fgfr* ... fusion", "v600*", t790m, l858r, g12c,
    "brca*", kras, braf, pik3ca, msi h, msi high, microsatellite instability, tmb, ngs, sequencing, genomic*,
    egfr+, alk+, ros1+, "egfr ... positive", "alk ... positive", "ros1 ... positive", exon,
    molecular profiling, molecular testing, "foundationone*", foundation one, foundation medicine, caris, "guardant*", tempus]
  because: [based on, given, because, due to, in light of, in view of, guided by, to target, targeting, per]
  change: [
    "start*", "restart*", "initiat*", begin, began, begun, "commenc*", "switch*", "chang* ... to", "transition*", add, added, adding,
    "enrol*", "prescrib*", "proceed with", now on, placed on, put on]
  stop: ["stop*", "discontinu*", "withdraw*"]
  targeted_drug: [
    "*tinib", "*rafenib", "*parib", "*ciclib", "*lisib", "*rasib", "*sidenib", "*degib", "*sertib", "*rolimus", trastuzumab, pertuzumab,
    cetuximab, panitumumab, amivantamab, pembrolizumab, nivolumab, dostarlimab, elacestrant, tagrisso, tarceva, alecensa, xalkori,
    lynparza, piqray, keytruda, gleevec, herceptin, targeted therapy, tki, "parp inhibitor*", "braf inhibitor*", "mek inhibitor*"]
  treatment: [therapy, treatment, regimen, trial, chemo*, immunotherapy]
  not_done: [
    "not ... start*", "not ... switch*", "not ... chang*", "not ... initiat*", "not ... eligible", "not ... candidate", "no ... chang*",
    didn't, hasn't, won't, can't, never, unable, cannot, hold off, holding off,
    no actionable, no targetable, "declin*", "refus*", "defer*", instead of starting, if, could, would, might, "consider*",
    we may, she may, he may, patient may, may be, may start, may switch, may add, may need, may benefit,
    "option*", "await*", pending, in the future, at progression, mother, father, sister, brother]

rules:
  # "Given the EGFR mutation we will start osimertinib."
  - {label: 1, sentence_has: [targeted_drug, change], unless: [not_done], note_has: [genomics]}
  # "Based on her sequencing she was enrolled in a trial."
  - {label: 1, sentence_has: [because, genomics, change, treatment], unless: [not_done]}
  # "Cetuximab was stopped because of the KRAS mutation."
  - {label: 1, sentence_has: [because, genomics, stop, targeted_drug], unless: [not_done]}
