"""`python -m verify`."""

import gc
import sys

from verify.cli.main import main

if __name__ == "__main__":
    # Terms hold no cycles, and looking for some at the default rate costs a tenth of a run.
    gc.set_threshold(50_000)
    sys.exit(main())
