"""Build all the data files of some languages: python -m training.language DATA CODE...

A language needs its record, its three word lists and its grammar of opinions first. It changes no
other language's files, but for the table that tells them apart.
"""

import argparse
from pathlib import Path

from hubbub_udfs.text.languages import BY_CODE, PIVOT, Language
from hubbub_udfs.text.languages.chinese import CHINESE
from training.language import detection, dictionary, inflections, sentiment, tagging, words
from training.sentiment.sources import FOUNDERS


def build(language: Language, data: Path) -> None:
    """English and Chinese have their sentiment, and English its tagger, from other commands."""
    if not language.own_frequencies:
        words.save_frequencies(language)
    if language is CHINESE:
        dictionary.save_pinyin()
    if language is not PIVOT:
        dictionary.save_dictionary(language)
    if language.code not in FOUNDERS:
        inflections.save(language)
        dictionary.save_valences(language)
        dictionary.save_synonyms(language)
        if language.is_spaced:
            tagging.save(language, data)
        sentiment.save(language, data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with labels/")
    parser.add_argument("codes", nargs="+", choices=BY_CODE)
    options = parser.parse_args()
    detection.save()
    for code in options.codes:
        build(BY_CODE[code], options.data)


if __name__ == "__main__":
    main()
