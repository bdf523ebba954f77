"""`workbench enrol`, `challenge`, `verify`, `adapt` and `unenrol`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli.options import JsonOption
from workbench.storage.output import json_text

Writer = Annotated[str, typer.Argument(metavar="WRITER", help="The writer's name.")]
ChallengeId = Annotated[str, typer.Argument(metavar="ID", help="From `workbench challenge`.")]


def enrol(
    writer: Writer,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Pen files, each one take of the text.")
    ],
    text: Annotated[
        str | None,
        typer.Option(
            help="The characters or words written, in order, with spaces. [default: a to z]"
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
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


def unenrol(writer: Writer) -> None:
    """Delete a writer's enrolment, challenges and responses."""
    from workbench.verification.enrolments import remove_writer

    remove_writer(writer)
    print(f"Removed {writer}.")


def challenge(
    writer: Writer,
    distance: Annotated[
        Literal["dtw", "curvature"], typer.Option(help="The distance between two strokes.")
    ] = "dtw",
    as_json: JsonOption = False,
) -> None:
    """Generate a text for an enrolled writer to write, once, within five minutes."""
    import workbench

    issued = workbench.challenge(writer, distance)
    expires = issued.expires.astimezone().isoformat(timespec="seconds")
    if as_json:
        print(json_text(vars(issued) | {"expires": expires}))
    else:
        how = "Write in separate letters" if issued.by_letter else "Write"
        print(f"{how}: {issued.text}\nChallenge: {issued.id}\nExpires: {expires}")


def verify(
    challenge_id: ChallengeId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The response, as a pen file.")],
    as_json: JsonOption = False,
) -> None:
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
    raise typer.Exit(0 if verdict.accepted else 1)


def adapt(
    challenge_id: ChallengeId,
    undo: Annotated[bool, typer.Option("--undo", help="Take it out again.")] = False,
) -> None:
    """Add an accepted response to its writer's enrolment."""
    from workbench.verification import challenges

    challenges.adapt(challenge_id, undo)
    print(f"The response is {'no longer' if undo else 'now'} part of the enrolment.")
