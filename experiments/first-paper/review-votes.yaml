# yaml-language-server: $schema=../run.schema.json
# The paper's future work: a vote over several samples in the review step.
name: review-votes
data: qevasion:dev
model: deepseek:deepseek-flash
strategy: staged
matrix:
  strategy.votes: [1, 3, 5]
