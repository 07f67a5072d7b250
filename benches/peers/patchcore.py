"""anomalib's PatchCore on ResNet-18, with its usual size and layers."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from anomalib.models.image.patchcore.torch_model import PatchcoreModel
from PIL import Image
from sklearn.metrics import roc_auc_score
from timing import best

SIDE, CORESET = 256, 0.04
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def tensor(path: Path) -> Any:
    image = Image.open(path).convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    pixels = (np.asarray(image) / 255 - MEAN) / DEVIATION
    return torch.from_numpy(pixels).float().permute(2, 0, 1)[None]


def main() -> None:
    task = Path(sys.argv[1])
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    model = PatchcoreModel(layers=("layer2", "layer3"), backbone="resnet18").train()
    model.feature_extractor.eval()
    for path in sorted(task.glob("train/good/*")):
        model(tensor(path))
    model.subsample_embedding(CORESET)
    model.eval()

    paths = sorted(task.glob("test/*/*"))
    faulty = [path.parent.name != "good" for path in paths]
    scores, heat, truth = [], [], []
    for path, is_faulty in zip(paths, faulty, strict=True):
        result, size = model(tensor(path)), Image.open(path).size
        scores.append(float(result.pred_score))
        heat_map = Image.fromarray(result.anomaly_map.squeeze().numpy())
        heat.append(np.asarray(heat_map.resize(size, Image.Resampling.BILINEAR)).ravel())
        mask = task / "masks" / path.relative_to(task / "test")
        truth.append(
            np.ravel(np.asarray(Image.open(mask)) > 0 if is_faulty else np.zeros(size, bool))
        )
    figures = {
        "parts": roc_auc_score(faulty, scores),
        "pixels": roc_auc_score(np.concatenate(truth), np.concatenate(heat)),
        "seconds": best(lambda: [model(tensor(path)) for path in paths[:8]]) / 8,
    }
    print(json.dumps({name: float(figure) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()
