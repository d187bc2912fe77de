globalThis.Go = class {};
