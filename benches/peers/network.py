"""Embeds the listed images with DINOv2-small, and times the fastest batch for each image."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

BATCH = 4
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def prepared(path: str) -> torch.Tensor:
    image = Image.open(path).convert("RGB").resize((224, 224), Image.Resampling.BICUBIC)
    return torch.from_numpy((np.asarray(image) / 255 - MEAN) / DEVIATION).float().permute(2, 0, 1)


def main() -> None:
    paths = Path(sys.argv[1]).read_text().splitlines()
    model = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    rows, seconds = [], []
    with torch.inference_mode():
        for first in range(0, len(paths), BATCH):
            start, batch = time.process_time(), paths[first : first + BATCH]
            tokens = model(torch.stack([prepared(path) for path in batch])).last_hidden_state
            rows.append(torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1).numpy())
            seconds.append((time.process_time() - start) / len(batch))
    np.save(sys.argv[2], np.concatenate(rows))
    print(json.dumps({"seconds": min(seconds)}))


if __name__ == "__main__":
    main()
