# Section names and the headings that lead to them. Phrases are parted by commas. Case, punctuation, plurals and the
# words "the" and "and" do not matter.
#
#   titles    are headings wherever they stand.
#   weak      are headings too, but also name fields ("Procedure: mastectomy" in a diagnosis), so layout decides.
#   endings   name an unseen heading that ends in them ("BIRTH HISTORY"), or starts with them and "of", "for", "on"
#             or "at" ("INDICATIONS FOR TRANSFER"). The longest wins.
#   fields    `many` where labels in the section are usually its fields; `form` where they nearly always are.
version: 1
sections:
  chief_complaint:
    titles: >
      chief complaint, presenting complaint, reason for visit, reason for consultation, reason for consult,
      reason for referral, reason for admission, reason for encounter, reason for followup, reason for follow up,
      chief complaint reason for visit
    weak: cc
    endings: complaint
  present_illness:
    titles: >
      history of present illness, history of presenting illness, history of present complaint,
      history of presenting complaint, history of presenting problem, history of present problem, present illness, hpi,
      interval history, interim history, subjective, brief history, brief history of present illness, current history,
      history and physical, interval events, interval hx, hpi interval history, interval history ros
    weak: history, hx, presentation, current symptoms
    endings: present illness, presenting illness, history of illness
  oncologic_history:
    titles: >
      oncologic history, oncology history, oncological history, cancer history, onc history, onc hx, treatment history,
      prior therapy, prior treatment, previous therapy, previous treatment, treatment summary, oncology summary,
      oncologic summary, hematologic history, disease history, radiation history, chemotherapy history, oncologic hx,
      hematology oncology history, heme onc history, treatment to date
    endings: oncologic history, oncology history, cancer history, treatment history, tumor history
  treatment:
    titles: current therapy, current treatment, current regimen, treatment intent, current chemotherapy
    weak: treatment, therapy
  past_medical_history:
    titles: >
      past medical history, past history, medical history, previous medical history, prior medical history, pmh, pmhx,
      past medical hx, medical hx, past medical and surgical history, past medical surgical history, pmh psh,
      comorbidities, past illnesses, past psychiatric history, past medical, medical surgical history,
      past medical history surgeries hospitalizations, past diagnoses
    endings: >
      medical history, past history, psychiatric history, gyn history, gynecologic history, obstetric history,
      obstetrical history
  past_surgical_history:
    titles: >
      past surgical history, surgical history, psh, pshx, past surgical hx, surgical hx, prior surgeries,
      previous surgeries, past surgeries, previous operations
    endings: surgical history
  problem_list:
    titles: problem list, active problems, active problem list, patient active problem list
    weak: problems
    fields: many
  family_history:
    titles: >
      family history, family medical history, family hx, fam hx, fhx, fmhx, family cancer history,
      family history of cancer, family oncologic history, family psychiatric history, family history of malignancy,
      family genetic history
    weak: fh
    endings: family history, family medical history, family cancer history
    fields: many
  family_and_social_history:
    titles: family and social history, social and family history, fhx shx, shx fhx, fh sh, sh fh, pfsh
    endings: personal and family history, medical and family history, family and social history
  social_history:
    titles: social history, social hx, soc hx, shx, personal history, personal and social history, social habits
    weak: sh, habits, social
    endings: social history, smoking history, substance abuse history, work history, occupational history, travel history
    fields: many
  medications:
    titles: >
      medications, current medications, home medications, meds, current meds, medication list, medication history,
      outpatient medications, current outpatient medications, discharge medications, admission medications,
      prescriptions, medications prescribed, current outpatient prescriptions
    endings: medications, meds
  allergies:
    titles: allergies, drug allergies, allergies and intolerances, adverse reactions, allergies adverse reactions
    endings: allergies, allergies to medications
  immunizations:
    titles: immunizations, immunization history, vaccinations
  review_of_systems:
    titles: review of systems, systems review, review of symptoms, ros
    endings: review of systems
    fields: form
  physical_exam:
    titles: >
      physical examination, physical exam, objective, clinical examination, on examination, physical findings,
      mental status examination, mental status exam
    weak: exam, examination, pe, pex, vital signs, vitals
    endings: physical examination, physical exam
    fields: form
  labs:
    titles: >
      laboratory data, laboratory studies, laboratory results, laboratory tests, laboratory values, laboratory findings,
      laboratory evaluation, labs, lab data, lab results, lab work, recent labs, diagnostic studies, diagnostic data,
      test results, investigations, tumor markers, pertinent results, data reviewed, labs and imaging
    weak: laboratory, data, studies, results, lab
    endings: labs, laboratory, laboratory data, laboratory studies, lab results
    fields: many
  imaging:
    titles: >
      imaging, imaging studies, imaging results, diagnostic imaging, radiologic data, radiographs, x rays, imaging data,
      radiographic studies
    weak: radiology
    endings: imaging, imaging studies
    fields: many
  pathology:
    titles: pathology results, pathology review, pathology findings
    weak: pathology, cytology, histology results
    fields: many
  assessment:
    titles: assessment, clinical assessment, medical decision making, formulation
    weak: discussion, summary, prognosis, differential diagnosis
    endings: assessment, discussion
    fields: many
  assessment_and_plan:
    titles: >
      assessment and plan, impression and plan, a p, assessment and recommendations, impression and recommendations,
      summary and plan
    endings: assessment and plan, impression and plan
    fields: many
  plan:
    titles: plan, plan of care, treatment plan, recommendations, goals of care, next steps
    weak: follow up, followup, disposition, management, recs
    endings: plan, recommendations, instructions, discharge disposition
    fields: many
  hospital_course:
    titles: hospital course, brief hospital course, clinical course, emergency department course
    weak: course
    endings: course
  procedure:
    titles: >
      procedure performed, operation performed, operative procedure, surgical procedure, description of procedure,
      description of operation, procedure in detail, procedure details, details of procedure, procedure note,
      operative note, operative report, title of operation, name of operation, name of procedure, operative technique
    weak: procedure, operation, surgery
    endings: procedure, operation, in detail, procedure performed
  operative_details:
    titles: anesthesia, anaesthesia, estimated blood loss, ebl, tourniquet time, urine output, informed consent
    weak: blood loss, drains, fluids, iv fluids, counts, consent, implants, condition
  complications:
    titles: complications
    endings: complications
  clinical_history:
    titles: >
      clinical history, clinical information, clinical data, clinical details, clinical notes, clinical summary,
      patient history, clinical indication, indications, reason for exam, reason for examination, reason for study,
      clinical diagnosis and history, clinical history and diagnosis, clinical history and pre op dx,
      clinical history operative dx, specific clinical question, clinical findings, pertinent clinical information,
      indication for procedure, indication for operation, clinical statement
    weak: clinical
    endings: clinical history, clinical information, indications, reason
    fields: many
  clinical_diagnosis:
    titles: >
      clinical diagnosis, preoperative diagnosis, pre operative diagnosis, pre op diagnosis, preop diagnosis,
      preoperative dx, pre op dx, preprocedure diagnosis, admission diagnosis, admitting diagnosis, referring diagnosis,
      provisional diagnosis, working diagnosis, pre post operative diagnosis, pre post op diagnosis,
      outside tissue diagnosis, outside diagnosis, previous diagnosis, prior diagnosis, operative diagnosis,
      diagnosis at admission, diagnosis on admission, suspected diagnosis, preliminary diagnosis
    endings: clinical diagnosis, preoperative diagnosis, differential diagnosis
  postoperative_diagnosis:
    titles: >
      postoperative diagnosis, post operative diagnosis, post op diagnosis, postop diagnosis, postoperative dx,
      post op dx, postprocedure diagnosis
  diagnosis:
    titles: >
      diagnosis, final diagnosis, pathologic diagnosis, pathological diagnosis, final pathologic diagnosis,
      final pathological diagnosis, pathology diagnosis, surgical pathology diagnosis, histologic diagnosis,
      histological diagnosis, histopathological diagnosis, histopathologic diagnosis, histopathology diagnosis,
      microscopic diagnosis, permanent diagnosis, cytologic diagnosis, final dx, interpretation and diagnosis,
      pathologic interpretation, integrated diagnosis, discharge diagnosis, principal diagnosis, primary diagnosis,
      secondary diagnosis, cancer diagnosis, oncologic diagnosis, diagnosis details,
      diagnosis based on gross and microscopic examination, diagnosis and stage, cytologic interpretation
    weak: dx
    endings: diagnosis
    fields: form
  synoptic:
    titles: >
      synoptic report, synoptic data, synoptic summary, synoptic worksheet, synoptic comment, synoptic, synopsis,
      case synopsis, case summary, cancer case summary, surgical pathology cancer case summary, cap protocol,
      staging summary, tumor staging summary, pathologic tumor staging summary, cancer checklist, tumor summary
    endings: synoptic report, synoptic data, synoptic, synopsis, case summary, checklist
    fields: form
  specimen:
    titles: >
      specimen submitted, specimen received, specimens involved, source of specimen, specimen source, tissue submitted,
      tissues received, material submitted, material received, operation specimen, nature of specimen
    weak: specimen
    fields: many
  gross:
    titles: >
      gross description, gross examination, gross pathology, gross findings, macroscopic description,
      macroscopic examination, macroscopic findings, macroscopy, tissue description, specimen description,
      gross anatomic description
    weak: gross, macroscopic, macro
    endings: gross description
    fields: form
  microscopic:
    titles: >
      microscopic description, microscopic examination, microscopic exam, microscopic findings, microscopy,
      light microscopy, microscopic description and comment, histologic description, histological examination
    weak: microscopic, micro
    endings: microscopic description
    fields: form
  frozen_section:
    titles: >
      frozen section diagnosis, frozen diagnosis, intraoperative consultation, intra operative consultation,
      intraoperative diagnosis, intraoperative consult diagnosis, intraoperative consultation diagnosis,
      intraoperative consult, quick section diagnosis, operating room consult, frozen section report
    weak: frozen section
    endings: >
      frozen section diagnosis, frozen diagnosis, intraoperative consultation, intraoperative diagnosis,
      frozen consultation, consult frozen, touch prep diagnosis
    fields: form
  ancillary_studies:
    titles: >
      immunohistochemistry, immunohistochemical studies, immunohistochemical stains, molecular studies,
      molecular testing, molecular results, molecular pathology, flow cytometry, cytogenetics, genetic testing,
      genomic testing, biomarkers, biomarker studies, biomarker results, results of immunohistochemical examination,
      molecular profile
    weak: ancillary studies, special studies, special stains, special procedures, ihc, genetics
    endings: immunohistochemistry
    fields: form
  comment:
    titles: comment, diagnosis comment, pathologist comment, results comments
    weak: note, remarks
    endings: comment
    fields: form
  addendum:
    titles: >
      addendum, addenda, addendum report, addendum diagnosis, addendum comment, procedures addenda, supplemental report,
      supplementary report, amendment, amended report, addendum discussion
    endings: addendum, addendum diagnosis
    fields: form
  technique:
    titles: technique
    weak: method, methodology, protocol
    endings: technique
  comparison:
    titles: comparison, comparison exam, comparison study, prior studies
  findings:
    titles: findings, operative findings, intraoperative findings, description of findings
    endings: findings
    fields: many
  impression:
    titles: impression, conclusion, final impression, diagnostic impression, clinical impression
    weak: interpretation, opinion
    endings: impression, conclusion
    fields: many
  other:
    weak: cancer staging, performance status
    endings: >
      history, hx, studies, results, testing, analysis, review, summary, statement, counseling, education, references,
      disclaimer

# A label with one of these words names a field ("MARGINS:", "LEFT OVARY:", "MOTHER:"), which stays in its section.
field_words: >
  tumor tumour carcinoma cancer adenocarcinoma melanoma lymphoma sarcoma neoplasm neoplasia malignancy mass lesion nodule
  dcis lcis situ invasive invasion extension involvement involved infiltration metastasis metastatic necrosis margin
  histologic histological histology grade score pattern gleason nottingham fuhrman figo ajcc tnm ptnm stage staging
  pathologic pathological type subtype variant size dimension weight volume length depth thickness distance extent site
  location laterality focality multifocality multicentricity configuration integrity differentiation mitotic mitosis
  nuclear cell count index number total percent percentage examined positive negative status effect component feature
  receptor er pr her estrogen progesterone ki marker antibody clone stain intensity calcification microcalcification
  specimen part block cassette slide section level ink inked inking fixative fixation code key fs biopsy excision
  resection dissection sampling orientation left right bilateral upper lower anterior posterior medial lateral
  superior inferior proximal distal deep primary secondary tertiary regional distant other additional
  head heent eye eyes ear ears nose throat mouth oral ent neck face scalp chest thorax lung pleura pleural mediastinum heart
  cardiac cardiovascular cv cvs cor vascular vessel artery vein aorta pulmonary respiratory resp breast nipple axilla
  axillary abdomen abdominal abd pelvis pelvic liver hepatic hepatobiliary biliary gallbladder spleen pancreas adrenal
  kidney renal ureter bladder urethra prostate seminal testis uterus cervix ovary tube endometrium myometrium serosa
  adnexa vagina vulva omentum peritoneum bowel colon rectum rectal appendix stomach esophagus thyroid parathyroid
  tongue larynx tonsil brain spine back bone osseous marrow muscle joint skin integumentary tissue lobe gland capsule
  wall lymph lymphatic node nodal extremity ext musculoskeletal msk neuro neurologic neurological cns cn ms nerve motor
  sensory reflex gait station coord coordination mental psych psychiatric gi gu gastrointestinal genitourinary genitalia
  endocrine hematologic heme immunologic allergic constitutional general gen appearance vital vs bp pulse temp
  temperature pressure rate height bmi ecog kps performance pain wbc hemoglobin platelet creatinine psa cea
  mother father sister brother son daughter sibling children aunt uncle cousin grandmother grandfather maternal paternal
  tobacco smoking alcohol etoh occupation marital
  name patient id mrn dob age sex gender race date time page uuid physician pathologist surgeon doctor dr md signed by
  to phone fax address account accession case re dear received collected reported printed taken ordered service client
  birthdate facility room doc user run axis
