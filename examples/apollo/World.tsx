import { Panel } from "./Panel.js";
import { Standings } from "./Standings.js";
import { useTable, type Me } from "./useTable.js";

export function World(me: Me) {
  const table = useTable(me);
  return (
    <Panel title="World" sources={[table]}>
      {table.data && <Standings {...table.data} />}
    </Panel>
  );
}
