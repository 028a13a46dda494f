/** A half-open stretch of a text, in UTF-16 units: `text.slice(start, end)`. */
export interface Range {
  start: number;
  end: number;
}

export interface Span extends Range {
  label: string;
  text?: string;
  score?: number;
}

export interface Class {
  label: string;
  score?: number;
}

/** The one shape that every format is read into and written from. Other fields pass through. */
export interface Document {
  id?: string | number;
  text: string;
  /** Empty where the text has none; absent where nobody has looked. */
  spans?: Span[];
  classes?: Class[];
  [field: string]: unknown;
}

/** Documents as the library takes them: a list, or a stream such as `read` gives. */
export type Many<Item> = Iterable<Item> | AsyncIterable<Item>;
