// embed.js opens a hidden frame of the playground's own site, because a page may neither start a worker from another
// origin nor fetch from one unless that host sends special headers.

import type { View } from "../engine/protocol";

/** The scripts of one post, top to bottom. It comes with a port, on which each gets a `BlockResult` in turn. */
export interface PostRequest {
  scripts: string[];
}

export interface BlockResult {
  view: View;
  /** Of the link that opens the block, with the earlier ones, in the playground. */
  fragment: string | null;
}
