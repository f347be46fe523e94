import { useQuery } from "@apollo/client/react";
import { MyDivisionDocument, type MyDivisionQuery } from "./generated.js";
import { Panel } from "./Panel.js";
import { useRetry } from "./retry.js";
import { Standings, type Zone } from "./Standings.js";
import { useTable, type Me } from "./useTable.js";

const mostLiveRows = 100;

export function League(me: Me) {
  const table = useTable(me, { leagueOf: me.playerId }, mostLiveRows);
  const periodStart = table.data?.period?.start;
  if (periodStart && table.data?.nodes.length) return <LeagueTable me={me} periodStart={periodStart} table={table} />;
  return (
    <Panel title="My league" sources={[table]}>
      {table.data && <p>You have no seat in this period yet. Your next score takes one.</p>}
    </Panel>
  );
}

function LeagueTable({ me, periodStart, table }: { me: Me; periodStart: string; table: ReturnType<typeof useTable> }) {
  // The subscription does not name the division, so it is read for each seat.
  const { data, error, refetch } = useQuery(MyDivisionDocument, {
    variables: { ...me, at: periodStart },
    fetchPolicy: "no-cache",
  });
  useRetry(error, refetch);
  const board = data?.leaderboard;
  return (
    <Panel title="My league" subtitle={board?.league?.division.name} sources={[table, { data, error }]}>
      {table.data && <Standings {...table.data} zoneAt={(index) => zoneAt(index, board)} />}
    </Panel>
  );
}

/** Zones go by row, not by rank, and count from the league's size, however few of its seats are taken. */
function zoneAt(index: number, board: MyDivisionQuery["leaderboard"]): Zone | undefined {
  if (!board?.league || !board.settings.league) return;
  const { name, promote, demote } = board.league.division;
  const { size, divisions } = board.settings.league;
  if (index < promote && name !== divisions.at(0)?.name) return "promotion";
  if (index >= size - demote && name !== divisions.at(-1)?.name) return "demotion";
}
