"""The contents of `layouts.toml`, which says what each family of exports calls a tweet's fields."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

BEIJING = "Asia/Shanghai"


class Layout(NamedTuple):
    name: str
    markers: str
    templates: dict[str, list[str]]
    timezone: str | None = None
    is_verbatim: bool = False  # whether its texts never hold markup or escapes
    has_private_posts: bool = False  # whether a record too damaged to tell may be one


NAMES = tomllib.loads(files(__package__).joinpath("layouts.toml").read_text(encoding="utf-8"))
LAYOUTS = [Layout(**each) for each in NAMES.pop("layout")]
