"""The commands that a person sits through."""

from measure import Setup, print_table, run


def report(setup: Setup) -> None:
    print_table("At the terminal", ["Work", "Value", "Unit"],
                run(setup.build / "tests/bench_session").rows())
