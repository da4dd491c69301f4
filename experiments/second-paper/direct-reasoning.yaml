# yaml-language-server: $schema=../run.schema.json
# Table 4, direct clarity classification with high reasoning effort.
name: direct-reasoning
data: qevasion:dev
taxonomy: clarity
strategy: single
model: {reasoning-effort: high}
matrix:
  model: [openai:gpt-5.1, openai:gpt-5, openai:gpt-5-nano, together:openai/gpt-oss-120b]
