// The report's own script. It follows charts.js in one module, and so has that file's exports in scope.
const data = JSON.parse(byId("data").textContent);

function choose(number) {
  const frame = data.worst.find(f => f.number === number) ?? data.frames.find(f => f.number === number);
  if (!frame) return;
  const explanation = frame.slices.length === 0
    ? "This frame has no timeline: only the most recent frames and the worst keep theirs."
    : document.querySelector(`[data-frame="${number}"]`)?.textContent ?? "";
  showFrame(frame, explanation);
}

document.querySelectorAll("table").forEach(makeSortable);
for (const button of document.querySelectorAll("[data-frame]")) {
  button.onclick = () => {
    choose(Number(button.dataset.frame));
    byId("timeline").scrollIntoView({ block: "nearest" });
  };
}
setProfile(data);
onPick(choose);
onRestyle(drawCharts);
drawCharts();
choose((data.worst[0] ?? data.frames.at(-1))?.number);
