name: straightanswer-deberta
fingerprint: 91324f04ca4666d0
window: 224
calibration:
  temperature: 1.4279
  bias:
    Explicit: -0.0506
    Implicit: -0.2485
    General: -0.0074
    Partial/half-answer: -0.1377
    Deflection: -0.4017
    Dodging: 0.8391
    Declining to answer: -0.313
    Claims ignorance: 0.2206
    Clarification: 0.0993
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
  clarity-power: 0.2
  evasion-power: 0.6
  sure-clarity: 0.8
  sure-word: 0.4
  sure-unanswered: 0.83
scores:
  validation:
    data: US presidential interviews and news conferences (QEvasion train), labelled
      by people
    items: 2701
    clarity-f1: 0.6778820473260078
    clarity-interval:
    - 0.6513779672242674
    - 0.7017405380777143
    clarity-accuracy: 0.7219548315438726
    evasion-f1: 0.43297442497824856
    evasion-interval:
    - 0.40617754058163497
    - 0.4574318907512709
    calibration-error: 0.016786870418363575
    sure-share: 0.12921140318400592
    sure-accuracy: 0.8796561604584527
    evidence-found: 0.6402313093762908
  test:
    data: US presidential interviews and news conferences (QEvasion dev), labelled
      by people
    items: 308
    clarity-f1: 0.7336209943808584
    clarity-interval:
    - 0.6242313704581164
    - 0.7951999975813294
    clarity-accuracy: 0.7694805194805194
    evasion-f1: 0.5621276189203533
    evasion-interval:
    - 0.4521668227800806
    - 0.6275232543992981
    calibration-error: 0.07400125
    sure-share: 0.08766233766233766
    sure-accuracy: 0.9259259259259259
    evidence-found: 0.6127946127946128
recipe:
  base: cross-encoder/nli-deberta-v3-xsmall
  name: straightanswer-deberta
  about:
    validation: US presidential interviews and news conferences (QEvasion train)
    test: US presidential interviews and news conferences (QEvasion dev)
  window: 224
  epochs: 2.0
  learning-rate: 0.0001
  evidence-weight: 0.4
  augment: true
  seed: 0
  sure:
    clarity: 0.88
    word: 0.7
    unanswered: 0.9
