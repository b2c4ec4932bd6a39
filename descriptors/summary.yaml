description: For ocpipe summarize. Its annotators read the notes of a run that lacks them.
extends: frames.yaml
# A descriptor of your own may give these:
# summary:
#   leave_out_sections: [problem_list, family_history]
#   leave_out_note_types: [consent, patient instructions]
#   diagnosis_dates: registry.csv
#   date_order: dmy
