"""Check and correct the words and clusters that the machine found."""

import streamlit as st

from core.analysis.page import ANOTHER_PART
from core.document import WordAt
from core.words.edits import Exclude, Merge, Redraw, Split, Transcript, WordEdit, page_transcript
from core.words.replay import EditMissed, apply_edit, find_word
from core.words.transcript import label_of, page_text, tokens
from workbench.app import session
from workbench.app.editing import history, page_name, save, undo_button
from workbench.app.pickers import paged, pick, pick_exhibit, pick_page
from workbench.app.text import count, facts, heading, paragraph, plain
from workbench.app.viewer import Mark, Tool, selected_boxes, show_page
from workbench.cases.clusters import Cluster, Clustering
from workbench.charts.strip import word_strip
from workbench.charts.svg import QUESTIONED, REFERENCE

TOOLS: tuple[Tool, ...] = ("select", "split", "redraw", "ruler")
CLUSTERS_SHOWN = 12
REASONS = ("print", "another hand", "crossed out", "not writing", "damaged")

bench = session.current_bench()
case = bench.case


def pair_around(label: str) -> list[str]:
    """The exhibits that are clustered together when this one is compared."""
    held = case.exhibits[label]
    if case.reviewer:  # how many words match across the sides would give the result away
        return [label] if held.role == "questioned" else list(case.writers[held.facts.writer])
    if held.role == "questioned":
        writers = list(case.writers)
        if len(writers) > 1:
            writers = [pick(case, "writer", "Match with", writers, "with {}".format, "collapsed")]
        return [label, *(case.writers[writers[0]] if writers else ())]
    questioned = case.questioned
    if len(questioned) > 1:
        show = "with {}".format
        questioned = [pick(case, "questioned", "Match with", questioned, show, "collapsed")]
    return [*questioned, *case.writers[held.facts.writer]]


def correct(summary: str, edit: WordEdit, if_missed: str = "Those words are gone.") -> None:
    try:
        whole = bench.whole_page(label, number)
        apply_edit(whole, whole.words, edit)
    except EditMissed:
        st.toast(if_missed, icon=":material/info:")
    else:
        save(bench, f"{summary} in {page_name(bench, label, number)}", {label: [edit]})


def mark(at: WordAt) -> Mark:
    word, cluster = clustering.word(at), clustering.cluster_at.get(at)
    if word.excluded == ANOTHER_PART:
        return Mark(word.box, "aside")
    if word.excluded:
        return Mark(word.box, "excluded", word.excluded)
    read = f"{reading}?" if (reading := clustering.reading(at)) else ""
    if cluster is None:
        return Mark(word.box, "", read)
    tag = cluster.label or read or cluster.name
    return Mark(word.box, "shared" if cluster.shared else "", tag, cluster.number)


def show_strip(members: tuple[WordAt, ...], width: int, most: int = 8) -> None:
    def side(at: WordAt) -> str:
        return case.exhibits[clustering.labels[at.document]].role

    questioned = [at for at in members if side(at) == "questioned"]
    references = [at for at in members if side(at) == "reference"]
    questioned = questioned[: max(most // 2, most - len(references))]
    drawn = []
    for at in [*questioned, *references][:most]:
        source, word = clustering.page(at), clustering.word(at)
        where = page_name(bench, clustering.labels[at.document], source.number)
        colour = QUESTIONED if side(at) == "questioned" else REFERENCE
        drawn.append((source.ink, word, f"{where} line {word.line + 1}", colour))
    st.image(word_strip(drawn, width))


def cluster_title(cluster: Cluster) -> str:
    reading = "" if cluster.label else clustering.reading(*cluster.members)
    name = f"{cluster.name} {reading}?" if reading else cluster.name
    return f"{name} · {count(len(cluster.members), 'occurrence')}"


def page_summary() -> None:
    marks = [mark(at) for at in places]
    facts(
        {
            "Words on this page": str(sum(each.state in ("", "shared") for each in marks)),
            "Found on both sides": ""
            if case.reviewer
            else str(sum(each.state == "shared" for each in marks)),
            "Left out": sum(each.state == "excluded" for each in marks),
        }
    )
    st.caption(
        ":blue[**Blue**] words have a match on the other side. "
        * (not case.reviewer)
        + ":red[**Red**] words are left out. A tag with “?” is the machine's reading.\n\nSelect a "
        "word to correct, move or exclude it, or several to merge them. To correct many at once, "
        "use the Transcript tab."
    )


def selection_panel(selected: list[WordAt]) -> None:
    words = [clustering.word(at) for at in selected]
    boxes, these = tuple(word.box for word in words), count(len(words), "word")
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Merge", icon=":material/merge:", disabled=len(words) < 2, width="stretch"):
            correct(f"Merged {these}", Merge(number, boxes))
        if any(word.excluded for word in words):
            if st.button("Include", icon=":material/visibility:", width="stretch"):
                correct(f"Included {these}", Exclude(number, boxes, None))
            return
        if reason := st.menu_button("Exclude", REASONS, width="stretch"):
            correct(f"Excluded {these} ({reason})", Exclude(number, boxes, reason))

    clusters = {clustering.cluster_at.get(at) for at in selected}
    cluster = next(iter(clusters)) if len(clusters) == 1 else None
    if cluster:
        paragraph(cluster_title(cluster), "strong")
        show_strip(cluster.members, 290, 6)
    with st.form(f"name/{boxes}", border=False):
        said = (cluster and cluster.label) or clustering.reading(*selected)
        name = label_of(st.text_input("What it says", said))
        with st.container(horizontal=True, gap="xsmall"):
            one = st.form_submit_button("Name the word" + "s" * (len(words) > 1), width="stretch")
            whole = st.form_submit_button("Name the cluster", disabled=not cluster, width="stretch")
    if one or whole:
        named = cluster.members if whole and cluster else selected
        some = count(len(named), "word")
        summary = f"Named {some} “{name}”" if name else f"Cleared the name of {some}"
        save(bench, summary, clustering.naming(named, name or None))

    others = {each.number: each for each in clustering.clusters if each != cluster}
    target = st.selectbox(
        "Move to",
        [0, *others],
        None,
        format_func=lambda n: cluster_title(others[n]) if n else "A cluster of its own",
        placeholder="Another cluster",
        key=f"move/{boxes}/{case.head}",
    )
    if target is not None:
        spare = f"group {len(case.log) + 1}"
        name = (others[target].label if target else None) or spare
        edits = clustering.moving(selected, others.get(target), spare)
        save(bench, f"Moved {these} of {label} to the cluster “{name}”", edits)


def transcript_panel() -> None:
    current = page_transcript(case.edits(label), number)
    key = f"transcript/{case.id}/{case.id_of(label).file}/{number}/{hash(current)}"
    whole = bench.whole_page(label, number)
    st.session_state.setdefault(key, current)
    if not st.session_state[key].strip() and (read := page_text(whole)):
        st.button("Start from the reading", on_click=st.session_state.update, args=({key: read},))
    text = st.text_area(
        "What this page says", height=220, max_chars=20_000, key=key, persist_state="session"
    )
    if st.button("Align the transcript") and text != current:
        del st.session_state[key]
        correct(
            "Aligned a transcript" if text.strip() else "Removed the transcript",
            Transcript(number, text),
        )
    words = whole.words
    named = sum(word.label is not None for word in words)
    if current and not named:
        boxes = count(sum(not word.excluded for word in words), "box", "boxes")
        st.warning(
            f"The {count(len(tokens(current)), 'word')} typed do not fit the page's {boxes}. "
            "Check that it is this page's text, and split or merge the boxes that are wrong."
        )
    elif current:
        st.caption(
            f"The transcript has {count(len(tokens(current)), 'word')}, and {named} on the page "
            "are named. A doubtful match is left unnamed: split or merge the boxes around it."
        )
    else:
        st.caption("Type the handwriting line by line, as it stands, without any print.")


def cluster_gallery() -> None:
    several = [cluster for cluster in clustering.clusters if len(cluster.members) > 1]
    several.sort(key=lambda cluster: not cluster.shared)
    st.header("Clusters")
    if not several:
        st.caption("No whole word recurs, so the tests will use recurring letter-sized pieces.")
        return
    shared = sum(cluster.shared for cluster in several)
    st.caption(
        "During a review, each side is clustered by itself."
        if case.reviewer
        else f"{count(len(several), 'cluster')}, {shared} of them on both sides. "
        "Questioned writing is orange and reference writing blue."
    )
    grid = st.container()
    shown = paged(several, CLUSTERS_SHOWN, "clusters")
    for row in range(0, len(shown), 2):
        for column, cluster in zip(grid.columns(2), shown[row : row + 2], strict=False):
            with column.container(border=True, gap="xsmall", height="stretch"):
                st.markdown(f"**{plain(cluster_title(cluster))}**")
                show_strip(cluster.members, 480)


with heading("Words"):
    if len(case.exhibits) > 1:
        session.next_step("examine", "Examine side by side")
if not case.exhibits:
    session.dead_end("This case has no exhibits yet.", "exhibits", "Add exhibits")

left, right = st.columns([5, 2])
with left, st.container(horizontal=True, vertical_alignment="bottom"):
    label = pick_exhibit(case, "collapsed")
    number = pick_page(case, label, bench.page_numbers(label), "collapsed")
    together = pair_around(label)
    undo_button(bench, label)
with right, session.progress() as report:
    clustering = Clustering.of(bench, together, report)
page, places = bench.page(label, number), clustering.places(label, number)

with left:
    gesture = show_page(bench, label, number, TOOLS, [mark(at) for at in places])
if gesture and gesture.tool == "split":
    cut = Split(number, gesture.box, gesture.at)
    correct("Split a word", cut, "All of the word's ink lies on one side of that point.")
if gesture and gesture.tool == "redraw":
    correct("Redrew a word", Redraw(number, gesture.area), "No writing was found in that box.")

with right:
    if missed := bench.missed_edits(label, number):
        st.warning(f"{count(len(missed), 'edit')} of this page no longer found the words edited.")
    selection_tab, transcript_tab, history_tab = st.tabs(["Selection", "Transcript", "Edits"])
    with selection_tab:
        rows = {find_word(page.words, box) for box in selected_boxes(bench, label, number)}
        if chosen := [at for at in places if at.word in rows]:
            selection_panel(chosen)
        else:
            page_summary()
    with transcript_tab:
        transcript_panel()
    with history_tab:
        history(bench, label)

cluster_gallery()
