// Rows of pictures, with a column for each side.

function picture(tile) {
  const size = `width: ${tile.width}px; height: ${tile.height}px`;
  const image = tile.src && make("img", { loading: "lazy", src: tile.src, alt: tile.text, draggable: false });
  return assign(make("span", { className: "picture" }, image), { style: size });
}

function cells({ columns }, row, drawTile) {
  const cell = (side) =>
    make(
      "div",
      { className: "cell" },
      make("h4", {}, make("bdi", {}, side), make("span", {}, row.tallies?.[side])),
      make("div", { className: "tiles" }, ...row.tiles.filter((tile) => tile.side === side).map(drawTile)),
    );
  const grid = make("div", { className: "cells" }, ...columns.map(cell));
  return assign(grid, { style: `--column: ${row.columnWidth}px` });
}

const scaleBar = ({ bar }) =>
  bar && make("span", { className: "scale" }, bar.text, assign(make("i"), { style: `width: ${bar.width}px` }));
