"""CPU time of one training epoch of the knowledge-guided CNN, beside the same network with a plain convolution.

python -m benchmarks.cnn_speed
"""

import time

import numpy as np
import torch
from torch import nn

from benchmarks.tcga_labels import reports
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example, StudyNote
from ocpipe.components.classifier.features.embedded import Embedded
from ocpipe.components.classifier.learners.networks import KnowledgeGuidedCnn
from ocpipe.components.classifier.study.features import EmbeddedSettings
from ocpipe.components.classifier.study.loading import load_study

PAPER = load_study("recurrence.yaml")[1].models["K-CNN on words"].learner
BATCH = PAPER.batch_size


class Plain(nn.Module):
    """Convolves each text alone, so that no time goes to padding."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.embedding, self.convolution = embedding, nn.Conv1d(embedding.embedding_dim, PAPER.filters, PAPER.kernel)

    def forward(self, runs: list[torch.Tensor]) -> torch.Tensor:
        runs = [nn.functional.pad(run, (0, max(PAPER.kernel - len(run), 0))) for run in runs]
        return torch.stack([self.convolution(self.embedding(run).T).max(dim=1).values for run in runs])


def epoch_seconds(runs: list[torch.Tensor], vectors: np.ndarray, plain: bool) -> float:
    embedding = nn.Embedding.from_pretrained(torch.from_numpy(vectors))
    network = KnowledgeGuidedCnn([embedding], PAPER, columns=0, classes=2)
    if plain:
        network.channels[0] = Plain(embedding)
    optimiser = torch.optim.Adam(network.parameters())
    started = time.process_time()
    for at in range(0, len(runs), BATCH):
        optimiser.zero_grad()
        scores = network([runs[at : at + BATCH]], torch.zeros(BATCH, 0))
        nn.functional.cross_entropy(scores, torch.arange(BATCH) % 2).backward()
        optimiser.step()
    return time.process_time() - started


def main() -> None:
    torch.set_num_threads(1)
    notes = [StudyNote(row["note_id"], text=row["text"]) for row in reports() if row["split"] == "train"]
    print("| examples | vector size | plain, s | ours, s | ratio |\n|---|---|---|---|---|")
    for title, count, joined in (("256 single reports", 256, 1), ("32 records of 20 reports", 32, 20)):
        corpus = Corpus([Example(str(n), notes[n * joined : (n + 1) * joined]) for n in range(count)])
        feature = Embedded(EmbeddedSettings("signed_tokens", vectors=[100, 300], on_the_fly=True), corpus, seed=0)
        runs = [torch.from_numpy(ids) for ids in feature.transform(corpus).ids]
        for size, vectors in feature.embeddings.items():
            epoch_seconds(runs[:BATCH], vectors, plain=False)  # warms up
            plain, ours = (min(epoch_seconds(runs, vectors, each) for _ in range(2)) for each in (True, False))
            print(f"| {title} | {size} | {plain:.2f} | {ours:.2f} | {plain / ours:.1f} |")


if __name__ == "__main__":
    main()
