import subprocess
import sys

STEPS = """
from hubbub_udfs.compiled import step

FACTOR = {factor}

@step
def inner(x):
    return x {sign} 1

@step
def outer(x):
    return inner(x) * FACTOR
"""
KERNELS = """
import steps
from hubbub_udfs.compiled import kernel

@kernel
def run(x):
    return steps.outer(x)

print(run(10))
"""


def test_editing_a_step_or_constant_in_another_file_recompiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    (tmp_path / "kernels.py").write_text(KERNELS)

    def run(sign, factor, comment=""):
        (tmp_path / "steps.py").write_text(comment + STEPS.format(sign=sign, factor=factor))
        output = subprocess.check_output([sys.executable, "-B", tmp_path / "kernels.py"], text=True)
        return int(output.split()[-1]), "data loaded" in output

    assert run("+", 2) == (22, False)
    assert run("+", 2, comment="# This changes no code.\n") == (22, True)
    assert run("-", 2) == (18, False)
    assert run("-", 3) == (27, False)
