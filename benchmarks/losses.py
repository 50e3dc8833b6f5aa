"""`loss` beside cvc5 and SymPy, each run as a whole command on every valid row (Linux and macOS).

    python benchmarks/losses.py [CORPUS] [--peer-seconds N] [--no-peers]

Prints a Markdown table of the verdicts on calibration, and on standard error the rows that `loss`
missed. `loss` does its whole analysis; the peers are asked about calibration alone.
"""

import json
import sys

from inequalities import BASELINE, HEADER, HERE, Run, line, outcome, read_corpus, run


def analyse(formula: str) -> Run:
    output, cost = run("-m", "verify", "loss", formula, "--json")
    verdict = json.loads(output or "{}").get("calibrated")
    return {True: "proved", False: "refuted", None: "unknown"}[verdict], cost


def main() -> None:
    options, rows = read_corpus(__doc__, "binary.jsonl")
    rows = [row for row in rows if row["valid"]]
    truths = [row["calibrated"] for row in rows]

    print(HEADER)
    runs, imports = [], []
    for number, row in enumerate(rows):
        runs.append(analyse(row["formula"]))
        if number % 4 == 0:  # A machine's speed drifts, so the baseline is timed in between.
            imports.append(run("-c", BASELINE))
    for row, (output, _) in zip(rows, runs, strict=True):
        if (result := outcome(output, row["calibrated"])) != "right":
            print(f"{row['id']}: {result}", file=sys.stderr)
    print(line("`python -m verify loss`", runs, truths), flush=True)
    print(line(f'`python -c "{BASELINE}"`', imports, []))
    for peer in () if options.no_peers else ("cvc5", "SymPy"):
        command = HERE / "loss_peers.py", peer.lower(), options.peer_seconds
        print(line(peer, [run(*command, row["formula"]) for row in rows], truths), flush=True)


if __name__ == "__main__":
    main()
