"""Prints how often the report's intervals hold the truth, on simulated agents."""

import argparse

from tests.support.simulated_seasons import FIELDS, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seasons", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("Field    Tournaments  Each interval covers  Any false finding  Widest gap found")
    for name, strengths in FIELDS.items():
        for tournaments in (3, 4, 5, 10):
            rates = measure(strengths, tournaments, options.seasons, options.seed)
            covers = f"{min(rates.covered):.1%} to {max(rates.covered):.1%}"
            print(
                f"{name:8} {tournaments:11} {covers:>21} {rates.misled:18.1%} {rates.found:17.1%}"
            )


if __name__ == "__main__":
    main()
