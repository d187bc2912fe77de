// Packs a folder as one tar stream, which is how a folder reaches the reader and the server.

const BLOCK = 512;
/** The room for a name in a header. */
const LONGEST_NAME = 100;

const encoder = new TextEncoder();

/** @param {number} size */
const padding = (size) => new Uint8Array(-size & (BLOCK - 1));

/** A ustar header with no time or owner, so that one folder always gives the same bytes. @param {Uint8Array} name @param {number} size @param {string} type */
function header(name, size, type) {
  const block = new Uint8Array(BLOCK);
  /** @param {number} at @param {number} digits @param {number} value */
  const octal = (at, digits, value) => block.set(encoder.encode(value.toString(8).padStart(digits, "0")), at);
  block.set(name.subarray(0, LONGEST_NAME));
  octal(100, 7, 0o644);
  octal(108, 7, 0);
  octal(116, 7, 0);
  octal(124, 11, size);
  octal(136, 11, 0);
  // The checksum is taken with its own field blank.
  block.set(encoder.encode(" ".repeat(8) + type), 148);
  block.set(encoder.encode("ustar\x0000"), 257);
  const sum = block.reduce((total, byte) => total + byte, 0);
  octal(148, 6, sum);
  block[154] = 0;
  return block;
}

/** The extended header that carries a long name. Its record begins with its own length. @param {string} path */
function longName(path) {
  const rest = encoder.encode(` path=${path}\n`).length;
  const length = rest + String(rest + String(rest).length).length;
  return [header(encoder.encode("name"), length, "x"), `${length} path=${path}\n`, padding(length)];
}

/** @param {{path: string, file: Blob}[]} entries Named by their path inside the folder. */
export function tar(entries) {
  const parts = entries
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .flatMap(({ path, file }) => {
      const name = encoder.encode(path);
      return [
        ...(name.length > LONGEST_NAME ? longName(path) : []),
        header(name, file.size, "0"),
        file,
        padding(file.size),
      ];
    });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}
