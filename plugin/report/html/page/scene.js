// One run. Its views share a cursor: a moment, and the event nearest to it.

// From the failure on, marks each tick whose variables differ from a peer's at the nearest tick of that number.
function markDisagreements(ticks, from) {
  const byNumber = new Map();
  for (const tick of ticks) {
    byNumber.set(tick.tick, [...(byNumber.get(tick.tick) ?? []).slice(-16), tick]);
    const twin = byNumber.get(tick.tick).findLast((other) => other.player !== tick.player);
    if (twin?.values && tick.values && tick.time >= from && tick.time - twin.time < CLOCKS_PER_SECOND &&
        JSON.stringify(twin.values) !== JSON.stringify(tick.values)) {
      tick.disagrees = twin.disagrees = true;
    }
  }
}

async function loadScene(data) {
  const lines = await unpack(data.events);
  const events = lines.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const players = data.roms.map((_, index) => index + 1);
  const ticks = events.filter((event) => event.event === "tick");
  markDisagreements(ticks, data.onset);
  const listeners = [];
  const scene = {
    ...data,
    lines,
    events,
    players,
    ticksOf: (player) => ticks.filter((tick) => tick.player === player),
    from: Math.min(data.eventsFrom, data.film.frames[0].time),
    until: data.film.frames.at(-1).time,
    cursor: {},
    watch: (listener) => listeners.push(listener),
    moveTo(time, index = countBefore(events, time)) {
      scene.cursor = { time, index: clamp(index, 0, events.length - 1) };
      listeners.forEach((listener) => listener(scene.cursor));
    },
    select(index) {
      if (events[index]) {
        scene.moveTo(events[index].time, index);
      }
    },
  };
  return scene;
}

async function sceneView(data) {
  const scene = await loadScene(data);
  const hazards = scene.result.hazards.map((hazard) => `${count(hazard.count)} ${hazard.kind} on p${hazard.player}`);
  const views = [
    element("div", { class: "pair" }, screensView(scene), variablesView(scene)),
    timelineView(scene),
    notesView([...scene.result.notices, ...scene.notices]),
    factsView(scene.result, ["Hazards", hazards.join(", ") || "none"], ["Seed", scene.seed]),
  ];
  scene.moveTo(scene.onset);
  return views;
}
