# Three rounds on the packed prompt, starting from bare definitions, through exported requests:
#   straightanswer repair experiments/learning/repair-packed.yaml --batch-dir requests
name: repair-packed-bare
data: qevasion:train
model: {provider: local, name: frontier, context-tokens: 32000}
strategy: packed
classification-prompt: packed-bare.txt
iterations: 3
n: 40
validation-size: 150
