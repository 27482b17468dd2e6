"""python -m benchmarks.quality DATA [PART ...]"""

from benchmarks.common import run_parts

run_parts(
    "benchmarks.quality",
    usual=[
        "aspects",
        "subjects",
        "viewpoint_labels",
        "clusters",
        "viewpoints",
        "alignment",
        "summaries",
        "topics",
        "spikes",
        "labels",
        "sentiment",
        "text",
        "languages",
        "duplicates",
    ],
)
