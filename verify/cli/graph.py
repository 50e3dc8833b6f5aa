"""`graph`: what the proofs really use, so it runs them."""

import argparse

from verify.cli import claims
from verify.cli.common import add_source_option, add_worker_options, print_json
from verify.report import diagrams
from verify.runner.examination import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these and what they depend on")
    add_source_option(parser)
    parser.add_argument("--format", choices=("mermaid", "dot"), default="mermaid")
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--topics", action="store_true", help="one box for each topic")
    detail.add_argument("--lemmas", action="store_true", help="also lemmas and foundations")
    add_worker_options(parser, "claim", Settings.timeout)


def run(options: argparse.Namespace) -> int:
    library, names = claims.choose(options, options.ids)
    settings = Settings(jobs=options.jobs, timeout=options.timeout, experiments=frozenset())
    results = claims.check(library, names, settings, quiet=True)
    # A part stands for itself where its whole was not asked for.
    within = {part.id for result in results.values() for part in result.claim.parts}
    named = {n for n, r in results.items() if r.claim.role == "part" and n not in within}
    named.update(options.ids)
    if options.topics:
        diagram = diagrams.of_topics(results)
    else:
        diagram = diagrams.of_claims(
            results, lambda r: options.lemmas or r.claim.id in named or diagrams.is_headline(r)
        )
    text = diagrams.dot(diagram) if options.format == "dot" else diagrams.mermaid(diagram)
    if options.json:
        nodes = [{"id": name, "verdict": node.verdict} for name, node in diagram.nodes.items()]
        print_json({"nodes": nodes, "edges": diagram.edges, "format": options.format, "text": text})
    else:
        print(text)
    return claims.exit_code(results)
