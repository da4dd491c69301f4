# yaml-language-server: $schema=../run.schema.json
# Table 4, with high reasoning effort.
name: evasion-reasoning
data: qevasion:dev
taxonomy: evasion
strategy: single
model: {reasoning-effort: high}
matrix:
  model: [openai:gpt-5, together:openai/gpt-oss-120b]
