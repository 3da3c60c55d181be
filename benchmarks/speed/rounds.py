"""Comparing on a machine whose speed drifts: take turns, then report medians with their ranges."""

from statistics import median

from benchmarks.speed.report import Figure, markdown


def turns(contenders, rounds):
    """A B, then B A, and so on: over an even number of rounds, a steady drift favours nobody."""
    for number in range(rounds):
        yield from reversed(contenders) if number % 2 else contenders


def spread(samples, digits=0):
    middle, least, most = (f"{pick(samples):,.{digits}f}" for pick in (median, min, max))
    return middle if least == most else f"{middle} ({least} to {most})"


def ratio(ours, theirs):
    """Of the medians, and the range of the ratios within each round."""
    each = [our / their for our, their in zip(ours, theirs, strict=True)]
    return f"{median(ours) / median(theirs):.2f} ({min(each):.2f} to {max(each):.2f})"


def ratios(title, runs, quantities):
    """A figure for each quantity, of the first contender's runs over the second's."""
    for name, read, _ in quantities:
        ours, theirs = ([read(run) for run in done] for done in runs.values())
        yield Figure(f"{title}: {name}", ratio(ours, theirs))


def comparison(runs, quantities):
    """A table of two contenders' runs. A quantity is its name, how to read it, and its decimals."""
    rows = []
    for name, read, digits in quantities:
        ours, theirs = ([read(run) for run in done] for done in runs.values())
        rows.append((name, spread(ours, digits), spread(theirs, digits), ratio(ours, theirs)))
    return markdown(("Median (range)", *(build.name for build in runs), "Ratio"), rows)
