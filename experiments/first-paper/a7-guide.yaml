# yaml-language-server: $schema=../run.schema.json
# Appendix A.7: what the confusion guide adds on its own.
name: a7-guide
data: qevasion:dev
model: deepseek:deepseek-flash
strategy: staged
matrix:
  six-way step:
    neither: {strategy: {guide: false, anchors: 0, boundaries: 0}}
    guide: {strategy: {anchors: 0, boundaries: 0}}
    guide and examples: {}
