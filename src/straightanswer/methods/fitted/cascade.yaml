# Written by recipes/llm_fits.py, from 2,018 QEvasion train items.
temperature: 0.9572
bias:
  Explicit: -0.1609
  Implicit: -0.2199
  General: 0.0602
  Partial/half-answer: 0.1108
  Deflection: -0.3319
  Dodging: 0.9687
  Declining to answer: -0.2752
  Claims ignorance: 0.0589
  Clarification: -0.2107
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
clarity-power: 0.3
evasion-power: 0.6
sure-clarity: 0.65
sure-word: 0.4
sure-unanswered: 0.55
blend: 0.3
