"""`workbench enrol`, `challenge`, `verify`, `adapt` and `unenrol`."""

import sys
from pathlib import Path

import click

from workbench.cli.options import (
    PATH,
    json_option,
)
from workbench.storage.output import json_text

writer_argument = click.argument("writer", help="The writer's name.")
id_argument = click.argument("challenge_id", metavar="ID", help="From `workbench challenge`.")


@click.command()
@writer_argument
@click.argument(
    "files",
    type=PATH,
    nargs=-1,
    required=True,
    metavar="FILE...",
    help="Pen files, each one take of the text.",
)
@click.option(
    "--text", help="The characters or words written, in order, with spaces. Default: a to z."
)
@json_option
def enrol(writer: str, files: tuple[Path, ...], text: str | None, as_json: bool) -> None:
    """Enrol a writer for verification, from three or more takes."""
    from core.writers.enrolment import ENOUGH, FEWEST_TAKES
    from workbench.verification import enrolments

    counts = enrolments.enrol(writer, files, enrolments.ALPHABET if text is None else text)
    ready = enrolments.is_ready(counts)
    if as_json:
        print(json_text({"writer": writer, "takes": counts, "ready": ready}))
        return
    state = "Ready for a challenge." if ready else f"It needs {FEWEST_TAKES} takes of {ENOUGH}."
    print(f"{writer}: {sum(counts.values())} takes of {len(counts)} primitives. {state}")


@click.command()
@writer_argument
def unenrol(writer: str) -> None:
    """Delete a writer's enrolment, challenges and responses."""
    from workbench.verification.enrolments import remove_writer

    remove_writer(writer)
    print(f"Removed {writer}.")


@click.command()
@writer_argument
@click.option(
    "--distance",
    type=click.Choice(["dtw", "curvature"]),
    default="dtw",
    show_default=True,
    help="The distance between two strokes.",
)
@json_option
def challenge(writer: str, distance: str, as_json: bool) -> None:
    """Generate a text for an enrolled writer to write, once, within five minutes."""
    import workbench

    issued = workbench.challenge(writer, distance)
    expires = issued.expires.astimezone().isoformat(timespec="seconds")
    if as_json:
        print(json_text(vars(issued) | {"expires": expires}))
    else:
        how = "Write in separate letters" if issued.by_letter else "Write"
        print(f"{how}: {issued.text}\nChallenge: {issued.id}\nExpires: {expires}")


@click.command()
@id_argument
@click.argument("file", type=PATH, help="The response, as a pen file.")
@json_option
def verify(challenge_id: str, file: Path, as_json: bool) -> None:
    """Accept or reject the response to a challenge. A rejection exits with 1."""
    import workbench

    verdict = workbench.verify(challenge_id, file)
    if as_json:
        stages = [vars(stage) | {"passed": stage.passed} for stage in verdict.stages]
        print(json_text({"accepted": verdict.accepted, "reason": verdict.reason, "stages": stages}))
    else:
        print("Accepted." if verdict.accepted else f"Rejected. {verdict.reason}")
        for number, stage in enumerate(verdict.stages, 1):
            outcome = "passed" if stage.passed else "failed"
            print(
                f"Stage {number} {outcome}: score {stage.score:.2f}, "
                f"limit {stage.threshold:.2f} ({' '.join(stage.primitives)})"
            )
    sys.exit(0 if verdict.accepted else 1)


@click.command()
@id_argument
@click.option("--undo", is_flag=True, help="Take it out again.")
def adapt(challenge_id: str, undo: bool) -> None:
    """Add an accepted response to its writer's enrolment."""
    from workbench.verification import challenges

    challenges.adapt(challenge_id, undo)
    print(f"The response is {'no longer' if undo else 'now'} part of the enrolment.")
