#!/usr/bin/env python3
"""`tibpoem write`, with the paper's three-stage model as the default."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"

if __name__ == "__main__":
    if not (find_spec("onnxruntime") and find_spec("botok")):
        if not (VENV / "bin" / "python").exists() or Path(sys.prefix) == VENV:
            sys.exit("tibpoem is not installed: run `make setup`, or `pip install .`")
        os.execv(VENV / "bin" / "python", [str(VENV / "bin" / "python"), *sys.argv])
    sys.path.insert(0, str(ROOT))

    from tibpoem_fairseq.commands.main import main

    sys.exit(main(["write", "--model", "gtpm", *sys.argv[1:]]))
