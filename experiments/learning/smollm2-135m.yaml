# A run of a few minutes on one CPU core: it shows that training works, and gives no useful model.
#   straightanswer finetune qevasion:train -o tuned --recipe experiments/learning/smollm2-135m.yaml
base: HuggingFaceTB/SmolLM2-135M-Instruct
limit: 720
validation-size: 120
max-length: 176
epochs: 1
batch-size: 8
micro-batch: 4
learning-rate: 6.0e-4
dropout: 0
