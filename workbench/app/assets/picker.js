// Occurrences to look at, and to pick for a chart. What is picked stays picked from sheet to sheet.

class Component {
  constructor(root) {
    this.root = root;
  }

  show(component) {
    const [before, data] = [this.data, component.data];
    Object.assign(this, { component, data });
    if (data.id !== before?.id) this.picked = new Map();
    if (JSON.stringify(data) === JSON.stringify(before)) return;
    this.tiles = [];
    this.add = button("", () => this.send(), { className: "primary" });
    this.all = button("", () => this.pickAll());
    const bar = make(
      "div",
      { className: "bar top", hidden: !data.chart },
      make("span", { className: "hint" }, "Click pictures to pick them."),
      make("div", {}, this.all, this.add),
    );
    const rows = data.rows.map((row) =>
      make(
        "section",
        {},
        make("header", {}, make("h3", {}, make("bdi", {}, row.caption)), scaleBar(row)),
        make("p", { className: "note", hidden: !row.note }, row.note),
        cells(data, row, (tile) => this.tile(row, tile)),
      ),
    );
    this.root.replaceChildren(bar, ...rows);
    this.paint();
  }

  tile(row, tile) {
    const entry = { key: JSON.stringify([row.caption, tile.clip]), caption: row.caption, clip: tile.clip };
    const toggle = () => {
      if (!this.picked.delete(entry.key)) this.picked.set(entry.key, entry);
      this.paint();
    };
    const title = [tile.text, tile.source].filter(Boolean).join(", ");
    entry.button = sign(picture(tile), title, toggle, { className: "pick", disabled: !this.data.chart });
    this.tiles.push(entry);
    const visit = () => this.component.setTriggerValue("visit", tile.clip);
    const source = button(tile.source, visit, { className: "source", title: "Show it on its page" });
    return make("figure", {}, entry.button, source);
  }

  pickAll() {
    if (this.picked.size) this.picked.clear();
    else for (const entry of this.tiles) this.picked.set(entry.key, entry);
    this.paint();
  }

  paint() {
    for (const { key, button } of this.tiles) button.ariaPressed = this.picked.has(key);
    this.all.textContent = this.picked.size ? "Pick none" : "Pick all shown";
    this.add.textContent = `Add ${this.picked.size || ""} to the chart`;
    this.add.disabled = !this.picked.size;
  }

  send() {
    const rows = [...this.picked.values()].map(({ caption, clip }) => ({ caption, clips: [clip] }));
    this.component.setTriggerValue("add", rows);
    this.pickAll();
  }
}
