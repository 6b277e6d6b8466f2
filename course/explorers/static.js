// Turns each explorer's picture into sliders over frames that Python has already drawn.
document.querySelectorAll(".course-explorer[data-packed]").forEach(async (root) => {
  const bytes = Uint8Array.from(atob(root.dataset.packed), (c) => c.charCodeAt(0));
  delete root.dataset.packed;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { sliders, frames } = await new Response(stream).json();
  const [screen, readout] = root.children;

  const inputs = sliders.map(([name, captions, start]) => {
    const row = document.createElement("label");
    row.style.cssText = "display:flex;gap:.6em;align-items:center;max-width:700px;margin:.4em 0";
    row.innerHTML =
      '<span style="flex:0 1 9em"></span><input type="range" style="flex:1 1 12em;min-width:5em">' +
      '<span aria-hidden="true" style="flex:0 1 6em;white-space:nowrap"></span>';
    const input = Object.assign(row.children[1], { max: captions.length - 1, value: start });
    row.firstChild.textContent = name;
    input.addEventListener("input", redraw);
    input.addEventListener("keydown", (event) => event.stopPropagation());
    screen.before(row);
    return input;
  });

  function redraw() {
    let frame = 0;
    inputs.forEach((input, i) => {
      const captions = sliders[i][1];
      input.nextSibling.textContent = input.ariaValueText = captions[input.value];
      frame = frame * captions.length + Number(input.value);
    });
    [screen.innerHTML, readout.textContent] = frames[frame];
  }
  redraw();
});
