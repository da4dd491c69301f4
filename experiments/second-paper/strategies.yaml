# yaml-language-server: $schema=../run.schema.json
# Appendix E.2 and E.3, and the pipeline's best-guess strategy, beside one plain call.
name: strategies
data: qevasion:dev
model: {provider: openai, name: gpt-5.1, max-tokens: 4096}
matrix:
  strategy: [single, judgement, discussion, best-guess]
