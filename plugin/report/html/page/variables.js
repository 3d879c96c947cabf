// The variables that differ, each with its course on every console.

const TICKS_EACH_SIDE = 15;

// Each console's ticks near the cursor, lined up by their numbers: lists with holes.
function ticksAround(series, time) {
  const nearest = (ticks) => Math.min(countBefore(ticks, time), ticks.length - 1);
  const lead = series.find((ticks) => ticks.length > 0) ?? [];
  const middle = Math.max(countBefore(lead, time + 1) - 1, 0);
  const slots = Array.from({ length: 2 * TICKS_EACH_SIDE + 1 }, (_, slot) => lead[middle + slot - TICKS_EACH_SIDE]);
  return series.map((ticks) => {
    const near = ticks.slice(Math.max(nearest(ticks) - 4 * TICKS_EACH_SIDE, 0), nearest(ticks) + 4 * TICKS_EACH_SIDE);
    return slots.map((slot) => slot && near.find((tick) => tick.tick === slot.tick));
  });
}

// Steps for each console, over a band wherever they differ.
function sparkShapes(around, column) {
  const series = around.map((ticks) => ticks.map((tick) => tick?.values?.[column]));
  const values = [...new Set(series.flat().filter((value) => value !== undefined))];
  // Names, such as an enum's, are plotted in the order in which they come.
  const level = values.every((value) => Number.isFinite(Number(value))) ? Number : (value) => values.indexOf(value);
  const low = Math.min(...values.map(level));
  const range = Math.max(...values.map(level)) - low || 1;
  const y = (value) => (88 - (76 * (level(value) - low)) / range).toFixed(1);
  const differs = (slot) => new Set(series.map((each) => each[slot]).filter((value) => value !== undefined)).size > 1;
  const steps = (each) => each.map((value, slot) => (value === undefined ? ""
    : `${each[slot - 1] === undefined ? `M${slot} ` : "V"}${y(value)}h1`)).join("");
  return [
    element("path", { class: "band", d: series[0].map((_, slot) => (differs(slot) ? `M${slot} 0h1v100h-1z` : "")).join("") }),
    series.map((each, index) => element("path", { "data-player": index + 1, d: steps(each) })).reverse(),
  ];
}

function followTicks(scene, sparks) {
  const series = scene.players.map(scene.ticksOf);
  scene.watch(({ time }) => {
    const around = ticksAround(series, time);
    sparks.forEach((spark, column) => fill(spark, sparkShapes(around, column)));
  });
}

function writerRows(scene, writers = []) {
  const places = [...new Set(writers.filter(Boolean))];
  return places.map((place) => element("tr", { class: "writer" },
    element("td", { colspan: scene.players.length + 2 },
      scene.players.filter((player) => writers[player - 1] === place).map((player) => [playerName(player), " "]),
      "last wrote it in ", place)));
}

function variablesView(scene) {
  const { differences, first_bad_tick: tick } = scene.result;
  if (differences.length === 0) {
    return null;
  }
  const sparks = differences.map(() => element("svg",
    { class: "spark", viewBox: `0 0 ${2 * TICKS_EACH_SIDE + 1} 100`, preserveAspectRatio: "none", "aria-hidden": true }));
  followTicks(scene, sparks);
  const rows = differences.map(({ name, values, writers }, column) => [
    element("tr", {},
      element("th", { scope: "row" }, name.split(/(?=\.)/).map((part) => [part, element("wbr")])),
      values.map((value) => element("td", { class: "mono" }, String(value))),
      element("td", {}, sparks[column])),
    writerRows(scene, writers),
  ]);
  const more = scene.differenceCount - differences.length;
  return card("variables", "What differs", span("soft", `at tick ${tick}`),
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Variables that differ" },
      element("table", {},
        element("thead", {}, element("tr", {},
          element("th", {}, "Variable"),
          scene.players.map((player) => element("th", {}, playerName(player))),
          element("th", {}, "Around the cursor"))),
        element("tbody", {}, rows)),
      more > 0 && element("p", { class: "soft" }, `and ${count(more)} more`)));
}
