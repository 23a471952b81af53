"""Runs every benchmark, one after another. It takes some hours. Each also runs by itself."""

import subprocess
import sys
from pathlib import Path

NAMES = (
    "speed breadth methods readers service scale labels few_labels desk tuning accuracy presets "
    "promises"
)

for name in NAMES.split():
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
