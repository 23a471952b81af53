"""How much memory this process has used."""

import re
import sys
from pathlib import Path


def peak_bytes() -> int:
    """The most resident memory since the program started."""
    if sys.platform == "linux":  # getrusage would include the parent's peak from before the exec.
        found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return 1024 * int(found[1]) if found else 0
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
