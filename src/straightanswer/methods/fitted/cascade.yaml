# Fitted to the bundled model's and a frontier model's distributions, and the human labels, of
# 2,018 QEvasion train items. Fit it again whenever the bundled model changes.
temperature: 0.9814
bias:
  Explicit: -0.1568
  Implicit: -0.2238
  General: 0.0561
  Partial/half-answer: 0.0913
  Deflection: -0.2997
  Dodging: 0.9469
  Declining to answer: -0.2507
  Claims ignorance: 0.0624
  Clarification: -0.2257
smoothing: 0.1
priors:
  Explicit: 0.30834
  Implicit: 0.14899
  General: 0.11001
  Partial/half-answer: 0.02072
  Deflection: 0.09669
  Dodging: 0.21115
  Declining to answer: 0.04243
  Claims ignorance: 0.03207
  Clarification: 0.0296
clarity-power: 0.1
evasion-power: 0.6
sure-clarity: 0.65
sure-word: 0.4
sure-unanswered: 0.58
blend: 0.2
