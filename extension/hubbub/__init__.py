"""What people say about a brand, person or event, in DuckDB."""

from hubbub.connection import connect, load
from hubbub.errors import HubbubError
from hubbub.importing.frames import import_frame
from hubbub.results.call import cancel
from hubbub.version import __version__

__all__ = ["HubbubError", "__version__", "cancel", "connect", "import_frame", "load"]
