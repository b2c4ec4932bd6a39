"""CPU time of one training epoch of the knowledge-guided CNN, beside the same network written plainly with padding.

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


class Padded(nn.Module):
    """Pads only to the longest in the batch, not to the paper's 10,000 words."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.embedding, self.convolution = embedding, nn.Conv1d(embedding.embedding_dim, PAPER.filters, PAPER.kernel)

    def forward(self, runs: list[torch.Tensor]) -> torch.Tensor:
        return self.convolution(self.embedding(nn.utils.rnn.pad_sequence(runs, batch_first=True)).mT).max(dim=2).values


def epoch_seconds(runs: list[torch.Tensor], vectors: np.ndarray, padded: bool) -> float:
    embedding = nn.Embedding.from_pretrained(torch.from_numpy(vectors))
    network = KnowledgeGuidedCnn([embedding], PAPER, columns=0, classes=2)
    if padded:
        network.channels[0] = Padded(embedding)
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
    print("| examples | vector size | padded, s | ours, s | ratio |\n|---|---|---|---|---|")
    for title, count, joined in (("256 single reports", 256, 1), ("64 of 30 reports, cut at 10,000 words", 64, 30)):
        corpus = Corpus([Example(str(n), notes[n * joined : (n + 1) * joined]) for n in range(count)])
        feature = Embedded(EmbeddedSettings("alphabetic", vectors=[100, 300], on_the_fly=True), corpus, seed=0)
        runs = [torch.from_numpy(ids) for ids in feature.transform(corpus).ids]
        for size, vectors in feature.embeddings.items():
            epoch_seconds(runs[:BATCH], vectors, padded=False)  # warms up
            padded, ours = (epoch_seconds(runs, vectors, padded) for padded in (True, False))
            print(f"| {title} | {size} | {padded:.2f} | {ours:.2f} | {padded / ours:.1f} |")


if __name__ == "__main__":
    main()
