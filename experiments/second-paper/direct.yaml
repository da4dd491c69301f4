# yaml-language-server: $schema=../run.schema.json
# Table 4, direct clarity classification.
name: direct
data: qevasion:dev
taxonomy: clarity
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
