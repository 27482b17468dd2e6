import time

import pytest

from hubbub.db import progress


@pytest.mark.parametrize("visible", [True, False])
def test_a_long_call_shows_its_stage_only_to_someone_watching(visible, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    shown = ""
    with progress.Progress(visible) as bar:
        bar.stage("Tagging", 4)
        bar.done = 1
        for _ in range(2000 if visible else 20):
            time.sleep(0.01)
            if "25%" in (shown := shown + capsys.readouterr().err):
                break
    assert ("Tagging" in shown and "25%" in shown) == visible
