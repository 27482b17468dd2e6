"""python -m benchmarks.speed DATA [PART ...]"""

from benchmarks.common import run_parts

run_parts(
    "benchmarks.speed",
    usual=["headline"],
    others=[
        "peers",
        "startup",
        "languages",
        "calls",
        "text",
        "viewpoints",
        "encoder",
        "summaries",
        "history",
        "importing",
        "cli",
        "server",
        "wikipedia",
    ],
)
