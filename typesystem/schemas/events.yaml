# The course of a cancer. DATE is when an event happened or began, END when it ended, and WHY the reason for a change.
master:
  roles: [DATE]
frames:
  cancer: {roles: [SITE]}
  metastasis: {roles: [SITE]}
  nodal_spread: {roles: [SITE]}
  recurrence: {roles: [SITE]}
  progression: {roles: [SITE]}
  response:
  stable:
  disease_free:
  drug: {roles: [START, STOP, END, WHY]}
  surgery: {roles: [SITE]}
  radiation: {roles: [SITE, END]}
  death:
