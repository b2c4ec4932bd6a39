# Weak labels for ER status. A report that meets no rule gets none.
name: er_by_rule
phrases:
  positive: ["er ... positiv*", "*estrogen ... positiv*", "positive for ... *estrogen", "positive for er", er+]
  negative: ["er ... negativ*", "*estrogen ... negativ*", "negative for ... *estrogen", "negative for er", triple negative]
rules:
  - {label: Positive, sentence_has: [positive]}
  - {label: Negative, sentence_has: [negative]}
