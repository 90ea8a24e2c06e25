// Keeps the save files in IndexedDB. The engine reads and writes them in memory, and each change is copied in one
// transaction, so a tab that is killed leaves the old files or the new.

export const SAVES = "/saves";
const STORE = "saves";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} id */
function openDatabase(id) {
  const request = indexedDB.open(`moonstage ${id}`, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return resultOf(request);
}

/**
 * @param {string} id The game's.
 * @param {Files} files
 * @param {Reporter} report
 * @param {() => void} [onOutdated] Called when another tab has saved. This one would write old data over that.
 */
export async function openStorage(id, files, report, onOutdated) {
  /** @type {IDBDatabase | undefined} */
  let database;
  /** @type {unknown} Why the saves could not be read. They are then never written over. */
  let problem;
  /** @type {Map<string, number>} The inode of each file that is stored. Every write makes a new one. */
  let stored = new Map();
  let [isChanged, isFailing, underWay] = [false, false, 0];

  const otherTabs = new BroadcastChannel(`moonstage ${id}`);
  otherTabs.onmessage = () => onOutdated?.();

  const list = () => {
    const names = files.readdir(SAVES).filter((name) => name.includes(".save"));
    return new Map(names.map((name) => [name, files.stat(`${SAVES}/${name}`).ino]));
  };

  async function connect() {
    const opened = await openDatabase(id);
    // The player has cleared the site's data, or a phone has dropped the connection in the background.
    opened.onclose = opened.onversionchange = () => {
      opened.close();
      database = undefined;
      stored = new Map([...stored.keys()].map((name) => [name, 0]));
    };
    return opened;
  }

  files.mkdirTree(SAVES);
  try {
    const opened = await connect();
    const store = opened.transaction(STORE).objectStore(STORE);
    const [names, contents] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    names.forEach((name, index) => files.writeFile(`${SAVES}/${name}`, contents[index]));
    [database, stored] = [opened, list()];
  } catch (error) {
    problem = error;
  }

  async function copy() {
    if (problem) {
      throw problem;
    }
    database ??= await connect();
    const present = list();
    const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
    const store = transaction.objectStore(STORE);
    for (const name of new Set([...stored.keys(), ...present.keys()])) {
      if (!present.has(name)) {
        store.delete(name);
      } else if (present.get(name) !== stored.get(name)) {
        store.put(files.readFile(`${SAVES}/${name}`), name);
      }
    }
    // Without this it would wait for the page, which may be going.
    transaction.commit();
    otherTabs.postMessage("saved");
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    stored = present;
  }

  /** @param {boolean} isLastChance Otherwise it waits for the write that is under way. */
  async function write(isLastChance) {
    if (isLastChance ? !isChanged && !isFailing : !isChanged || underWay > 0) {
      return;
    }
    isChanged = false;
    underWay++;
    try {
      await copy();
      isFailing = false;
    } catch (error) {
      if (!isFailing) {
        const reason = error instanceof Error ? error.name : error;
        report({
          kind: "save_error",
          message: `cannot write the save: the browser refuses to store it (${reason}); the old one stays`,
        });
      }
      isFailing = true;
    }
    underWay--;
  }

  return { write, noteChange: () => void (isChanged = true) };
}
