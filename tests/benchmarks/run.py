"""Runs every benchmark, one after another. It takes some hours. Each also runs by itself."""

import subprocess
import sys
from pathlib import Path

for name in "speed", "breadth", "methods", "readers", "service", "scale", "accuracy", "promises":
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
