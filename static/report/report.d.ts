// A soak's report, as inspector/internal/soak writes it.

export interface Soak {
  number: number;
  build: string;
  settings: string[];
  seed: number;
  blind: boolean;
  started: string;
  finished: boolean;
  seconds: number;
  runs: number;
  frames: number;
  /** Seconds of play. */
  played: number;
  /** Runs that failed. */
  failed: number;
  reached: number;
}

export interface Finding {
  kind: string;
  class?: string;
  frame: number;
  summary: string;
  stack?: string;
  count: number;
  run: number;
  seconds: number;
  flags: string;
  minimal: boolean;
  link?: string;
  folder?: string;
}

export interface Feature {
  name: string;
  runs: number;
  seconds?: number;
}

export interface Heat {
  group: string;
  name: string;
  boxes?: [number, number, number, number][];
  counts: number[];
}

export interface Report extends Soak {
  format: number;
  updated: string;
  running: boolean;
  site: string;
  failures: Finding[];
  features: Feature[];
  cell: number;
  columns: number;
  maps: Heat[];
  history: Soak[];
}
