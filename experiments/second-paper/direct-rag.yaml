# yaml-language-server: $schema=../run.schema.json
# Table 4, direct clarity classification with retrieved examples.
name: direct-rag
data: qevasion:dev
taxonomy: clarity
strategy: single
model: {max-tokens: 4096}
rag: {examples: "qevasion:train", k: 1}
matrix:
  model:
    - openai:gpt-5.1
    - anthropic:claude-sonnet-4-5
    - together:openai/gpt-oss-120b
    - together:meta-llama/Llama-3.3-70B-Instruct-Turbo
