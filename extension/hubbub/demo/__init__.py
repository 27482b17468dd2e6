"""A generated stream of fictional posts, for trying Hubbub out and for testing it."""

from hubbub.demo.stories import ENTITIES, STORIES, Story
from hubbub.demo.stream import generate

__all__ = ["ENTITIES", "STORIES", "Story", "generate"]
