# The bundled model. docs/training.md has the commands.
name: straightanswer-deberta
base: cross-encoder/nli-deberta-v3-xsmall
epochs: 2
learning-rate: 1.0e-4
# Clarity's is below the 0.9 wanted because validation has one annotator per item, who disagrees
# with a right verdict more often than a majority does. An accusation gets no such allowance.
sure: {clarity: 0.88, word: 0.7, unanswered: 0.9}
about:
  validation: US presidential interviews and news conferences (QEvasion train)
  test: US presidential interviews and news conferences (QEvasion dev)
