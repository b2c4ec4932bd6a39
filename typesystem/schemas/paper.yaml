# Table 1 of Si and Roberts (AMIA 2018): 22 lexical units and no added roles.
master:
  roles: [CERTAINTY, DATETIME, POLARITY]
frames:
  CANCER_DIAGNOSIS:
    lexical_units: [adenocarcinoma, cancer, carcinoma, leukemia, lymphoma, malignancy, malignant, melanoma, myeloma,
                    sarcoma]
    roles: [FAMILYHISTORY, HISTOLOGY, LOCATION, PATIENT, QUANTITY, STATUS]
  CANCER_THERAPEUTIC_PROCEDURE:
    lexical_units: [colectomy, hysterectomy, lymphadenectomy, mastectomy, palliative, pancreatectomy, prostatectomy,
                    radiation, whipple]
    roles: [AGENT, COMPLICATION, EXTENT, LOCATION, PATIENT, RESULT, STATUS]
  TUMOR_DESCRIPTION:
    lexical_units: [lesion, mass, tumor]
    roles: [LOCATION, MALIGNANCY, MARGINSTATUS, METASTASIS, MORPHOLOGY, PATIENT, QUANTITY, RECURRENCE, RESECTABILITY,
            SIZE, SIZETREND, STAGE, STATUS]
