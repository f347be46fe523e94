import type { ReactNode } from "react";
import { isPassing } from "./retry.js";
import type { Live } from "./useLive.js";

type Props = { title: string; subtitle?: string; sources: Live[]; children: ReactNode };

/** A card that says whether all that it shows is live. */
export function Panel({ title, subtitle, sources, children }: Props) {
  const errors = sources.flatMap(({ error }) => error ?? []);
  const error = errors.find((error) => !isPassing(error)) ?? errors.at(0);
  const isLive = !error && sources.every(({ data }) => data);
  return (
    <section aria-label={title} className={isLive ? "live" : undefined}>
      <header>
        <h2>{subtitle ? `${title}: ${subtitle}` : title}</h2>
        <span role="status">{isLive ? "Live" : error ? "Not live" : "Connecting…"}</span>
      </header>
      {error && <p role="alert">{isPassing(error) ? `Trying again: ${error.message}` : error.message}</p>}
      {children}
    </section>
  );
}
