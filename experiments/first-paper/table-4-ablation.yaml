# yaml-language-server: $schema=../run.schema.json
# Table 4: each row adds one part to the row above. Tables 7 and 9 are the last three, by label.
name: table-4-ablation
data: qevasion:dev
model: deepseek:deepseek-flash
strategy: staged
matrix:
  row:
    one step: {strategy: cot}
    + gate:
      strategy: {confidence: false, definitions: basic, guide: false, anchors: 0, boundaries: 0}
    + confidence:
      strategy: {definitions: basic, guide: false, anchors: 0, boundaries: 0}
    + refined definitions:
      strategy: {guide: false, anchors: 0, boundaries: 0}
    + guide and examples: {}
