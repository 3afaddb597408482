/** Runs in the page, and lists what is wrong with the layout of its top layer: an open dialog or menu, or else all of it. */
export function layoutFaults() {
  const SLACK = 1;
  const dialog = document.querySelector("dialog[open]");
  const layer = dialog ?? document.querySelector("details[open]") ?? document.body;
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const faults = [];

  const boxOf = (element) => element.getBoundingClientRect();
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  const common = (a, b) => {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
    return new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
  };
  const area = (box) => box.width * box.height;
  const fitsAcross = (inner, outer) => inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK;
  const fitsDown = (inner, outer) => inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
  const fits = (inner, outer) => fitsAcross(inner, outer) && fitsDown(inner, outer);
  const scrolls = (element) => getComputedStyle(element).overflowY === "auto";
  const nameOf = (element) => element.ariaLabel || element.id || element.textContent.trim();

  function linesOfText() {
    const [texts, range, lines] = [document.createTreeWalker(layer, NodeFilter.SHOW_TEXT), new Range(), []];
    while (texts.nextNode()) {
      const { data, parentElement: element } = texts.currentNode;
      if (!data.trim() || !element.checkVisibility() || element.closest("select")) continue;
      range.selectNode(texts.currentNode);
      for (const box of range.getClientRects()) if (area(box) > 0) lines.push({ text: data.trim(), element, box });
    }
    return lines;
  }

  /** Text must be within each box that is drawn round it or that clips it, unless scrolling brings it there. */
  function isCutOff({ element, box }) {
    const holds = (outer) =>
      outer.matches("button, summary, .card, aside") || getComputedStyle(outer).overflowX !== "visible";
    for (const outer of ancestors(element).filter(holds)) {
      if (scrolls(outer))
        return !fitsAcross(box, boxOf(outer)) || isCutOff({ element: outer.parentElement, box: boxOf(outer) });
      if (!fits(box, boxOf(outer))) return true;
    }
    return !fits(box, screen);
  }

  /** The part of a line that is not scrolled away, or under a heading that stays in place. */
  function shownPart({ element, box }) {
    const scrollers = ancestors(element).filter(scrolls);
    const isAbove = (heading) => getComputedStyle(heading).position === "sticky" && !heading.contains(element);
    const headings = scrollers.map((scroller) => scroller.firstElementChild).filter(isAbove);
    const below = (heading) => new DOMRect(0, boxOf(heading).bottom, innerWidth, innerHeight);
    const frames = [...scrollers.map(boxOf), ...headings.map(below)];
    return frames.reduce(common, box);
  }

  function checkText() {
    const lines = linesOfText().map((line) => ({ ...line, shown: shownPart(line) }));
    for (const [index, line] of lines.entries()) {
      if (isCutOff(line)) faults.push(`"${line.text}" is cut off`);
      for (const other of lines.slice(0, index)) {
        const { width, height } = common(line.shown, other.shown);
        // A line's box is a little taller than its letters.
        if (width > SLACK && height > line.box.height / 4) faults.push(`"${line.text}" overlaps "${other.text}"`);
      }
    }
  }

  function checkControl(control) {
    control.scrollIntoView({ block: "nearest" });
    const box = boxOf(control);
    const isOnTopAt = (across, down) =>
      control.contains(document.elementFromPoint(box.x + across * box.width, box.y + down * box.height));
    if (!fits(box, screen) || scrollX || scrollY) faults.push(`${nameOf(control)} is off the screen`);
    else if (![0.15, 0.5, 0.85].every((share) => isOnTopAt(share, 0.5) && isOnTopAt(0.5, share))) {
      faults.push(`${nameOf(control)} is covered`);
    }
    const overflows =
      control.scrollWidth > control.clientWidth + SLACK || control.scrollHeight > control.clientHeight + SLACK;
    if (control.matches("input, textarea") && overflows) faults.push(`${nameOf(control)} cuts off its value`);
    checkText();
  }

  function checkBoard() {
    const board = common(boxOf(document.getElementById("board")), screen);
    const cards = [...document.querySelectorAll(".card")].filter((card) => card.checkVisibility());
    const free = cards.reduce((left, card) => left - area(common(boxOf(card), board)), area(board));
    if (free < area(screen) / 2) faults.push(`the board has ${Math.floor((100 * free) / area(screen))}% of the window`);
  }

  const controls = layer.querySelectorAll("button, summary, input, select, textarea");
  for (const control of controls) if (control.checkVisibility()) checkControl(control);
  for (const element of [layer, ...layer.querySelectorAll("*")]) element.scrollTop = 0;
  if (!dialog) checkBoard();
  return [...new Set(faults)];
}
