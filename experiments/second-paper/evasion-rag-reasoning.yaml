# yaml-language-server: $schema=../run.schema.json
# Table 4, with retrieved examples and high reasoning effort.
name: evasion-rag-reasoning
data: qevasion:dev
taxonomy: evasion
strategy: single
model: {reasoning-effort: high}
rag: {examples: "qevasion:train", k: 1}
matrix:
  model: [openai:gpt-5.2, openai:gpt-5.1, together:openai/gpt-oss-120b]
