/** What `pack --web` writes into the page. A game that `serve` plays has a `stamp`. */
type Site = { id: string; game: Download; runtime: Download; stamp: string | null };
type Download = { url: string; bytes: number };

/** A `PageEvent` of src/host/page/events.rs, or an `InputEvent` of src/script/input.rs. */
type PageEvent = { kind: string; [field: string]: unknown };
type Reporter = (event: PageEvent) => void;

/** What the game asks of its window. Positions are in the canvas's pixels. */
type WindowConfig = {
  title: string;
  fullscreen: boolean;
  orientation: "any" | "landscape" | "portrait";
  cursor: string;
  cursorPicture: { width: number; tip: [number, number] } | null;
  pointerLocked: boolean;
  maxFps: number;
  textArea: [number, number, number, number] | null;
  wantsTilt: boolean;
  hosts: string[];
};

/** Emscripten's file system, which is in memory. */
type Files = {
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  stat(path: string): { ino: number };
  writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
};

/** Emscripten's JavaScript, which the build puts beside these files. */
declare module "*/runtime.js" {
  export default function createRuntime(options: object): Promise<{
    FS: Files;
    callMain(arguments_: string[]): number;
    _moonstage_wake(): void;
  }>;
}

/** From the npm package of that name, which the build puts there too. */
interface Window {
  "xz-decompress": { XzReadableStream: new (compressed: ReadableStream) => ReadableStream };
}
