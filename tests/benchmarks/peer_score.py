"""The work of `earshot score TRIALS.csv --format csv` with pandas: peer_score.py TRIALS.csv.

It gives the same scores and intervals by method, but checks nothing in the file.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import stdtrit

RATES = ["within_15", "within_30", "front_back", "hemifield", "front_to_back", "back_to_front"]
SPHERE_RATES = ["quadrant", "precise", "mirrored", "in_cone", "off_cone"]
SPHERE_SQUARES = ["polar", "local_lateral"]
HAIR = 1e-9  # limits are included
MEANS = {"abs_error": "deg", "lateral_error": "deg", "response_time": "s"}
TYPES = {
    "participant": "category",
    "method": "category",
    "target_deg": "float64",
    "response_deg": "float64",
    "response_time_s": "float64",
    "target_elevation_deg": "float64",
    "response_elevation_deg": "float64",
}


def wrap(angle_deg: np.ndarray) -> np.ndarray:
    return angle_deg - 360 * np.ceil((angle_deg - 180) / 360)


def lateral(angle_deg: np.ndarray) -> np.ndarray:
    return np.where(np.abs(angle_deg) <= 90, angle_deg, np.copysign(180, angle_deg) - angle_deg)


def score_trials(trials: pd.DataFrame) -> pd.DataFrame:
    target, response = wrap(trials.target_deg.to_numpy()), wrap(trials.response_deg.to_numpy())
    error = wrap(response - target)
    size = np.abs(error)
    ahead = 90 - np.abs(target)
    reversal = ahead * (90 - np.abs(response)) < 0
    lateral_error = lateral(response) - lateral(target)
    values = {
        "within_15": size <= 15 + HAIR,
        "within_30": size <= 30 + HAIR,
        "front_back": (size > 30 + HAIR) & (np.abs(wrap(response + target - 180)) <= 30 + HAIR),
        "hemifield": np.where(np.abs(ahead) > 15, reversal, np.nan),
        "front_to_back": np.where(ahead > 15, reversal, np.nan),
        "back_to_front": np.where(ahead < -15, reversal, np.nan),
        "abs_error": size,
        "lateral_error": np.abs(lateral_error),
        "lateral_square": lateral_error**2,
        "sine": np.sin(np.radians(error)),
        "cosine": np.cos(np.radians(error)),
        "response_time": trials.get("response_time_s", np.nan),
    }
    return pd.DataFrame(values, copy=False)


def vector(azimuth_deg: pd.Series, elevation_deg: pd.Series) -> tuple[np.ndarray, ...]:
    azimuth, elevation = np.radians(azimuth_deg.to_numpy()), np.radians(elevation_deg.to_numpy())
    level = np.cos(elevation)
    return np.cos(azimuth) * level, np.sin(azimuth) * level, np.sin(elevation)


def score_sphere_trials(trials: pd.DataFrame) -> pd.DataFrame:
    tx, ty, tz = vector(trials.target_deg, trials.target_elevation_deg)
    rx, ry, rz = vector(trials.response_deg, trials.response_elevation_deg)
    across = ty * ry + tz * rz
    size = np.degrees(np.arccos(np.clip(across + tx * rx, -1, 1)))
    mirror = across - tx * rx
    side = np.degrees(np.arcsin(ry))
    lateral_error = side - np.degrees(np.arcsin(ty))
    polar_error = np.degrees(np.arctan2(tx * rz - tz * rx, tx * rx + tz * rz))
    central, local = np.abs(side) <= 30 + HAIR, np.abs(polar_error) <= 90 + HAIR
    reversal, margin = tx * rx < -1e-12, np.sin(np.radians(15))
    precise, in_band = size <= 45 + HAIR, np.abs(lateral_error) <= 45 + HAIR
    mirrored = ~precise & (mirror >= np.cos(np.radians(45 + HAIR)))
    turn = np.radians((trials.response_deg - trials.target_deg).to_numpy())
    values = {
        "within_15": size <= 15 + HAIR,
        "within_30": size <= 30 + HAIR,
        "front_back": (size > 30 + HAIR) & (mirror >= np.cos(np.radians(30 + HAIR))),
        "hemifield": np.where(np.abs(tx) > margin, reversal, np.nan),
        "front_to_back": np.where(tx > margin, reversal, np.nan),
        "back_to_front": np.where(tx < -margin, reversal, np.nan),
        "abs_error": size,
        "lateral_error": np.abs(lateral_error),
        "lateral_square": lateral_error**2,
        "sine": np.sin(turn),
        "cosine": np.cos(turn),
        "response_time": trials.get("response_time_s", np.nan),
        "quadrant": np.where(central, ~local, np.nan),
        "polar": np.where(central & local, polar_error**2, np.nan),
        "local_lateral": np.where(np.abs(side) <= 60 + HAIR, lateral_error**2, np.nan),
        "precise": precise,
        "mirrored": mirrored,
        "in_cone": in_band & ~precise & ~mirrored,
        "off_cone": ~in_band,
    }
    return pd.DataFrame(values, copy=False)


def summarise(sums: pd.DataFrame, counts: pd.DataFrame) -> dict[str, float]:
    """One method's row, from each listener's sums and numbers of trials."""
    listeners, trials = len(sums), counts.sum()
    mean = sums.sum() / trials
    variance = ((sums - mean * counts) ** 2).sum() / trials**2 * listeners / (listeners - 1)
    quantile = stdtrit(listeners - 1, 0.975)
    row = {"trials": trials.within_15}
    on_sphere = "quadrant" in sums
    for name in RATES + SPHERE_RATES * on_sphere:
        rate = mean[name]
        prior = quantile**2 / np.fmin(rate * (1 - rate) / variance[name], trials[name])
        reach = np.sqrt(prior * rate * (1 - rate) + prior**2 / 4)
        row[f"{name}_pct"] = 100 * rate
        row[f"{name}_count"] = sums[name].sum()
        row[f"{name}_low_pct"] = 100 * (rate + prior / 2 - reach) / (1 + prior)
        row[f"{name}_high_pct"] = 100 * (rate + prior / 2 + reach) / (1 + prior)
    for name, unit in MEANS.items():
        reach = quantile * np.sqrt(variance[name])
        row[f"{name}_{unit}"] = mean[name]
        row[f"{name}_low_{unit}"] = max(mean[name] - reach, 0)
        row[f"{name}_high_{unit}"] = mean[name] + reach
    for name in SPHERE_SQUARES * on_sphere:
        reach = quantile * np.sqrt(variance[name])
        row[f"{name}_rms_deg"] = np.sqrt(mean[name])
        row[f"{name}_rms_low_deg"] = np.sqrt(max(mean[name] - reach, 0))
        row[f"{name}_rms_high_deg"] = np.sqrt(mean[name] + reach)
    row["lateral_rms_deg"] = np.sqrt(mean.lateral_square)
    row["bias_deg"] = np.degrees(np.arctan2(mean.sine, mean.cosine))
    row["spread_deg"] = np.degrees(np.sqrt(-2 * np.log(np.hypot(mean.sine, mean.cosine))))
    return row


def main() -> None:
    trials = pd.read_csv(sys.argv[1], usecols=lambda name: name in TYPES, dtype=TYPES)
    score = score_sphere_trials if "response_elevation_deg" in trials else score_trials
    listeners = score(trials).groupby([trials.method, trials.participant], observed=True)
    sums, counts = listeners.sum(), listeners.count()
    rows = {name: summarise(sums.loc[name], counts.loc[name]) for name in sums.index.levels[0]}
    table = pd.DataFrame.from_dict(rows, orient="index")
    table.to_csv(sys.stdout, index_label="method", float_format="%.4f")


if __name__ == "__main__":
    main()
