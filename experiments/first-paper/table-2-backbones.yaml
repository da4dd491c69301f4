# yaml-language-server: $schema=../run.schema.json
# Table 2, the staged pipeline on other models.
name: table-2-backbones
data: qevasion:dev
strategy: staged
matrix:
  backbone:
    Qwen2.5-7B:
      model: together:Qwen/Qwen2.5-7B-Instruct-Turbo
      strategy.short: true
    Qwen3-235B:
      model: together:Qwen/Qwen3-235B-A22B-Instruct-2507-tput
    # Serve this one yourself, or choose the others with --only Qwen.
    TeleChat3-36B:
      model:
        provider: local
        name: TeleChat3-36B-Thinking
        base-url: http://127.0.0.1:8000/v1
        reasoning-effort: medium
