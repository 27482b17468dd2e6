"""Find the files that a path stands for, and open them as bytes or as text."""

import bz2
import codecs
import glob
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from hubbub.errors import HubbubError

# In a folder, a file with one of these endings must hold tweets.
EXPORT_SUFFIXES = frozenset(
    ".csv .tsv .tab .json .jsonl .ndjson .js .parquet .xlsx .xlsm .xls .ods .zip".split()  # noqa: SIM905
)
# These are read if they hold tweets. Every other file in a folder is skipped.
DOUBTFUL_SUFFIXES = frozenset({".txt", ""})
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
GZIP = b"\x1f\x8b"
DECOMPRESSORS: dict[bytes, Any] = {GZIP: gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
# An account's archive also holds private messages, likes and settings. Only these are its posts.
ARCHIVE_POSTS = re.compile(r"(tweets?|community-tweet)(-part\d+)?\.js|outbox\.json")
ARCHIVE_MARKERS = frozenset({"account.js", "manifest.js", "actor.json"})

# What Windows saves text in, without a byte-order mark. A short text fits several, so those of
# English and simplified Chinese have a head start (in charset-normalizer's measure of chaos).
HANDICAPS = {"cp1252": 0, "gb18030": 0, "cp950": 0.1, "cp932": 0.1, "cp949": 0.1, "cp1251": 0.1}
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
ENCODING_SAMPLE_BYTES = 200_000


@dataclass(frozen=True)
class ExportFile:
    """A file on disk, or a `member` of a zip file on disk."""

    path: Path
    member: str | None = None
    required: bool = True  # whether it is an error if it holds no tweets
    skipped: bool = False

    @property
    def name(self) -> str:
        name = f"{self.path}/{self.member}" if self.member else str(self.path)
        return name.encode(errors="surrogateescape").decode(errors="replace")

    @property
    def suffix(self) -> str:
        name = Path(self.name.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix

    def sibling(self, name: str) -> "ExportFile | None":
        """The file of this name in the same folder, if there is one."""
        if self.member is None:
            path = self.path.with_name(name)
            return ExportFile(path) if path.is_file() else None
        member = Path(self.member).with_name(name).as_posix()
        return ExportFile(self.path, member) if zipfile.Path(self.path, member).exists() else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        with ExitStack() as stack:
            stream: Any
            if self.member is None:
                stream = stack.enter_context(self.path.open("rb"))
            else:
                archive = stack.enter_context(zipfile.ZipFile(self.path))
                stream = stack.enter_context(archive.open(self.member))
            for magic, decompress in DECOMPRESSORS.items():
                if stream.peek(len(magic)).startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            yield stream

    @contextmanager
    def open_text(self, encoding: str, newline: str = "") -> Iterator[IO[str]]:
        """The file's text. Bytes that are not in the encoding become lone surrogates."""
        if is_utf8(encoding):
            encoding = "utf-8-sig"
        with self.open() as stream:
            yield io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=newline)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def detect_encoding(file: ExportFile) -> str:
    """The encoding, judged from the file's first lines that are not plain ASCII."""
    head = file.head(4)
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    if b"\0" in head:
        return "utf-16-be" if head.startswith(b"\0") else "utf-16-le"
    sample = bytearray()
    with file.open() as stream:
        while len(sample) < ENCODING_SAMPLE_BYTES and (block := stream.read(1 << 16)):
            block += stream.readline(1 << 20)
            for line in () if block.isascii() else io.BytesIO(block):
                if len(sample) < ENCODING_SAMPLE_BYTES and not line.isascii():
                    sample += line
    # A few damaged bytes do not make a UTF-8 file anything else: their records are rejected.
    text = sample.decode(errors="replace")
    if 5 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    from charset_normalizer import from_bytes

    matches = from_bytes(bytes(sample), cp_isolation=list(HANDICAPS), threshold=1.0)
    if not matches:
        raise HubbubError(
            f"{file.name} is not text in any of the usual encodings. "
            "Name its encoding, like encoding := 'koi8-r'."
        )
    return min(matches, key=lambda m: m.chaos - m.coherence / 5 + HANDICAPS[m.encoding]).encoding


def find_files(paths: Sequence[str]) -> list[ExportFile]:
    """Every file that these files, folders, zip files and globs stand for, in a fixed order."""
    found: dict[str, ExportFile] = {}
    for pattern in paths:
        for file in _expand(pattern):
            found.setdefault(file.name, file)
    return list(found.values())


def _expand(pattern: str) -> list[ExportFile]:
    if not pattern.strip() or "://" in pattern:
        raise HubbubError(
            f"'{pattern}' is not a path on this machine. Type one like 'exports/*.jsonl'."
        )
    path = Path(pattern).expanduser()
    if path.is_dir():
        files = _select(_walk(path))
    elif path.is_file():
        files = [ExportFile(path.absolute())]
    elif path.exists():
        raise HubbubError(f"'{pattern}' is a pipe or a device. Save it to a file first.")
    else:
        matches = [Path(match) for match in sorted(glob.glob(str(path), recursive=True))]  # noqa: PTH207
        if not matches:
            raise HubbubError(f"No file or folder matches '{pattern}' (from {Path.cwd()}).")
        files = [file for match in matches for file in _walk(match)]
        files = _select(files, by_suffix=not path.suffix.strip(".*"))
    files = [member for file in files for member in _unzip(file)]
    if all(file.skipped for file in files):
        raise HubbubError(
            f"'{pattern}' holds no tweets: no file in it ends in "
            f"{', '.join(sorted(EXPORT_SUFFIXES))}. To read another file, type its own path."
        )
    return files


def _walk(path: Path) -> list[ExportFile]:
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [
        ExportFile(each.absolute())
        for each in paths
        if each.is_file()
        and not _is_hidden(each.relative_to(path if path.is_dir() else path.parent))
    ]


def _is_hidden(path: Path) -> bool:
    """Dot files, and what macOS and Excel leave beside a file."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)


def _unzip(file: ExportFile) -> list[ExportFile]:
    if file.suffix != ".zip" or file.skipped:
        return [file]
    try:
        with zipfile.ZipFile(file.path) as archive:
            names = sorted(name for name in archive.namelist() if not name.endswith("/"))
    except (zipfile.BadZipFile, OSError) as error:
        raise HubbubError(f"{file.name} cannot be read: {error}.") from None
    return _select([ExportFile(file.path, name) for name in names if not _is_hidden(Path(name))])


def _select(files: list[ExportFile], *, by_suffix: bool = True) -> list[ExportFile]:
    """Of a folder's files, leave out an archive's private parts and mark what is not an export."""
    paths = [Path(file.name) for file in files]
    marked = {path.parent for path in paths if path.name in ARCHIVE_MARKERS}
    posts = {path.parent for path in paths if ARCHIVE_POSTS.fullmatch(path.name)}
    archives = marked & posts
    # Twitter's archive keeps the scripts of its viewer in `assets`, beside `data`.
    archives |= {folder.with_name("assets") for folder in archives if folder.name == "data"}
    selected = []
    for file, path in zip(files, paths, strict=True):
        if archives.intersection(path.parents):
            if path.parent in archives and ARCHIVE_POSTS.fullmatch(path.name):
                selected.append(replace(file, required=not path.name.startswith("community")))
        elif not by_suffix or file.suffix in EXPORT_SUFFIXES:
            selected.append(file)
        else:
            skipped = file.suffix not in DOUBTFUL_SUFFIXES
            selected.append(replace(file, required=False, skipped=skipped))
    return selected
