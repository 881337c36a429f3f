"""Mixes a cue sheet with numpy and soxr, as someone who knows them would.

Usage: peer.py CUES.csv FRAMES OUT.wav
"""

import csv
import functools
import sys

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

RATE = 48_000
SAMPLES_PER_FRAME = RATE // 60


@functools.cache
def load(path: str) -> npt.NDArray[np.float32]:
    """Decodes and resamples a file, once. Mono is widened, since broadcasting it is slower."""
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    resampled = soxr.resample(samples, rate, RATE)
    stereo: npt.NDArray[np.float32] = np.repeat(resampled, 2 // resampled.shape[1], axis=1)
    return stereo


def main(cues: str, frames: int, output: str) -> None:
    mix = np.zeros((frames * SAMPLES_PER_FRAME, 2), dtype=np.float32)
    with open(cues, newline="", encoding="utf-8") as sheet:
        for cue in csv.DictReader(sheet):
            sound = load(cue["file"]) * np.float32(cue["gain"])
            first = int(cue["frame"]) * SAMPLES_PER_FRAME
            for start in range(first, len(mix), len(sound)) if cue["loop"] else [first]:
                stretch = mix[start : start + len(sound)]
                stretch += sound[: len(stretch)]
    soundfile.write(output, mix, RATE, subtype="PCM_16")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
