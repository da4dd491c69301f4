# yaml-language-server: $schema=../run.schema.json
# Table 4, enhanced prompt variants. Give the output of `repair`: --set prompt=FILE
name: prompt-variants
data: qevasion:dev
taxonomy: evasion
strategy: single
model: openai:gpt-5.2
matrix:
  variant:
    as it is: {}
    cleaned: {clean: [spelling, spacing, names, fillers, punctuation]}
    lightly cleaned: {clean: [spelling, spacing, punctuation]}
    high effort: {model.reasoning-effort: high}
    retrieval and high effort:
      model.reasoning-effort: high
      rag: {examples: "qevasion:train", k: 1}
