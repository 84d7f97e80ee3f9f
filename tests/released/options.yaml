# Every setting, command and option of commit 43701e1.
settings: [device, drift, model, planner, actor, price, actor_price, model_timeout, reply_tokens,
  history, separate_calls, advice, look_ahead, look_ahead_when, world_model, world_price, image_model,
  memory, recall, learn, max_steps, max_seconds, max_tokens, max_cost, max_sweep_cost]
commands:
  demo: [--out, --json]
  record: [--web, --port, --device, --drift, --memory, --out, --json]
  run: [--expect, --device, --drift, --model, --planner, --actor, --look-ahead, --look-ahead-when,
    --world-model, --image-model, --memory, --recall, --no-recall, --learn, --no-learn, --max-steps,
    --max-seconds, --max-tokens, --max-cost, --yes, --out, --json]
  sweep: [--tasks, --seed, --repeats, --shard, --ablate, --device, --ray, --drift, --model,
    --planner, --actor, --look-ahead, --look-ahead-when, --world-model, --image-model, --memory,
    --recall, --no-recall, --learn, --no-learn, --max-steps, --max-seconds, --max-tokens, --max-cost,
    --max-sweep-cost, --min-success, --baseline, --yes, --out, --json]
  evolve: [--iterations, --tasks, --seed, --repeats, --device, --ray, --drift, --model, --planner,
    --actor, --look-ahead, --look-ahead-when, --world-model, --image-model, --memory, --recall,
    --no-recall, --max-steps, --max-seconds, --max-tokens, --max-cost, --max-sweep-cost, --min-success,
    --baseline, --yes, --out, --json]
  report: [--out, --memory, --min-success, --baseline, --json]
  mcp: [--device, --drift, --model, --memory, --out, --secret, --yes]
  doctor: [--device, --model, --planner, --actor, --memory, --json]
  memory list: [--targets, --clusters, --memory, --device, --json]
  memory show: [--page, --memory, --device, --json]
  memory stats: [--memory, --device, --json]
  memory approve: [--memory, --device, --json]
  memory forget: [--memory, --device, --json]
  memory history: [--page, --memory, --device, --json]
  memory rollback: [--memory, --device, --json]
  memory export: [--only, --memory, --device, --json]
  memory import: [--model, --memory, --device, --json]
  emulator list: [--json]
  emulator create: [--api, --json]
  emulator start: [--copies, --read-only, --snapshot, --window, --timeout, --json]
  emulator stop: [--json]
  emulator snapshot: [--device, --json]
  emulator sim: [--port, --drift, --folder, --json]
  androidworld setup: [--device, --keep, --yes, --json]
  androidworld check: [--device, --yes, --json]
  eval recall: [--memory, --device, --json]
  eval amex: [--split, --limit, --seed, --domains, --ablate, --model, --planner, --actor, --separate-calls,
    --one-call, --describe, --memory, --learn, --no-learn, --max-sweep-cost, --out, --json]
  eval odyssey: [--split, --limit, --seed, --domains, --ablate, --model, --planner, --actor,
    --separate-calls, --one-call, --describe, --memory, --learn, --no-learn, --max-sweep-cost,
    --out, --json]
  eval aitz: [--split, --limit, --seed, --domains, --ablate, --model, --planner, --actor, --separate-calls,
    --one-call, --describe, --memory, --learn, --no-learn, --max-sweep-cost, --out, --json]
  train simpagent: [--out, --base, --unverified, --screenshots, --drop-after, --full-history,
    --consistency, --masking, --mask-sides, --guided, --patches, --rank, --epochs, --steps,
    --batch, --micro-batch, --learning-rate, --cosine, --seed, --json]
  train world-model: [--out, --stages, --base, --image-base, --describer, --judge, --epochs,
    --steps, --batch, --learning-rate, --grpo-learning-rate, --rank, --side, --reply-tokens,
    --pixels, --sampling-steps, --held-out, --seed, --json]
