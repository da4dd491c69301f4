# NOT RUN: it needs an OpenAI key. As repair-always.yaml, but a patch stays only if it scores better.
name: repair-validated
data: qevasion:train
model: openai:gpt-5.2
strategy: {type: single, shots: few}
iterations: 12
n: 20
validation-size: 300
