# The words of a date that counts from another event, as "six months after the first operation" does.
days_in:
  1: [day, days, d]
  7: [week, weeks, wk, wks]
  30.44: [month, months, mo, mos, mth, mths]
  365.25: [year, years, yr, yrs, y]
later: [later, after, afterwards, afterward, thereafter, following, next, post, postoperative, postoperatively, postop,
        since, from, out, into, follow, within]
earlier: [ago, prior, earlier, previously, previous, before, back]
# Words after which a date counts from the first such event, or from its end.
first: [initial, first, primary, original]
end: [completion, completing, completed, end, finishing, stopping, discontinuation, discontinuing, cessation, last,
      withdrawal, "off"]
# The event that a word stands for, where it is no trigger itself.
events:
  surgery: [surgery, operation, operative, operatively, postoperative, postoperatively, postop, op, procedure, resection,
            transplant, transplantation]
  cancer: [diagnosis, diagnosed, dx]
  drug: [chemotherapy, chemo, treatment, therapy, initiation, start, starting, administration]
  radiation: [radiotherapy, radiation, irradiation, rt, xrt]
  recurrence: [recurrence, relapse]
# A date that counts from one of these is left empty, since no event tells when it was.
unknown: [admission, discharge, presentation, visit, consultation, referral, referred, hospitalization, onset, birth,
          delivery, gestation, age, aged, old, cycle, cycles, course, courses]
months: [january, february, march, april, may, june, july, august, september, october, november, december]
