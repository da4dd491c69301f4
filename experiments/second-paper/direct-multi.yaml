# yaml-language-server: $schema=../run.schema.json
# Table 4, the row "o3 (multi-strategy)". The paper omits its members; here o3 votes three times.
name: direct-multi
data: qevasion:dev
taxonomy: clarity
strategy:
  type: multi
  models: [openai:o3, openai:o3, openai:o3]
model: {max-tokens: 4096}
