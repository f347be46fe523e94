import { MyRowDocument, TopRowsDocument, type TableInput } from "./generated.js";
import { useLive } from "./useLive.js";

export type Me = { board: string; playerId: string };

/** A live table: its first rows, and mine wherever it stands. */
export function useTable({ board, playerId }: Me, table?: TableInput, first = 10) {
  const top = useLive(TopRowsDocument, { board, table, first });
  const mine = useLive(MyRowDocument, { board, table, playerId });
  return {
    data: top.data && mine.data && { ...top.data.entriesChanged, myRow: mine.data.entriesChanged.nodes.at(0) },
    error: top.error ?? mine.error,
  };
}
