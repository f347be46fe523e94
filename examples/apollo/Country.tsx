import { MyCountryDocument } from "./generated.js";
import { Panel } from "./Panel.js";
import { Standings } from "./Standings.js";
import { useLive, type Live } from "./useLive.js";
import { useTable, type Me } from "./useTable.js";

export function Country(me: Me) {
  const myCountry = useLive(MyCountryDocument, me);
  const country = myCountry.data?.entriesChanged.nodes.at(0)?.country;
  if (country) return <CountryTable key={country} me={me} country={country} source={myCountry} />;
  return (
    <Panel title="My country" sources={[myCountry]}>
      {myCountry.data && <p>You are in no country's table yet. Submit a score with a country.</p>}
    </Panel>
  );
}

function CountryTable({ me, country, source }: { me: Me; country: string; source: Live }) {
  const table = useTable(me, { segment: { name: "country", value: country } });
  return (
    <Panel title="My country" subtitle={country} sources={[source, table]}>
      {table.data && <Standings {...table.data} />}
    </Panel>
  );
}
