"""Find the files that a path stands for, and open them as bytes or as text."""

import bz2
import glob
import gzip
import hashlib
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, Any, cast

from hubbub.errors import HubbubError

PACKED_SUFFIXES = (".zip", ".tar", ".tgz")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods")
# In a folder, a file with one of these endings must hold tweets.
EXPORT_SUFFIXES = (*TABLE_SUFFIXES, ".json", ".jsonl", ".ndjson", ".js", *PACKED_SUFFIXES)
# These are read if they hold tweets. Every other file in a folder is skipped.
DOUBTFUL_SUFFIXES = (".txt", "")
COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
END_BYTES = 4096
# An account's archive also holds private messages, likes and settings. Only these are its posts.
ARCHIVE_POSTS = re.compile(r"(tweets?|community-tweet)(-part\d+)?\.js|outbox\.json")
ARCHIVE_MARKERS = ("account.js", "manifest.js", "actor.json")
ARCHIVE_COMPANIONS = ("account.js", "note-tweet.js")
# Unicode, and what Windows saves text in.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["cp1252", "cp1251", "gb18030", "cp950", "cp932", "cp949"]
ENCODING_BYTES = 64_000_000


@dataclass(frozen=True)
class ExportFile:
    path: Path
    origin: Path  # where the user has it, which may be inside a zip or tar file
    required: bool = True  # whether it is an error if it holds no tweets
    skipped: bool = False

    @property
    def name(self) -> str:
        return str(self.origin).encode(errors="surrogateescape").decode(errors="replace")

    @property
    def suffix(self) -> str:
        return Path(re.sub(r"\.(gz|bz2|xz)$", "", self.origin.name.lower())).suffix

    @property
    def compression(self) -> Any:
        """The module that opens it."""
        with self.path.open("rb") as stream:
            start = stream.read(8)
        return next((each for key, each in COMPRESSIONS.items() if start.startswith(key)), io)

    def digest_before(self, end: int) -> str:
        with self.path.open("rb") as stream:
            stream.seek(max(end - END_BYTES, 0))
            return hashlib.sha256(stream.read(min(end, END_BYTES))).hexdigest()

    def open(self) -> IO[bytes]:
        """The file's bytes, decompressed."""
        return cast("IO[bytes]", self.compression.open(self.path, "rb"))

    def open_text(self, encoding: str, newline: str = "") -> IO[str]:
        """The file's text. Bytes that are not in the encoding become lone surrogates."""
        return io.TextIOWrapper(self.open(), encoding, errors="surrogateescape", newline=newline)

    def encoding(self) -> str:
        import chardet

        with self.open() as stream:
            start = stream.read(ENCODING_BYTES)
        guess = chardet.detect(
            start,
            max_bytes=ENCODING_BYTES,
            include_encodings=ENCODINGS,
            no_match_encoding="utf-8",
            compat_names=False,
        )
        found = (guess["encoding"] or "utf-8").replace("ascii", "utf-8")
        # One bad byte makes chardet rule UTF-8 out, and a code page would garble all the rest.
        if not found.startswith("utf") and _is_mostly_utf8(start):
            raise HubbubError(
                f"{self.name} is mostly UTF-8, but some of its bytes are not. Give encoding := "
                f"'utf-8' to import all but the records with those, or '{found}' if it is that."
            )
        return found


def _is_mostly_utf8(content: bytes) -> bool:
    """Of the bytes beyond ASCII. By chance, about a third of a Chinese code page's are UTF-8."""
    text = content.decode(errors="ignore")
    faults = len(content.decode(errors="replace")) - len(text)
    return len(text.encode()) - len(text.encode("ascii", "ignore")) > faults


def find_files(paths: Sequence[str]) -> list[ExportFile]:
    """Every file that these files, folders and globs stand for, in a fixed order."""
    return list({file.path: file for pattern in paths for file in _expand(pattern)}.values())


def _expand(pattern: str) -> list[ExportFile]:
    if not pattern.strip() or "://" in pattern:
        raise HubbubError(
            f"'{pattern}' is not a path on this machine. Type one like 'exports/*.jsonl'."
        )
    path = Path(pattern).expanduser().absolute()
    if path.is_file():
        return [ExportFile(path, path)]
    if path.is_dir():
        return _refuse_no_export(pattern, files_in([path]))
    if path.exists():
        raise HubbubError(f"'{pattern}' is a pipe or a device. Save it to a file first.")
    matches = sorted(glob.glob(str(Path(pattern).expanduser()), recursive=True))  # noqa: PTH207
    if not matches:
        raise HubbubError(f"No file or folder matches '{pattern}' (from {Path.cwd()}).")
    found = files_in([Path(each).absolute() for each in matches], not path.suffix.strip(".*"))
    return _refuse_no_export(pattern, found)


def _refuse_no_export(place: str, files: list[ExportFile]) -> list[ExportFile]:
    if all(file.skipped for file in files):
        raise HubbubError(
            f"'{place}' holds no tweets: no file in it ends in {', '.join(EXPORT_SUFFIXES)}. "
            "To read another file, type its own path."
        )
    return files


def files_in(paths: Sequence[Path], by_suffix: bool = True) -> list[ExportFile]:
    """These files, and those below these folders."""
    files = [
        ExportFile(each, each)
        for path in paths
        for each in (path, *sorted(path.rglob("*")))
        if each.is_file() and _is_visible(each.relative_to(path if path.is_dir() else path.parent))
    ]
    return _select(files, by_suffix)


def _is_visible(path: Path) -> bool:
    """Not a dot file, nor what macOS and Excel leave beside a file, nor outside its folder."""
    return not (path.anchor or any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts))


def unpack(file: ExportFile, scratch: str) -> list[ExportFile]:
    """The file; or, for a zip or tar file, its members, of which only exports are written out."""
    if file.suffix not in PACKED_SUFFIXES or file.skipped:
        return [file]
    folder, is_zip = Path(mkdtemp(dir=scratch)), file.suffix == ".zip"
    packed: Any = zipfile.ZipFile(file.path) if is_zip else tarfile.open(file.path)  # noqa: SIM115
    with packed:
        listed = packed.namelist() if is_zip else [each.name for each in packed if each.isfile()]
        names = [name for name in listed if name[-1:] != "/" and _is_visible(Path(name))]
        files = _select(
            [ExportFile(folder / name, file.origin / name) for name in sorted({*names})]
        )
        wanted = {each.path for each in files if not each.skipped}
        for name in names:
            if folder / name in wanted or Path(name).name in ARCHIVE_COMPANIONS:
                packed.extract(name, folder, **({} if is_zip else {"filter": "data"}))
    return _refuse_no_export(file.name, files)


def _select(files: list[ExportFile], by_suffix: bool = True) -> list[ExportFile]:
    """Of a folder's files, leave out an archive's private parts and mark what is not an export."""
    posts = {file.path for file in files if ARCHIVE_POSTS.fullmatch(file.path.name)}
    archives = {file.path.parent for file in files if file.path.name in ARCHIVE_MARKERS}
    archives &= {path.parent for path in posts}
    # Twitter's archive keeps the scripts of its viewer in `assets`, beside `data`.
    archives |= {folder.with_name("assets") for folder in archives if folder.name == "data"}
    selected = []
    for file in files:
        if file.path in posts and file.path.parent in archives:
            selected.append(replace(file, required=not file.path.name.startswith("community")))
        elif archives.isdisjoint(file.path.parents):
            required = not by_suffix or file.suffix in EXPORT_SUFFIXES
            skipped = not required and file.suffix not in DOUBTFUL_SUFFIXES
            selected.append(replace(file, required=required, skipped=skipped))
    return selected
