# yaml-language-server: $schema=../run.schema.json
# Appendix A.7: the number of boundary examples in the six-way step.
name: a7-boundaries
data: qevasion:dev
model: deepseek:deepseek-flash
strategy: staged
matrix:
  strategy.boundaries: [8, 10, 12, 14]
