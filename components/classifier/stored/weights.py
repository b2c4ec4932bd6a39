"""The fitted half of a stored classifier, as a skops file: loading builds only the listed types, and runs no code."""

import hashlib
import zipfile
from pathlib import Path

import sklearn

from ocpipe.components.classifier.features.embedded import Embedded
from ocpipe.components.classifier.model import Model
from ocpipe.components.classifier.stored.manifest import FIRST_FORMAT, Manifest
from ocpipe.pipeline.errors import OcpipeError

WEIGHTS_FILE = "weights.skops"
SCIKIT_LEARN = ".".join(sklearn.__version__.split(".")[:2])
_OURS = (
    "model.Model",
    "features.bag.Bag",
    "features.embedded.Embedded",
    "features.inputs.Vocabulary",
    "features.numbers.Length",
    "features.numbers.Values",
    "features.structured.Structured",
    "learners.decision.Decision",
    "learners.estimators.Estimator",
    "learners.grid_search.GridSearch",
    "learners.neural.Network",
    "learners.stack.Stack",
    "learners.stack.Trees",
    "study.features.BagSettings",
    "study.features.ValuesSettings",
    "study.learners.GridSettings",
    "study.learners.NetworkSettings",
)
_THEIRS = (
    "scipy.sparse._csr.csr_matrix",
    "sklearn.tree._tree.Tree",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
)
# A stored model names these, so to move or rename one is to change the format.
TRUSTED = [*(f"ocpipe.components.classifier.{name}" for name in _OURS), *_THEIRS]


def write_weights(model: Model, folder: Path) -> str:
    """Writes the model, and returns the file's hash."""
    import skops.io  # it takes seconds, which no error in the labels should wait for

    content = skops.io.dumps(model, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    (folder / WEIGHTS_FILE).write_bytes(content)
    return hashlib.sha256(content).hexdigest()


def read_weights(folder: Path, manifest: Manifest) -> Model:
    path = folder / WEIGHTS_FILE
    if manifest.scikit_learn != SCIKIT_LEARN:
        raise OcpipeError(
            f"{folder} was trained with scikit-learn {manifest.scikit_learn}, "
            f"whose models {SCIKIT_LEARN} may misread. Train it again."
        )
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != manifest.weights_sha256:
        raise OcpipeError(f"{path} is missing, damaged or cut short. Copy or train the classifier again.")
    import skops.io

    try:
        model: Model = skops.io.loads(content, trusted=TRUSTED)
    except skops.io.exceptions.UntrustedTypesFoundException as error:
        raise OcpipeError(f"{path} holds things that no classifier needs, so it is not loaded. {error}") from None
    if manifest.format_version == FIRST_FORMAT:
        for feature in model.features:
            if isinstance(feature, Embedded):
                feature.total_length = feature.length
    return model
