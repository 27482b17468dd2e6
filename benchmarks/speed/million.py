"""The main calls on a million generated posts: python -m benchmarks.speed.million DATA"""

from pathlib import Path

from benchmarks.common import data_parser, print_table
from benchmarks.speed.calls import STATEMENTS, measure
from benchmarks.speed.samples import HUGE, LANGUAGES


def main(data: Path) -> None:
    names = [statement.name for statement in STATEMENTS if statement.is_main]
    rows = (
        [language, *(cells[name] for name in names)]
        for lang, language in LANGUAGES.items()
        for _, cells in measure(data, lang, HUGE, is_full=False)
    )
    print_table([f"{HUGE:,} posts: seconds (peak MB)", *names], rows)


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
