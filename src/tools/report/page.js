"use strict";

// A click on a heading sorts its table: numbers downwards first, and text upwards.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const rows = [...body.rows];
  const isNumeric = rows.length > 0 && "value" in cell(rows[0]).dataset;
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumeric;
  const compare = isNumeric
    ? (left, right) => cell(left).dataset.value - cell(right).dataset.value
    : (left, right) => cell(left).textContent.localeCompare(cell(right).textContent);
  rows.sort(isDescending ? (left, right) => compare(right, left) : compare);
  body.append(...rows);
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
}

// Widens a box and those around it, or goes back if it is the one that was widened.
function zoomTo(box) {
  const goesBack = box.matches(".zoomed") && !box.querySelector(".zoomed");
  for (const each of document.querySelectorAll(".zoomed")) each.classList.remove("zoomed");
  for (; !goesBack && box.id !== "flames"; box = box.parentElement) box.classList.add("zoomed");
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  else if (target.matches("#flames span")) zoomTo(target.parentElement);
  else if (target.matches("a")) document.querySelector(target.hash).closest("details").open = true;
});
