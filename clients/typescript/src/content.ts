/** A file as it was at one version. */
export class FileContent {
  constructor(
    readonly path: string,
    readonly bytes: Uint8Array,
    /** The version that was read: the `base` for a write that follows. */
    readonly version: number,
  ) {}

  /** The exact text, with its byte order mark and line ends. It throws a TypeError unless the file is UTF-8. */
  get text(): string {
    try {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(this.bytes);
    } catch (cause) {
      throw new TypeError(`${JSON.stringify(this.path)} is not UTF-8 text: use its bytes`, { cause });
    }
  }
}

/** A stream from the server. Read it to its end, or cancel its `body`. If it is cut off or damaged, reading throws. */
export class Content implements AsyncIterable<Uint8Array> {
  readonly body: ReadableStream<Uint8Array>;
  /** The version that was read: the `base` for a write that follows. */
  readonly version: number;

  constructor(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, version: number, hangUp?: () => void) {
    this.body = streamOf(chunks, hangUp);
    this.version = version;
  }

  [Symbol.asyncIterator](): AsyncGenerator<Uint8Array, void> {
    return chunksOf(this.body);
  }

  bytes(): Promise<Uint8Array> {
    return concatenate(this);
  }
}

export function streamOf(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  hangUp?: () => void,
): ReadableStream<Uint8Array> {
  const iterator = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await iterator.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      async cancel() {
        hangUp?.();
        await iterator.return?.();
      },
    },
    { highWaterMark: 0 },
  );
}

/** Not every browser can iterate over a stream by itself. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that has failed repeats its error here, and the loop has thrown that already.
    await reader.cancel().catch(() => undefined);
  }
}

export async function concatenate(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  const whole = new Uint8Array(all.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of all) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
