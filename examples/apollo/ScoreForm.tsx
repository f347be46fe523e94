import { useMutation } from "@apollo/client/react";
import { useState, type SubmitEvent } from "react";
import { SubmitScoreDocument } from "./generated.js";
import { isPassing } from "./retry.js";
import type { Me } from "./useTable.js";

const countries = ["BR", "DE", "IN", "KR", "NG", "NZ", "US"];

// The key belongs to the score as typed, not to the click, so however often that is sent, it counts once.
// The score stays a string, which keeps all its 64 bits.
const draftOf = (score: string) => ({ score, idempotencyKey: crypto.randomUUID() });

export function ScoreForm({ board, playerId }: Me) {
  const [draft, setDraft] = useState(() => draftOf(""));
  const [country, setCountry] = useState("");
  const [submitScore, { data, error, loading }] = useMutation(SubmitScoreDocument, {
    onCompleted() {
      setDraft(draftOf(""));
      setCountry("");
    },
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const segments = country ? [{ name: "country", value: country }] : [];
    void submitScore({ variables: { input: { leaderboard: board, playerId, segments, ...draft } } });
  }

  const result = data?.submitScore;
  return (
    <form onSubmit={submit}>
      <label>
        Score
        <input
          inputMode="decimal"
          value={draft.score}
          readOnly={loading}
          onChange={(event) => setDraft(draftOf(event.target.value.trim()))}
        />
      </label>
      <label>
        Country
        <select value={country} disabled={loading} onChange={(event) => setCountry(event.target.value)}>
          <option value="">No change</option>
          {countries.map((code) => (
            <option key={code}>{code}</option>
          ))}
        </select>
      </label>
      <button disabled={loading || !draft.score}>Submit</button>
      <output>
        {loading && "Sending…"}
        {result?.changed && `That put you at #${result.entry.rank} with ${result.entry.display}.`}
        {result && !result.changed && `Received. Your score stays ${result.entry.display}.`}
      </output>
      {error && (
        <p role="alert">{isPassing(error) ? `Submit again, and it counts once: ${error.message}` : error.message}</p>
      )}
    </form>
  );
}
