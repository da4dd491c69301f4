# Written by recipes/llm_fits.py, from 2,018 QEvasion train items.
temperature: 0.9334
bias:
  Explicit: 0.037
  Implicit: -0.0913
  General: 0.1111
  Partial/half-answer: -0.1292
  Deflection: -0.1843
  Dodging: 0.9967
  Declining to answer: -0.2882
  Claims ignorance: -0.0983
  Clarification: -0.3535
smoothing: 0.2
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
clarity-power: 0.2
evasion-power: 0.7
sure-clarity: 0.65
sure-word: 0.4
sure-unanswered: 0.61
