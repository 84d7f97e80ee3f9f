"""Tune stage 1: LoRA on the language model, by imitation and then by GRPO."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

from magnet.device import InputError
from magnet.policies.lookahead.training.examples import Example, digest
from magnet.policies.lookahead.training.reward import Judge
from magnet.policies.lookahead.tuned import CARD, Tuned, WordsCard, question
from magnet.policies.models import ModelOptions, Picture, profile_for
from magnet.policies.models.local import LocalModel, tiling
from magnet.policies.training.loop import Schedule, TrainingProgress, Watch, optimise

GROUP = 5
_KL_WEIGHT = 0.01
_PLAIN_SAMPLING = {
    "do_sample": True,
    "temperature": 1.0,
    "top_k": 0,
    "top_p": 1.0,
    "repetition_penalty": 1.0,
}
_WEIGHTS = "adapter_model.safetensors"


class DescriberInTraining:
    """A base model with an adapter that is being trained."""

    def __init__(self, base: str, rank: int, side: int, reply_tokens: int, seed: int) -> None:
        import torch
        from peft import LoraConfig, get_peft_model

        self.model = LocalModel.load(base, profile_for(base), ModelOptions(max_tokens=reply_tokens))
        self.tuned, self._side = Tuned(self.model, side), side
        self._identity = {"base": base, "rank": rank, "side": side}
        network = self.model.network
        language = set(network.get_decoder().modules())
        layers = [
            name
            for name, module in network.named_modules()
            if module in language and isinstance(module, torch.nn.Linear)
        ]
        torch.manual_seed(seed)
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=layers, task_type="CAUSAL_LM")
        self.network = get_peft_model(network, config)
        if network.device.type != "cpu":
            network.activation_checkpointing_enable()

    def loss(self, example: Example) -> Any:
        """The mean cross-entropy over the description's tokens."""
        import torch

        inputs = dict(self.model.encode([question(example.before, example.action, self._side)]))
        tokenizer = self.model.processor.tokenizer
        words = tokenizer.encode(
            example.description, add_special_tokens=False, split_special_tokens=True
        )
        answer = inputs["input_ids"].new_tensor([[*words, self.model.ends[0]]])
        tails = {
            "input_ids": answer,
            "attention_mask": torch.ones_like(answer),
            "token_type_ids": torch.zeros_like(answer),
            "mm_token_type_ids": torch.zeros_like(answer),
        }
        for name in tails.keys() & inputs.keys():
            inputs[name] = torch.cat([inputs[name], tails[name][:, :-1]], dim=1)
        logits = self.model.network(
            **inputs, logits_to_keep=answer.shape[1], use_cache=False
        ).logits
        return torch.nn.functional.cross_entropy(logits[0].float(), answer[0])

    def samples(self, example: Example) -> list[str]:
        """A group of descriptions drawn as GRPO draws them, by the same chance each time."""
        import torch

        model = self.model
        inputs = model.encode([question(example.before, example.action, self._side)])
        torch.manual_seed(int(example.key[:8], 16))
        drawn = model.network.generate(
            **inputs,
            **_PLAIN_SAMPLING,
            num_return_sequences=GROUP,
            max_new_tokens=model.max_tokens,
            suppress_tokens=_controls(model.processor.tokenizer, model.ends),
        )
        replies = drawn[:, model.length(inputs) :]
        return [model.processor.decode(one, skip_special_tokens=True).strip() for one in replies]

    def imitate(
        self, examples: Sequence[Example], schedule: Schedule, folder: Path, watch: Watch
    ) -> list[TrainingProgress]:
        def loss(numbers: Sequence[int], _: Random) -> Mapping[str, Any]:
            return {"loss": sum(self.loss(examples[n]) for n in numbers) / len(numbers)}

        return self._train(loss, examples, schedule, folder, {}, watch)

    def reinforce(
        self,
        examples: Sequence[Example],
        judge: Judge,
        schedule: Schedule,
        folder: Path,
        watch: Watch,
    ) -> list[TrainingProgress]:
        """trl samples each group and gives its loss. Our loop steps, as trl's would pickle."""
        rewards: list[float] = []

        def reward(completions: list[Any], reference: list[str], **_: object) -> list[float]:
            texts = (completion[-1]["content"].strip() for completion in completions)
            rewards[:] = map(judge.reward, texts, reference)
            return rewards

        def loss(numbers: Sequence[int], _: Random) -> Mapping[str, Any]:
            (number,) = numbers
            group = trainer._generate_and_score_completions([self._row(examples[number])] * GROUP)
            value = trainer.compute_loss(self.network, group)
            trainer._metrics["train"].clear()
            return {"loss": value, "reward": value.new_tensor(mean(rewards))}

        identity = {"judge": judge.name, "start": self._fingerprint()}
        with tempfile.TemporaryDirectory() as scratch:
            trainer = self._trainer(reward, scratch, schedule.seed)
            one_group = schedule.model_copy(update={"micro_batch": 1})
            return self._train(loss, examples, one_group, folder, identity, watch)

    def restore(self, folder: Path) -> None:
        """Take the adapter that an earlier command left."""
        from peft import set_peft_model_state_dict
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        if not (folder / _WEIGHTS).is_file():
            raise InputError(f"GRPO goes on from {folder}. Add words to --stages.")
        try:
            set_peft_model_state_dict(self.network, load_file(folder / _WEIGHTS))
        except (SafetensorError, RuntimeError) as error:
            raise InputError(
                f"{folder} is damaged, or was trained with another --base or --rank."
            ) from error

    def _train(
        self,
        loss: Any,
        examples: Sequence[Example],
        schedule: Schedule,
        folder: Path,
        identity: Mapping[str, object],
        watch: Watch,
    ) -> list[TrainingProgress]:
        identity = {**self._identity, "data": digest(examples), **identity}
        self.network.train()
        history = optimise(self.network, loss, len(examples), schedule, folder, identity, watch)
        self.network.eval()
        (folder / CARD).write_text(WordsCard(side=self._side).model_dump_json(), "utf-8")
        self.network.save_pretrained(
            folder, selected_adapters=["default"], save_embedding_layers=False
        )
        return history

    def _row(self, example: Example) -> dict[str, object]:
        """The question as `LocalModel` puts it, in trl's form."""
        message = question(example.before, example.action, self._side)
        images = [part.image for part in message.parts if isinstance(part, Picture)]
        for name, value in tiling(self.model.processor, images).items():
            setattr(self.model.processor.image_processor, name, value)
        prompt = [{"role": "user", "content": self.model.content(message)}]
        return {"prompt": prompt, "images": images, "reference": example.description}

    def _trainer(self, reward: Any, scratch: str, seed: int) -> Any:
        from datasets import Dataset
        from trl import GRPOConfig, GRPOTrainer

        on_cpu = self.network.device.type == "cpu"
        tokenizer = self.model.processor.tokenizer
        config = GRPOConfig(
            output_dir=scratch,
            num_generations=GROUP,
            per_device_train_batch_size=GROUP,
            max_completion_length=self.model.max_tokens,
            beta=_KL_WEIGHT,
            loss_type="grpo",
            # A sampled image token would stand for a picture that is not there.
            generation_kwargs={"suppress_tokens": _controls(tokenizer, self.model.ends)},
            activation_checkpointing=not on_cpu,
            use_cpu=on_cpu,
            bf16=False,
            seed=seed,
            report_to="none",
        )
        trainer = GRPOTrainer(
            self.network,
            reward,
            config,
            Dataset.from_list([{"prompt": ""}]),
            processing_class=self.model.processor,
        )
        trainer.current_gradient_accumulation_steps = 1
        return trainer

    def _fingerprint(self) -> str:
        """Of the adapter that GRPO starts from, and stays near."""
        found = hashlib.sha256()
        for weight in (one for one in self.network.parameters() if one.requires_grad):
            found.update(weight.detach().float().cpu().numpy().tobytes())
        return found.hexdigest()[:12]


def _controls(tokenizer: Any, ends: Sequence[int]) -> list[int]:
    added = tokenizer.added_tokens_decoder
    return [number for number, token in added.items() if token.special and number not in ends]
