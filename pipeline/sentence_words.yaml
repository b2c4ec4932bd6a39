# The words on either side of a full stop or line break that tell whether a sentence ends there. All in lower case.

# Their stop never ends a sentence.
titles: >
  dr drs mr mrs prof st vs v.s e.g eg i.e ie cf approx appr fig figs rt lt incl sig dept s/p h/o r/o c/w viz resp poss susp
  vit

# Their stop ends a sentence only before a capital.
abbreviations: >
  cm mm em ml mg mcg gm gms kg lb lbs oz cc sq min mins hr hrs sec wk wks mo mos yr yrs y.o etc al inc jr sr ms
  a.m p.m p.o b.i.d t.i.d q.i.d q.d q.h.s p.r.n i.v i.m q h d m.d d.o ph.d u.s pt hx dx tx fx ca neg pos inv diff mod
  ant post sup inf lat med ext int max ref spec path surg hosp tab tabs cap caps temp wt ht vol
  jan feb mar apr jun jul aug sep sept oct nov dec

# Their stop ends no sentence before a number: "No. 5", "Jan. 2019".
numbered: >
  no nos nr ref vol p pp ca max min temp wt ht ed jan feb mar apr jun jul aug sep sept oct nov dec

# They leave a phrase open, so the sentence goes on whatever follows.
linking: >
  a an the of and or nor but with without for from to into onto in on at by as than that which whose is are was were be
  been has have had not does did its their his within between including involving measuring containing showing
  revealing consisting ranging shows show showed reveals reveal revealed demonstrates demonstrate demonstrated contains
  contain consists consist measures includes include involves invades abuts denies any either neither versus per via
  through regarding upon & x

# They belong to the next word: the sentence goes on unless that word is capitalised or starts a field.
modifiers: >
  invasive infiltrating infiltrative metastatic ductal lobular squamous papillary serous mucinous endometrioid
  urothelial hepatocellular renal prostatic follicular transitional basal cell lymph sentinel axillary pelvic cervical
  hilar mediastinal regional distant left right bilateral upper lower outer inner distal proximal poorly moderately
  well-differentiated differentiated high low high-grade low-grade residual recurrent primary malignant surgical
  resection vascular lymphatic lymphovascular angiolymphatic perineural extranodal extracapsular extraprostatic capsular
  pleural bronchial seminal fallopian soft greatest focal focally definite obvious significant additional multiple
  possible probable grossly histologic nuclear gleason fuhrman nottingham modified radical partial chronic acute
  small large chest evidence no other

# Their capital starts no sentence after a modifier at the end of a line: "negative for metastatic⏎Merkel cell".
eponyms: >
  hodgkin non-hodgkin merkel kaposi ewing burkitt paget barrett wilms hurthle hürthle langerhans leydig sertoli brenner
  warthin krukenberg waldenstr mullerian müllerian

# They carry on the sentence before them, unless capitalised.
continuing: >
  of and or nor with without for from to into in on at by as than that which is are was were be been has have had but
  measuring measures consists consisting involving extending containing showing identified seen noted present
  evidence cm mm x node nodes cell cells

# They start a sentence even after an open phrase (when capitalised) or in lower case (after a closed one).
opening: >
  the there this these it he she they we i no pt patient denies reports will plan please however

# They often end a statement, so a full line that ends in one was not wrapped, unless the next is in lower case.
closing: >
  identified seen present noted reported absent negative positive malignancy tumor tumour carcinoma invasion
