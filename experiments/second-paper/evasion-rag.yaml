# yaml-language-server: $schema=../run.schema.json
# Table 4, with retrieved examples. The paper does not say how its v1 to v4 differ; here the
# text that is embedded varies.
name: evasion-rag
data: qevasion:dev
taxonomy: evasion
strategy: single
model: {max-tokens: 4096}
rag: {examples: "qevasion:train", k: 1}
matrix:
  model:
    - openai:gpt-5.1
    - together:openai/gpt-oss-120b
    - together:meta-llama/Llama-3.3-70B-Instruct-Turbo
  rag.embedding-index: [qa_question_and_answer, qa_question, qa_answer]
