"""The work of bench_render.c with SciPy's oaconvolve, in single precision, its fastest."""

import time
from collections.abc import Callable

import numpy as np
from scipy.signal import oaconvolve

STIMULI, TAPS, FRAMES, RUNS = 40, 200, 441_000, 5


def best_ms(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(RUNS):
        start = time.process_time()
        work()
        times_s.append(time.process_time() - start)
    return 1e3 * min(times_s)


def main() -> None:
    random = np.random.default_rng(1)
    source = random.standard_normal((1, FRAMES), dtype=np.float32)
    hrirs = random.standard_normal((STIMULI, 2, TAPS), dtype=np.float32)
    in_turn = best_ms(lambda: [oaconvolve(source, pair, axes=1).size for pair in hrirs])
    kept = best_ms(lambda: [oaconvolve(source, pair, axes=1) for pair in hrirs])
    at_once = best_ms(lambda: oaconvolve(source, hrirs.reshape(-1, TAPS), axes=1))
    print("work,value,unit")
    print(f"one after another,{in_turn:.1f},ms")
    print(f"all kept,{kept:.1f},ms")
    print(f"all kept; SciPy in a single call,{at_once:.1f},ms")


if __name__ == "__main__":
    main()
