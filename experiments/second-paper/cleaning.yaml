# yaml-language-server: $schema=../run.schema.json
# Figure 6: each cleaning step on its own, which the paper leaves open, and then all five.
name: cleaning
data: qevasion:dev
strategy: single
model: {provider: openai, name: gpt-5.2, max-tokens: 4096}
matrix:
  clean:
    - []
    - [spelling]
    - [spacing]
    - [names]
    - [fillers]
    - [punctuation]
    - [spelling, spacing, names, fillers, punctuation]
