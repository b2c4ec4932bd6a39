# The genes whose variants are found.
genes: >
  AKT1 ATRX BAP1 BRAF BRCA BRCA1 BRCA2 CDH1 CDKN2A CHEK2 CTNNB1 ESR1 FGFR1 FGFR2 FGFR3 FLT3 HRAS IDH IDH1 IDH2
  JAK2 KRAS MYC MYD88 NF1 NPM1 NRAS NRG1 NTRK NTRK1 NTRK2 NTRK3 PALB2 PDGFRA PIK3CA PTEN RB1 ROS1 SMAD4 STK11
  TERT TP53 VHL
# Further genes that are ordinary words too. eGFR is a kidney test.
only_in_capitals: ALK APC ATM EGFR KIT MET POLE RAS RET
# A stain for the protein of these says nothing of the gene.
also_stained: ATRX EGFR KIT MYC PTEN
