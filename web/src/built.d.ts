// What tools/bundle.ts puts in.

/** Changes whenever the site does, so that no cache mixes the files of two builds. */
declare const BUILD: string;
declare const EXAMPLES: readonly { readonly title: string; readonly script: string }[];

declare module "*.css" {
  const text: string;
  export default text;
}
