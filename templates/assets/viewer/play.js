// The picture is drawn as the text is read. Under reduced motion nothing moves by itself:
// each press shows a still of the next word that the model missed.
noken.play = (() => {
  const { text, veil, readout, calm } = noken;
  const [entrance, button, slider] = [".entrance", "[data-control=play]", "[data-control=place]"].map(
    (part) => document.querySelector(part),
  );
  const [BEAT, MISS, A_NAT, LONGEST] = [150, 380, 45, 1100]; // milliseconds
  let at; // the word being read, if the reading has begun
  let timer;
  let listeners;

  const dwell = ({ expected, chance }) => (expected === undefined ? BEAT : Math.min(LONGEST, MISS - A_NAT * Math.log(chance)));

  function showState() {
    const reading = at !== undefined;
    entrance.classList.toggle("reading", reading);
    entrance.classList.toggle("playing", Boolean(timer));
    slider.hidden = !reading;
    readout.hush(Boolean(timer));
    if (timer) button.lastChild.textContent = "Pause";
    else button.lastChild.textContent = calm.matches && reading ? "Read on" : "Play";
  }

  function show(place) {
    const word = text.word(place);
    slider.value = (at = place) + 1;
    veil.show(text.drawnBy(at));
    text.spans.forEach((span, index) => span.classList.toggle("read", text.start + index <= at));
    text.mark("now", word ? [word.span] : []);
    if (!word) return;
    entrance.style.setProperty("--dwell", `${dwell(word)}ms`);
    readout.reading(word);
    text.bring(word.span);
  }

  function goTo(place, keepPlaying) {
    if (place >= text.length) return listeners.finished();
    if (!text.word(place)) return location.assign(`${text.addressOf(place)}&by=${keepPlaying ? "play" : "place"}`);
    if (keepPlaying) timer = setTimeout(() => goTo(place + 1, true), dwell(text.word(place)));
    at = place;
    showState();
    show(place);
  }

  function nextMiss(from) {
    let place = from;
    while (text.word(place) && text.word(place).expected === undefined) place += 1;
    return place;
  }

  function pause() {
    timer = clearTimeout(timer);
    showState();
  }

  function begin(from, playing) {
    if (playing && calm.matches) goTo(nextMiss(from), false);
    else goTo(from, playing);
  }

  function toggle() {
    if (timer) pause();
    else begin(at === undefined ? listeners.starting() : at + 1, true);
  }

  function stop() {
    if (at === undefined) return;
    at = undefined;
    pause();
    for (const name of ["read", "now"]) text.mark(name, []);
    veil.lift();
  }

  button.hidden = !text.length;
  slider.max = text.length;
  button.addEventListener("click", toggle);
  slider.addEventListener("input", () => {
    pause();
    show(slider.value - 1);
  });
  slider.addEventListener("change", () => goTo(slider.value - 1, false));
  // Whoever scrolls away wants to look at something else.
  for (const type of ["wheel", "touchmove"]) addEventListener(type, () => timer && pause(), { passive: true });

  return { begin, toggle, stop, place: () => at, listen: (given) => (listeners = given) };
})();
