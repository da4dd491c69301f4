# NOT RUN: it needs an OpenAI key. Repairs the prompt that chooses among the labels outside the gate.
name: repair-staged
data: qevasion:train
model: openai:gpt-5.2
strategy: staged
stage: subdivide
