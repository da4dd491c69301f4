# NOT RUN: it needs a GPU. The settings of Shi et al. (2026), Table 12, which are also the defaults.
#   straightanswer finetune qevasion:train -o direct --recipe experiments/learning/qwen2.5-7b.yaml
#   straightanswer distil qevasion:train -o distilled --recipe experiments/learning/qwen2.5-7b.yaml \
#     --model together:Qwen/Qwen3-235B-A22B
base: Qwen/Qwen2.5-7B-Instruct
rank: 8
alpha: 16
dropout: 0.05
learning-rate: 1.0e-4
warmup: 0.1
epochs: 3
batch-size: 32
precision: fp16
max-length: 3072
