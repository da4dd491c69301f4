# yaml-language-server: $schema=../run.schema.json
# Table 2, prompting methods. The paper's model, DeepSeek-V3, is no longer in DeepSeek's API.
name: table-2-methods
data: qevasion:dev
model: deepseek:deepseek-flash
matrix:
  method:
    direct: {strategy: {type: single, shots: zero}}
    chain of thought: {strategy: cot}
    staged: {strategy: staged}
