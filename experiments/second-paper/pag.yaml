# yaml-language-server: $schema=../run.schema.json
# Table 4, paraphrase and aggregate.
name: pag
data: qevasion:dev
strategy: {type: pag, k: 3}
model: {provider: openai, name: gpt-5.1, max-tokens: 4096}
matrix:
  row:
    gpt-5.1: {}
    gpt-5.1 with retrieval: {rag: {examples: "qevasion:train", k: 1}}
    gpt-5.1 direct: {taxonomy: clarity}
    gpt-5-nano: {model: "openai:gpt-5-nano"}
    gpt-oss-120b: {model: "together:openai/gpt-oss-120b"}
    Llama 3.3 70B: {model: "together:meta-llama/Llama-3.3-70B-Instruct-Turbo"}
