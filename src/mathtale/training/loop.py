"""The one training loop: on a CPU, a GPU or several processes, and resumable at any step."""

import sys
import time
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from tqdm import tqdm

from mathtale.banks.example import Example
from mathtale.errors import MathtaleError
from mathtale.evaluation.overlap import sentence_bleu
from mathtale.neural.card import WEIGHTS
from mathtale.neural.folder import read_tensors, set_weights, weights_of, write_tensors
from mathtale.neural.model import ADVERSARIAL, PRETRAINING, WRITING, Decoding, Model, write_all
from mathtale.neural.precision import mixed_precision
from mathtale.training import checkpoint
from mathtale.training.batches import batches, steps_an_epoch
from mathtale.training.checkpoint import Moments, Point, Progress

_VALIDATIONS, _LEAST_STEPS_BETWEEN, _MOST_STEPS_BETWEEN = 8, 20, 1000
_VALIDATED = 400  # problems at most
_SECONDS_BETWEEN_CHECKPOINTS = 60


class Schedule(NamedTuple):
    steps: int
    batch: int
    rate: float
    warmup: int
    decay: str

    @classmethod
    def of(cls, model: Model, phase: str) -> "Schedule":
        s = model.settings
        if phase == PRETRAINING:
            steps = min(
                s.pretrain_steps, s.pretrain_epochs * steps_an_epoch(model.examples, s.pretrain_batch)
            )
            return cls(steps, s.pretrain_batch, s.pretrain_rate, steps // 20, "linear")
        if phase == ADVERSARIAL:
            return cls(s.adversarial_steps, s.batch, s.rate, s.adversarial_steps // 10, "linear")
        steps = min(s.steps, s.epochs * steps_an_epoch(model.examples, s.batch))
        return cls(steps, s.batch, s.rate, min(s.warmup, steps // 5), s.decay)

    def rate_at(self, step: int) -> float:
        if step < self.warmup:
            return self.rate * (step + 1) / self.warmup
        if self.decay == "none":
            return self.rate
        if self.decay == "sqrt":
            return self.rate * float((max(self.warmup, 1) / (step + 1)) ** 0.5)
        return self.rate * (self.steps - step) / (self.steps - self.warmup)


def accelerator() -> Accelerator:
    # Each phase trains only some of the parts, and every process refreshes its own index.
    shared = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
    is_cpu = not torch.cuda.is_available()
    return Accelerator(cpu=is_cpu, mixed_precision=mixed_precision(is_cpu), kwargs_handlers=[shared])


class Trainer:
    def __init__(self, model: Model, valid: Sequence[Example], folder: Path, device: Accelerator) -> None:
        self.model, self.folder, self.device = model, folder, device
        self.valid = Random(0).sample(valid, min(len(valid), _VALIDATED))
        self.progress, self.moments = checkpoint.restore(folder, model)
        self.saved_at = time.monotonic()

    def run(self) -> Progress:
        """Leaves the best weights in the model and in the folder."""
        model, progress = self.model, self.progress
        wrapped = self.device.prepare(model) if model.phases else model
        while progress.phase < len(model.phases):
            self._train(wrapped, model.phases[progress.phase], self.moments)
            self.device.wait_for_everyone()
            set_weights(model, read_tensors(self.folder / WEIGHTS), self.folder)
            self.device.wait_for_everyone()
            progress.phase, progress.step, self.moments = progress.phase + 1, 0, {}
            if progress.phase < len(model.phases):
                self._checkpoint({})
        if not model.phases and self.device.is_main_process:
            write_tensors(self.folder / WEIGHTS, weights_of(model))
        return progress

    def _train(self, wrapped: torch.nn.Module, phase: str, moments: Moments) -> None:
        model, progress, device = self.model, self.progress, self.device
        schedule, seed = Schedule.of(model, phase), f"{model.settings.seed} {phase}"
        groups = [{"params": parameters, "pace": pace} for parameters, pace in model.paces(phase)]
        adam = torch.optim.Adam(groups, betas=(0.9, 0.98), eps=1e-9, fused=True)
        adam.load_state_dict(adam.state_dict() | {"state": moments})
        optimizer = device.prepare(adam)
        every = min(max(-(-schedule.steps // _VALIDATIONS), _LEAST_STEPS_BETWEEN), _MOST_STEPS_BETWEEN)
        stream = batches(model.examples, schedule.batch, seed, progress.step, by_length=phase == WRITING)
        bar = tqdm(
            desc=phase,
            total=schedule.steps,
            initial=progress.step,
            disable=None if device.is_main_process else True,
        )
        with bar:
            while progress.step < schedule.steps:
                batch = next(stream)
                if phase == WRITING and progress.step % model.settings.refresh == 0:
                    model.refresh()
                # Seeded by the step, so that a resumed run is the same as an unbroken one.
                torch.manual_seed(Random(f"{seed} {progress.step} {device.process_index}").getrandbits(63))
                wrapped.train()
                model.step = progress.step
                loss = wrapped(batch[device.process_index :: device.num_processes] or batch, phase)
                device.backward(loss)
                device.clip_grad_norm_(model.parameters(), 1.0)
                for group in adam.param_groups:
                    group["lr"] = group["pace"] * schedule.rate_at(progress.step)
                optimizer.step()
                optimizer.zero_grad()
                progress.step += 1
                progress.losses.append(device.reduce(loss.detach(), "mean").item())
                if not isfinite(progress.losses[-1]):
                    raise MathtaleError(
                        "The loss is no longer a number. Train again with a lower rate.",
                    )
                bar.set_postfix(loss=f"{fmean(progress.losses[-20:]):.3f}", refresh=False)
                bar.update()
                is_due = progress.step % every == 0 or progress.step == schedule.steps
                if is_due:
                    self._validate(phase, schedule)
                if is_due or time.monotonic() - self.saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                    self._checkpoint(adam.state_dict()["state"])

    def _validate(self, phase: str, schedule: Schedule) -> None:
        model, progress = self.model, self.progress
        train_loss, progress.losses = fmean(progress.losses), []
        if phase == WRITING:
            model.refresh()
        if not self.device.is_main_process:
            return
        model.eval()
        valid = self.valid
        parts = [valid[i : i + schedule.batch] for i in range(0, len(valid), schedule.batch)]
        with torch.no_grad(), self.device.autocast():
            loss = fmean([model(part, phase).item() for part in parts], [len(part) for part in parts])
        score = self._output_score(valid) if phase == WRITING and model.settings.select == "output" else -loss
        if all(score >= point.score for point in progress.points if point.phase == phase):
            write_tensors(self.folder / WEIGHTS, weights_of(model))
        progress.points.append(Point(phase, progress.step, round(train_loss, 5), round(loss, 5), score))
        report = f"{phase} {progress.step}/{schedule.steps}: loss {train_loss:.3f}, on validation {loss:.3f}"
        tqdm.write(report + f", score {score:.3f}" * (score != -loss), file=sys.stderr)

    def _output_score(self, valid: Sequence[Example]) -> float:
        """BLEU-4 of greedy texts, or a reader's share of exact equations."""
        with self.device.autocast():
            written, wanted = write_all(self.model, valid, Decoding()), list(map(self.model.target, valid))
        if self.model.is_scored_exactly:
            return fmean(one == other for one, other in zip(written, wanted, strict=True))
        return fmean(sentence_bleu(written, wanted))

    def _checkpoint(self, moments: Moments) -> None:
        self.progress.seconds += time.monotonic() - self.saved_at
        self.saved_at = time.monotonic()
        if self.device.is_main_process:
            checkpoint.save(self.folder, self.model, moments, self.progress)
