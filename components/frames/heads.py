"""The heads of the shipped design: one for frames, and one for events, which also takes hints and gives a modality."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.batches import Batch
from ocpipe.components.frames.embedder import Embedder
from ocpipe.components.frames.hints import ASSERTIONS, CONCEPT_CLASSES, note_hint_size
from ocpipe.components.frames.network import REACH, BiLSTM, Head, Targets
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.topic import TOPICS
from ocpipe.typesystem.frame_kinds import MODALITIES


class FrameHead(Head):
    def __init__(self, task: Task, sizes: Architecture, gate_inputs: int | None = None) -> None:
        super().__init__(task)
        self.gate = nn.Sequential(nn.Linear(gate_inputs or sizes.word, 64), nn.ReLU(), nn.Linear(64, 1))
        self.context = nn.Linear(2 * sizes.hidden + sizes.word, sizes.context)
        self.topic = nn.Embedding(TOPICS, sizes.context)
        self.trigger_output = nn.Linear(sizes.context, self.trigger_chain.num_tags)
        self.trigger = nn.Linear(sizes.context, 2 * sizes.context)
        self.frame = nn.Embedding(len(self.frames), sizes.context)
        self.distance = nn.Embedding(2 * REACH + 1, sizes.context)
        widths = [sizes.context] + [2 * sizes.element_hidden] * (sizes.element_layers - 1)
        self.elements = nn.ModuleList(BiLSTM(width, sizes.element_hidden) for width in widths)
        self.element_output = nn.Linear(2 * sizes.element_hidden + sizes.context, self.element_chain.num_tags)
        for table in (self.topic, self.frame):
            nn.init.normal_(table.weight, std=0.1)
        with torch.no_grad():  # Far distances are rare, so like distances start alike.
            steps = torch.arange(-REACH, REACH + 1.0)[:, None]
            waves = steps.sign() * steps.abs().log1p() * torch.randn(sizes.context) + 6.3 * torch.rand(sizes.context)
            self.distance.weight.copy_(0.5 * waves.sin())
            self.distance.weight[REACH].normal_()

    def read(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.trigger_output((encoded + self.topic(batch.topics)).relu()), encoded

    def element_states(self, targets: Targets) -> Tensor:
        trigger = targets.at_triggers(targets.context) + self.frame(targets.frames)
        scale, shift = self.trigger(trigger)[:, None].chunk(2, 2)
        told = torch.addcmul(shift, targets.context, 2 * scale.sigmoid())
        states = told + self.distance(targets.distances + REACH)
        for layer in self.elements:
            states = layer(self.drop(states), targets.mask)
        return torch.cat([states, told.relu().to(states.dtype)], 2)


class EventHead(FrameHead):
    """Reads the encoder's output once more, with the hints and its own embedding of the words added to it."""

    def __init__(self, task: Task, sizes: Architecture, vector_columns: range) -> None:
        sizes = replace(sizes, context=sizes.event_context)
        super().__init__(task, sizes, gate_inputs=sizes.context)
        self.embedder = Embedder(vector_columns, sizes.spelling, sizes.context)
        self.concept = nn.Embedding(CONCEPT_CLASSES, sizes.context)
        self.assertion = nn.Linear(ASSERTIONS, sizes.context, bias=False)
        self.section = nn.Embedding(len(task.sections) + 1, sizes.context)
        self.note = nn.Linear(note_hint_size(task, len(vector_columns)), sizes.context)
        self.reader = BiLSTM(sizes.context, sizes.event_hidden)
        self.reread = nn.Linear(2 * sizes.event_hidden, sizes.context)
        self.modality = nn.Sequential(
            nn.Linear(self.element_output.in_features + 2 * sizes.context, sizes.context),
            nn.ReLU(),
            nn.Linear(sizes.context, len(MODALITIES)),
        )
        for table in (self.concept, self.section):
            nn.init.normal_(table.weight, std=0.1)

    def read(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        tokens, sections, notes = batch.hints
        of_line = self.topic(batch.topics) + (self.section(sections) + self.note(notes))[:, None]
        hinted = encoded + nn.functional.embedding(tokens, self._token_hints()) + of_line
        context = hinted + self.reread(self.drop(self.reader(self.drop(hinted), batch.mask)))
        return self.trigger_output(context.relu()), context

    def modality_scores(self, states: Tensor, targets: Targets) -> Tensor:
        parts = (targets.at_triggers(states), targets.at_triggers(targets.context), self.frame(targets.frames))
        scores: Tensor = self.modality(self.drop(torch.cat(parts, 1)[:, None]))[:, 0].float()
        return scores

    def _token_hints(self) -> Tensor:
        """Returns a row for each hint of a token, whose low bits are the assertion and high bits the class."""
        numbers = torch.arange(1 << ASSERTIONS, device=self.barred.device)
        bits = (numbers[:, None] >> numbers[:ASSERTIONS]) & 1
        rows: Tensor = self.concept.weight[:, None] + self.assertion(bits.float())
        return rows.flatten(0, 1)
