import type { RowFragment } from "./generated.js";

export type Zone = "promotion" | "demotion";

type Props = { nodes: RowFragment[]; myRow?: RowFragment; zoneAt?: (index: number) => Zone | undefined };

/** The top rows, and mine below them if it is not among them. */
export function Standings({ nodes, myRow, zoneAt }: Props) {
  if (nodes.length === 0) return <p>No scores yet.</p>;
  const isMine = (row: RowFragment) => row.playerId === myRow?.playerId;
  return (
    <table>
      <tbody>
        {nodes.map((row, index) => (
          <Row key={row.playerId} row={row} isMine={isMine(row)} zone={zoneAt?.(index)} />
        ))}
      </tbody>
      {myRow && !nodes.some(isMine) && (
        <tfoot>
          <Row row={myRow} isMine />
        </tfoot>
      )}
    </table>
  );
}

function Row({ row, isMine, zone }: { row: RowFragment; isMine: boolean; zone?: Zone }) {
  return (
    <tr aria-current={isMine} className={zone}>
      <td>{row.rank}</td>
      <th scope="row">
        {row.player.name ?? row.playerId}
        {zone && (
          <span role="img" aria-label={`${zone} zone`} title={`${zone} zone`}>
            {zone === "promotion" ? " ▲" : " ▼"}
          </span>
        )}
      </th>
      <td>{row.display}</td>
    </tr>
  );
}
