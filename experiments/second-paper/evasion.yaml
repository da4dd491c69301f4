# yaml-language-server: $schema=../run.schema.json
# Table 2, and Table 4's evasion labels mapped to clarity.
name: evasion
data: qevasion:dev
taxonomy: evasion
strategy: single
model: {max-tokens: 4096}
matrix:
  model:
    - openai:gpt-5.2
    - openai:gpt-5.1
    - openai:gpt-5
    - openai:gpt-5-nano
    - openai:gpt-4.1
    - openai:o3
    - anthropic:claude-sonnet-4-5
    - together:moonshotai/Kimi-K2-Thinking
    - together:openai/gpt-oss-120b
    - together:meta-llama/Llama-3.3-70B-Instruct-Turbo
    - together:meta-llama/Meta-Llama-3.1-8B-Instruct-Turbo
