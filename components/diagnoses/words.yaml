# The words of the annotators `specimens`, `diagnoses` and `amendments`. Organs, operations and histologies are in the
# lexicon. A site's file has the same keys. Case does not matter, and * stands for any letters at either end of a phrase.
version: 1

# The kind of a note, by its type and by its words.
pathology_types: 'path*, *pathology, histo*, cyto*, sp'
radiology_types: radiology, imaging, ct, mri, mr, pet, mammo*, ultrasound, us, x-ray, xr, scan
pathology_words: >
  final diagnos*, pathologic diagnos*, pathological diagnos*, pathology report, histopatholog*, specimen*, checklist,
  resection material, microscop*, macroscop*, formalin, histolog*, classification, resectate, immunohisto*, pathologist*
clinic_words: >
  she, he, his, we, y/o, yo, s/p, hx, now with, year old, years old, status post, follow up, followup, the patient was,
  the patient had, anesthesia, presented, underwent, admitted, revealed, our

# How a specimen was taken. Any of these makes a heading of a specimen part, but `needle` only after a comma.
resection: '*ectomy, excision*, resection*, dissection*, exenteration, enucleation, whipple*, amputation'
biopsy: biopsy, biopsies, bx, curettage, wedge
needle: core, cores, needle, fna, aspirat*, cytolog*
# Words that name a specimen after a part's label, besides the lexicon's sites.
specimens: margin*, contents, tissue, gland, lobe, sln, ln, node*
# A line with one of these is a finding or a form's field, and no heading.
findings: '*carcinoma*, negative, positive, benign, changes, previous*, prior, free, are, is, number, status'
fields: margin*, type, procedure*, date, site*, was, underwent, size, performed, received, label*
# These open a summary of the whole case, which ends a part.
summaries: synop*, summary, checklist, comment*, note, parameters, template, staging

# These part an organ or a side from a cancer that follows, as "with" does in "left mastectomy with carcinoma".
phrase_ends: >
  with, and, or, but, for, in, to, from, by, no, show*, is, was, has, had, reveal*, mass, biopsy, lesion, nodule, handed,
  s/p, after, on, at, as
# These follow the organ in which a cancer began.
origins: primary, origin
# These name the field of a form that gives the tumour's site.
site_fields: tumor site, tumour site, tumor location, tumour location, primary site, anatomic site, site, location
new_primary: new primary, second primary, separate primary, another primary, metachronous, synchronous, contralateral
residual: residual
# These follow the words for a histology that stand after its head: "carcinoma, clear cell type".
types: type, subtype, variant
histology_fields: histologic type, histological type, histologic subtype, tumor type, tumour type
# A cancer's name is no diagnosis directly before one of the first, or after one of the second.
other_meanings: >
  antigen*, antibod*, ab, cocktail, marker*, immunostain*, features, like, society, and lymphoma society, support group,
  institute, foundation
likened: mimic*, resembl*, precursor of, precursor to
# After a cancer without an event, these mean that it is only looked for.
looked_for: screening, surveillance

# An addendum with one of these corrects something, and so does a section under a heading with one of the first three.
amending: amend*, correction*, corrected, revision, revised
correcting: correct*, revis*, changed, reclassif*, mislabel*, erro*, incorrect*, should read, should be
reissued: >
  amended report, corrected report, revised report, amended pathology report, corrected pathology report,
  revised pathology report, amended surgical pathology report, corrected surgical pathology report,
  revised surgical pathology report, amended final report, corrected final report, revised final report, amended diagnosis,
  corrected diagnosis, revised diagnosis, reason for amend*, reason for revis*, reason for correct*
# These stand before the right side or site, and before the wrong one.
put_right: is from, was from, actually from, taken from, should read, should be
taken_back: not, not from, not in, not of, rather than, instead of
side_names: laterality, side
# A sentence with one of these is about another specimen, which the correction leaves alone.
other_specimens: history, separate*, contralateral, other, also
# A benign diagnosis withdraws a report, unless it is about one of the `details`.
benign: benign
details: node*, margin*, part, parts, residual
