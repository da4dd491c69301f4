name: straightanswer-minilm
fingerprint: 8331807b2bad4461
window: 224
calibration:
  temperature: 1.5459
  bias:
    Explicit: -0.0222
    Implicit: -0.2273
    General: 0.0599
    Partial/half-answer: -0.1309
    Deflection: -0.329
    Dodging: 0.7468
    Declining to answer: -0.3125
    Claims ignorance: 0.2237
    Clarification: -0.0086
  smoothing: 0.0
  priors:
    Explicit: 0.30959
    Implicit: 0.14871
    General: 0.10886
    Partial/half-answer: 0.02214
    Deflection: 0.10701
    Dodging: 0.19889
    Declining to answer: 0.04244
    Claims ignorance: 0.03284
    Clarification: 0.02952
  clarity-power: 0.4
  evasion-power: 0.8
  sure-clarity: 0.76
  sure-word: 0.4
  sure-unanswered: 0.84
scores:
  validation:
    data: US presidential interviews and news conferences (QEvasion train), labelled
      by people
    items: 2701
    clarity-f1: 0.6597157961257878
    clarity-interval:
    - 0.6352913996714602
    - 0.6803513757803673
    clarity-accuracy: 0.6901147723065532
    evasion-f1: 0.4019254870489808
    evasion-interval:
    - 0.37746463906451183
    - 0.4241579642000095
    calibration-error: 0.02026081044057756
    sure-share: 0.11995557201036654
    sure-accuracy: 0.8611111111111112
    evidence-found: 0.5935563816604709
  test:
    data: US presidential interviews and news conferences (QEvasion dev), labelled
      by people
    items: 308
    clarity-f1: 0.7063852813852813
    clarity-interval:
    - 0.6240473710534401
    - 0.7616628801959053
    clarity-accuracy: 0.7305194805194806
    evasion-f1: 0.5530629632889359
    evasion-interval:
    - 0.4625956392988116
    - 0.6040471952562441
    calibration-error: 0.08284922402597401
    sure-share: 0.08116883116883117
    sure-accuracy: 1.0
    evidence-found: 0.531986531986532
recipe:
  base: cross-encoder/ms-marco-MiniLM-L6-v2
  name: straightanswer-minilm
  about:
    validation: US presidential interviews and news conferences (QEvasion train)
    test: US presidential interviews and news conferences (QEvasion dev)
  window: 224
  epochs: 3.0
  learning-rate: 0.0001
  evidence-weight: 0.4
  augment: true
  seed: 0
  sure:
    clarity: 0.85
    word: 0.7
    unanswered: 0.9
