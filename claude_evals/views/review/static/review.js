// This is the browser's half of the review widget. It draws the `screen` that the kernel sends, and sends
// back what the person did. The kernel owns the order of the rows and the label file.

const MAX_NUMBERED_TAGS = 9;
const UNNOTICED_PIXELS = 8;
const SLOW_KERNEL_MILLISECONDS = 3000;

// Each of these keys scrolls the reply by so many times its height. The browser would go on to scroll the
// notebook, and leave the keys working on a widget that is out of sight.
const SCROLL_KEYS = new Map([
  ["ArrowDown", 0.2],
  ["ArrowUp", -0.2],
  [" ", 0.8],
  ["PageDown", 0.8],
  ["PageUp", -0.8],
  ["End", 1000],
  ["Home", -1000],
]);

const LAYOUT = `
  <div class="ce-review-line">
    <b data-part="heading"></b>
    <span data-part="mark" class="ce-review-mark"></span>
    <span data-part="saved" class="ce-review-quiet"></span>
    <span class="ce-review-quiet ce-review-end ce-review-focused"><kbd>Esc</kbd> returns to the notebook</span>
    <span class="ce-review-quiet ce-review-end ce-review-unfocused">Click the reply to use the keys</span>
  </div>
  <div data-part="status" class="ce-review-status" role="status">
    <progress data-part="progress" max="1" aria-label="Progress"></progress>
    <span data-part="advice"></span>
  </div>
  <div data-part="problem" class="ce-review-problem" role="alert"></div>
  <div data-part="page" class="ce-review-page" tabindex="0" role="region" aria-label="The reply to review">
    <details data-part="promptFold">
      <summary class="ce-review-quiet"><kbd>P</kbd> Show the prompt, which may give the variant away</summary>
      <div data-part="prompt"></div>
    </details>
    <div data-part="reply"></div>
    <div data-part="remark" class="ce-review-remark"></div>
  </div>
  <div data-part="more" class="ce-review-more"><kbd>↓</kbd> There is more below</div>
  <div class="ce-review-line">
    <label class="ce-review-note"><kbd>N</kbd> Note <input data-part="note" autocomplete="off"></label>
    <label><kbd>T</kbd> Tags <input data-part="tags" autocomplete="off" placeholder="separated by commas"></label>
  </div>
  <div data-part="knownTags" class="ce-review-line"></div>
  <div class="ce-review-line">
    <button type="button" data-key="g" class="ce-review-good"><kbd>G</kbd> Good</button>
    <button type="button" data-key="b" class="ce-review-bad"><kbd>B</kbd> Bad</button>
    <button type="button" data-key="s"><kbd>S</kbd> Skip</button>
    <button type="button" data-key="u"><kbd>U</kbd> Undo</button>
    <button type="button" data-key="arrowleft"><kbd>←</kbd> Back</button>
    <button type="button" data-key="arrowright"><kbd>→</kbd> Forward</button>
    <button type="button" data-key="e"><kbd>E</kbd> Expand</button>
  </div>`;

function splitTags(text) {
  return text
    .split(/[,，]/)
    .map((tag) => tag.trim())
    .filter(Boolean);
}

/** Return whether the person is writing something elsewhere on the page. */
function isWritingElsewhere() {
  const focused = document.activeElement;
  return focused.matches(":read-write") && Boolean((focused.value ?? focused.textContent).trim());
}

class ReviewView {
  constructor(model, root) {
    this.model = model;
    this.root = root;
    root.className = "ce-review";
    root.innerHTML = LAYOUT;
    const named = [...root.querySelectorAll("[data-part]")];
    this.parts = Object.fromEntries(named.map((element) => [element.dataset.part, element]));
    this.screen = null;
    this.waitTimer = null;
    this.drafts = new Map(); // These are the notes and tags of rows that have no mark yet.
    this.actions = new Map([
      ["g", () => this.request("good")],
      ["b", () => this.request("bad")],
      ["s", () => this.request("skip")],
      ["u", () => this.request("undo")],
      ["arrowleft", () => this.request("back")],
      ["arrowright", () => this.request("forward")],
      ["n", () => this.parts.note.focus()],
      ["t", () => this.parts.tags.focus()],
      ["e", () => this.toggleFolds()],
      ["p", () => this.parts.promptFold.toggleAttribute("open")],
      ["escape", () => this.leave()],
    ]);
    for (let number = 1; number <= MAX_NUMBERED_TAGS; number++) {
      this.actions.set(String(number), () => this.toggleTag(this.screen.known_tags[number - 1]));
    }
    root.addEventListener("click", (event) => this.onClick(event));
    root.addEventListener("change", () => this.keepNote());
    this.parts.page.addEventListener("scroll", () => this.drawScrollHint());
    const sizes = new ResizeObserver(() => this.drawScrollHint());
    for (const element of [this.parts.page, ...this.parts.page.children]) sizes.observe(element);
  }

  draw() {
    const screen = this.model.get("screen");
    const isNewTurn = screen.turn !== this.screen?.turn;
    this.screen = screen;
    for (const name of ["heading", "mark", "saved", "advice", "problem", "remark"]) {
      this.parts[name].textContent = screen[name];
    }
    this.parts.mark.dataset.mark = screen.mark;
    this.parts.progress.value = screen.progress;
    this.parts.status.classList.toggle("ce-review-stop", screen.can_stop);
    this.drawKnownTags();
    if (isNewTurn) {
      clearTimeout(this.waitTimer);
      this.waitTimer = null;
      this.drawRow();
    }
  }

  drawRow() {
    const { parts, screen } = this;
    // The kernel's templates have escaped every text in these two.
    parts.reply.innerHTML = screen.reply_html;
    parts.prompt.innerHTML = screen.prompt_html;
    parts.promptFold.hidden = !screen.prompt_html;
    parts.promptFold.open = false;
    parts.page.scrollTop = 0;
    if (screen.mark) this.drafts.delete(screen.row);
    const written = this.drafts.get(screen.row) ?? screen;
    parts.note.value = written.note;
    parts.tags.value = written.tags.join(", ");
    parts.note.readOnly = screen.row === null;
    parts.tags.readOnly = screen.row === null;
  }

  drawKnownTags() {
    const tags = this.screen.known_tags.slice(0, MAX_NUMBERED_TAGS);
    const buttons = tags.map((tag, index) => {
      const key = document.createElement("kbd");
      key.textContent = index + 1;
      const button = document.createElement("button");
      button.type = "button";
      button.dataset.key = index + 1;
      button.append(key, ` ${tag}`);
      return button;
    });
    this.parts.knownTags.replaceChildren(...buttons);
  }

  /** Some systems hide their scroll bars, and nobody should mark a reply whose end they have missed. */
  drawScrollHint() {
    const { scrollHeight, scrollTop, clientHeight } = this.parts.page;
    this.parts.more.hidden = scrollHeight - scrollTop - clientHeight <= UNNOTICED_PIXELS;
  }

  written() {
    return { note: this.parts.note.value.trim(), tags: splitTags(this.parts.tags.value) };
  }

  send(action) {
    this.model.send({ action, turn: this.screen.turn, ...this.written() });
  }

  /** Ask for an action that leads to another row. Until that row is drawn, no key can mark it unseen. */
  request(action) {
    if (this.waitTimer !== null) return;
    this.waitTimer = setTimeout(() => {
      this.parts.problem.textContent =
        "The kernel has not answered, so your last key may not be saved yet. " +
        "If it is busy, wait. If it was restarted, run this cell again. Your earlier marks are in the file.";
    }, SLOW_KERNEL_MILLISECONDS);
    if (["good", "bad", "skip"].includes(action)) this.drafts.delete(this.screen.row);
    this.send(action);
  }

  /** Save the note and tags of a marked row now. Those of another row wait for its mark. */
  keepNote() {
    if (this.screen.mark) this.send("annotate");
    else this.drafts.set(this.screen.row, this.written());
  }

  toggleTag(tag) {
    if (tag === undefined || this.screen.row === null) return;
    const tags = new Set(this.written().tags);
    if (!tags.delete(tag)) tags.add(tag);
    this.parts.tags.value = [...tags].join(", ");
    this.keepNote();
  }

  toggleFolds() {
    const folds = [...this.parts.reply.querySelectorAll("details")];
    const shouldOpen = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = shouldOpen;
  }

  focus() {
    this.parts.page.focus({ preventScroll: true });
  }

  leave() {
    document.activeElement.blur();
    this.root.closest(".jp-Cell")?.focus();
  }

  onClick(event) {
    const button = event.target.closest("button");
    if (!button) return;
    this.focus();
    this.actions.get(button.dataset.key)();
  }

  onKeyDown(event) {
    if (!event.composedPath().includes(this.root)) return;
    if (event.composedPath()[0].matches("input")) {
      event.stopPropagation();
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) this.focus();
      return;
    }
    // Shortcuts such as Ctrl+S and Shift+Enter stay the notebook's. It never sees a plain key, since
    // it would add a cell for B and cut one for X.
    if (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter")) return;
    event.stopPropagation();
    const { page } = this.parts;
    if (SCROLL_KEYS.has(event.key) && event.composedPath()[0] === page) {
      event.preventDefault();
      page.scrollBy(0, SCROLL_KEYS.get(event.key) * page.clientHeight);
      return;
    }
    const action = this.actions.get(event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    if (event.repeat) return; // A key that is held down would mark replies that nobody has read.
    this.focus();
    action();
  }
}

function render({ model, el }) {
  const view = new ReviewView(model, el.appendChild(document.createElement("div")));
  const draw = () => view.draw();
  draw();
  model.on("change:screen", draw);

  // JupyterLab listens on the document, so only a listener on the window comes before it.
  const onKeyDown = (event) => view.onKeyDown(event);
  window.addEventListener("keydown", onKeyDown, true);

  // The widget takes the keyboard when it appears, unless that is off the screen or would interrupt typing.
  const appearance = new IntersectionObserver(([entry]) => {
    if (entry.boundingClientRect.height === 0) return;
    appearance.disconnect();
    if (entry.isIntersecting && !isWritingElsewhere()) {
      view.root.scrollIntoView({ block: "nearest" });
      view.focus();
    }
  });
  appearance.observe(view.root);

  return () => {
    model.off("change:screen", draw);
    window.removeEventListener("keydown", onKeyDown, true);
    appearance.disconnect();
  };
}

export default { render };
