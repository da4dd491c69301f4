# NOT RUN: it needs an OpenAI key. The loop of the Rasende Rakete paper, with our prompts: every
# sound patch is adopted. Each round is still scored, on held-out training interviews.
name: repair-always
data: qevasion:train
model: openai:gpt-5.2
strategy: {type: single, shots: few}
iterations: 12
n: 20
accept: always
