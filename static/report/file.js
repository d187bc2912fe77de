// The one-file report, which carries its data.

import { show } from "./show.js";

const [main, data] = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#report, #data")]);
show(main, JSON.parse(data.textContent ?? ""), false);
