// Replacing the browser's functions. A browser or a worker that lacks one is left alone.

/** @type {Native} */
export const scope = globalThis;

/**
 * @param {Native} owner
 * @param {string} names With spaces between them.
 * @param {(real: () => Native, args: Native[], self: Native) => unknown} replacement It may change `args`.
 */
export function wrap(owner, names, replacement) {
  for (const name of names.split(" ")) {
    const real = owner?.[name];
    if (typeof real !== "function") continue;
    /** @param {unknown[]} args */
    owner[name] = function (...args) {
      return replacement(() => real.apply(this, args), args, this);
    };
  }
}

/**
 * @param {Native} owner
 * @param {string} name
 * @param {(self: Native) => unknown} get
 * @param {(self: Native, value: Native) => void} [set]
 */
export function define(owner, name, get, set) {
  Object.defineProperty(owner, name, {
    configurable: true,
    enumerable: true,
    get() {
      return get(this);
    },
    set(value) {
      set?.(this, value);
    },
  });
}

/**
 * @param {Native} owner
 * @param {string} names
 * @param {(self: Native, value: unknown) => void} after
 */
export function afterSetting(owner, names, after) {
  for (const name of names.split(" ")) {
    const { get, set } = Object.getOwnPropertyDescriptor(owner ?? {}, name) ?? {};
    if (!get || !set) continue;
    define(
      owner,
      name,
      (self) => get.call(self),
      (self, value) => {
        set.call(self, value);
        after(self, value);
      },
    );
  }
}

/**
 * @param {string} names Of global classes.
 * @param {(made: Native, args: Native[]) => void} after
 */
export function afterMaking(names, after) {
  for (const name of names.split(" ").filter((name) => scope[name])) {
    scope[name] = new Proxy(scope[name], {
      construct(target, args, derived) {
        const made = Reflect.construct(target, args, derived);
        after(made, args);
        return made;
      },
    });
  }
}

/**
 * Keeps the browser's own events of these types from every listener that is added later.
 * @param {EventTarget} target
 * @param {string} types
 * @param {(event: Native) => void} [hear]
 */
export function swallow(target, types, hear) {
  /** @param {Event} event */
  const listener = (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    hear?.(event);
  };
  for (const type of types.split(" ")) {
    target.addEventListener(type, listener, { capture: true, passive: false });
  }
}
