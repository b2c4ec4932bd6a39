# The phrases that qualify an event: by its type, the place where they are looked for, and the qualifier.
#   trigger                           its own words
#   DATE, START, STOP, WHY, SITE      those of its element
#   before, after                     the few words of its sentence up to the trigger's end, or after it
#   lead, date_lead                   the words right before the trigger, or right before its date
#   sentence                          its sentence
#   gap                               the words since the previous drug
# Case does not matter. * stands for any letters, # for a number, and a space for spaces, hyphens or nothing.
# Where two phrases of one place begin at the same word, the earlier qualifier takes it.
version: 1
events:
  drug:
    lead: &given
      was_given: >-
        continue, continue on, continue with, no longer taking, no longer on, did not complete, did not finish,
        could not tolerate, did not tolerate, problems on, doing well on
    DATE: &ahead
      ahead: next, tomorrow, upcoming, soon
    START:
      added: add*, escalat*
      resumed: resum*, restart*, re start*, re challeng*, re administ*, re introduc*, re initiat*, recommenc*, back on
      switched_to: switch*, chang*, replac*, convert*, transition*, shift*, substitut*, adjust*, modif*, alter*, ->, →
    STOP:
      completed: complet*, finish*, end, ended, ending, last, final, conclu*, done
      paused: held, hold*, suspen*, interrupt*, withh*, paus*, break, holiday, postpon*, delay*, skip*
      switched_from: switch*, chang*, replac*, convert*, transition*, shift*, substitut*, alter*, instead, ->, →
    WHY:
      for_progression: >-
        progress*, pd, pod, recur*, relaps*, resistan*, refractor*, fail, failed, treatment failure, ineffective*,
        inefficac*, inadequate, insufficient, lack of respons*, lack of eff*, lack of benefit, no respons*,
        poor respons*, limited, loss of respons*, lost, not respon*, unrespons*, suboptimal, grow*, grew, enlarg*,
        increase* in size, new lesion*, metasta*, mets, crpc, rising, rise, psa, cea, afp, ca #, tumor marker*
      for_molecular: >-
        mutat*, fusion, rearrange*, translocat*, amplifi*, ngs, sequenc*, genom*, genetic, molecular, cgp, wild type,
        msi, dmmr, tmb, pd l1, her2, egfr*, alk, ros1, braf, kras, brca*, esr1, pik3ca, t790m, immunohistochem*,
        foundation*, guardant*, caris, tempus, biomarker*, profil*, liquid biopsy, ctdna, deletion, alteration*
      for_other: >-
        request*, refus*, declin*, wish*, prefer*, choice, own, insur*, cost*, econom*, financ*, poverty, afford*,
        shortage, authorization, access, travel, moved, pregnan*, goals of care, hospice, surgery, protocol, chemo,
        covid*, coronavirus, frail*, complete respons*, remission, undetectable, menopaus*, postmenopaus*
    trigger:
      local_route: hipec, pipac, tace, haic, perfusion
      drug_name: >-
        *nib, *mab, *ciclib, *parib, *lisib, *rasib, *degib, *zomib, *toclax, *platin, *taxel, *rubicin, *tecan,
        *tabine, *lutamide, *mustine, *fosfamide, *limus, *stat, *cel, *mycin, *estrant
    before:
      adjuvant: adjuvant, adj, postoperative*, post op*, consolidat*, conditioning
      neoadjuvant: neo adjuvant, preoperative*, pre op*, induction, nac
      maintenance: maintenance, maint
      later_line: second line, third line, fourth line, fifth line, 2nd line, 3rd line, 4th line, 2l, 3l, salvage, rescue
      first_line: first line, 1st line, front line, palliative
      chosen: decid*, opted, chose*, select*, elected, agreed, prescrib*, enrol*, schedul*, plan*
      recalled: history, hx, s/p, status post, prior, previous*, after, following, despite
    after:
      was_given: is causing, has caused
      alone: alone, monotherapy, single agent, only
    sentence:
      counted: cycle*, course, courses, x#, ×, doses, sessions, rounds
      with_radiation: concurrent*, concomitant*, chemoradi*, radiochemo*, radiosensiti*, gy
      ongoing: continu*, current*, remains on, ongoing, present, to date, still, tolerating
      local_route: tace, chemoemboli*, emboli*, perfusion, lipiodol, beads
      adverse: >-
        toxicit*, adverse, side effect*, intoleran*, not tolerate*, induced, related, grade #, reaction*, irae*,
        attribut*, caus*
      molecular_test: ngs, sequencing, genomic, molecular, foundation*, guardant*, caris, tempus, liquid biopsy
      other_disease: arthritis, ra, psoria*, lupus, crohn*, colitis, ectopic, transplant rejection, sclerosis
    gap:
      after_sequence: >-
        followed, then, subsequent*, thereafter, later, afterward*, next, before, prior, until, finally, ->, →, ;,
        sequential*, line, maintenance
      after_switch: switch*, chang*, replac*, instead, convert*, transition*, but, however, or
      after_plus: +, plus, /, with, combin*, together, alongside, &, concurrent*, concomitant*, addition
      after_and: and
      after_bracket: (, consist*, compris*, includ*, regimen
      after_comma: [","]
      after_dose: mg, m2, auc, day, days, d#, q#, weekly, daily
      after_verb: was, were, received, started, underwent, treated, had, has
  radiation:
    lead: *given
    DATE: *ahead
    trigger:
      ablation: >-
        ablat*, rfa, mwa, cryo*, hifu, ire, electropor*, tace, tae, deb tace, chemoemboli*, emboli*, pae, pdt,
        photodynamic, laser, ethanol, pei
    sentence:
      curative: adjuvant, definitive*, curative*, radical, postoperative*
      palliative: palliat*
  surgery:
    DATE: *ahead
    before:
      incomplete: debulk*, cytoreduc*, subtotal*, palliative, incomplete*, partially, r2
      curative: curative*, radical*, complete*, total*, r0, wide, en bloc
      recalled: history, hx, s/p, status post, prior, previous*, had undergone, had been, had had, had received
    sentence:
      long_ago: &long_ago >-
        year* ago, year* earlier, year* before, year* prior, year* previous*, month* ago,
        month* earlier, month* before, month* prior, at the age, at age
  cancer:
    before:
      recalled: history, hx, h/o, s/p, status post, prior, previous*, known, treated for, resected, remote
    sentence:
      long_ago: *long_ago
      proven: biops*, bx, patholog*, histolog*, cytolog*, confirm*, proven, fna, immunohisto*
      later: year* later, month* later, year* after, month* after, surveillance, again
      as_before: similar to, identical, same as, resembl*, matched, metachronous*
  recurrence:
    date_lead: &other_date
      other_date: >-
        first diagnosed in, initially diagnosed in, originally diagnosed in, that was treated in, since the * of,
        since the * on
    before: &extent
      biochemical: biochemical*, bcr, psa, serologic*, molecular*
      local: loco regional*, local*, in breast, anastomo*, stump, cuff, scar, tumor bed, chest wall, intravesical
      regional: regional*, nodal, in transit
      distant: distant*, metastatic, systemic*, widespread
    SITE: *extent
    sentence: &timing
      proven: biops*, bx, patholog*, histolog*, cytolog*, confirm*, proven, fna, immunohisto*
      later: >-
        year* later, year* after, month* later, month* after, follow up, surveillance,
        year* post*, month* post*, year* following, month* following
      new: new, newly, develop*, appear*, emerg*, now
      at_diagnosis: >-
        synchronous*, de novo, at diagnosis, at presentation, staging,
        initial*, stage iv*, m1*, cm1*, unresectable, inoperable
      of_the_past: previous*, history, prior, original*, known, years
      as_before: similar to, identical, same as, resembl*, matched, metachronous*, late, delayed
  metastasis:
    date_lead: *other_date
    before:
      distant: distant*, widespread, widely, multiple, diffuse*, extensive, systemic
    sentence: *timing
  nodal_spread:
    sentence: *timing
  progression:
    trigger:
      named: progress*, pd, pod, refractory, resistan*, fail*, transform*
    sentence: *timing
  response:
    before:
      partial: partial*, pr, vgpr, near*, almost
      complete: complete*, cr, pcr, ccr, cmr, remission, disappear*, resol*, vanish*, gone
